"""What a user typed into each cell, as one integer that is equal in both versions exactly when the content is.

A number is its own 64 bits. Everything else is numbered in a vocabulary that the versions share, and stored in the
bit patterns that no number uses. Saved results play no part, and neither do the cells that a dynamic array spills into.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...analysis.program import Block, Program
from ...domains.pattern import Pattern
from ...formula import Region, ast
from ...formula.printing import render
from ...workbook.sheet import CONSTANT, NUMBER, ROW_BITS, TEXT, Entry, Sheet

Integers = NDArray[np.int64]

_WORD: Final = 0x7FF9 << 48
BLANK: Final = 0x7FFA << 48
_FORMULA: Final = 0x7FFB << 48
BROKEN: Final = 0x7FFC << 48
"""A formula that read a deleted cell. It equals nothing, so that the loss is always reported."""

STRETCH = 16_384
"""Cells compared at a time. In most stretches both versions fill the same cells, and those need no merging."""

RESAVING = 5e-15
"""Some programs save 17 digits and others round to the 15 that can be typed, which moves a number by this share."""


def is_formula(contents: Integers) -> NDArray[np.bool_]:
    return contents >= _FORMULA


def _unequal(one: Integers, other: Integers, among: NDArray[np.bool_] | bool = True) -> NDArray[np.bool_]:
    """Which contents differ. One fraction, written with more digits and with fewer, does not."""
    unequal: NDArray[np.bool_] = (one != other) & among
    a, b = one[unequal].view(np.float64), other[unequal].view(np.float64)  # NaN for what is no number
    with np.errstate(over="ignore"):
        unequal[unequal.nonzero()] = ~((abs(a - b) <= RESAVING * abs(a)) & ((a != a.round()) | (b != b.round())))
    return unequal


def rows_of(keys: Integers) -> Integers:
    return keys & (1 << ROW_BITS) - 1


def columns_of(keys: Integers) -> Integers:
    return keys >> ROW_BITS


def keys_of(rows: Integers, columns: Integers) -> Integers:
    return columns << ROW_BITS | rows


@dataclass(frozen=True, eq=False)
class Cells:
    """Contents by cell key, sorted as a sheet's cells are."""

    keys: Integers
    contents: Integers

    @classmethod
    def sorted(cls, keys: Integers, contents: Integers) -> Cells:
        order = keys.argsort(kind="stable")
        return cls(keys[order], contents[order])

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, chosen: NDArray[np.bool_]) -> Cells:
        return Cells(self.keys[chosen], self.contents[chosen])

    @cached_property
    def rows(self) -> Integers:
        return rows_of(self.keys)

    @cached_property
    def columns(self) -> Integers:
        return columns_of(self.keys)

    def at(self, keys: Integers) -> Integers:
        """The contents of some cells, `BLANK` where there are none."""
        if not len(self):
            return np.full(len(keys), BLANK)
        found = self.keys.searchsorted(keys).clip(max=len(self) - 1)
        return np.where(self.keys[found] == keys, self.contents[found], BLANK)

    def differences(self, other: Cells) -> Integers:
        """The sorted keys of the cells that the two do not hold alike."""
        cuts = self.keys[STRETCH::STRETCH]
        return np.concatenate(list(map(Cells._differences, self._split(cuts), other._split(cuts))))

    def _split(self, cuts: Integers) -> Iterator[Cells]:
        places = self.keys.searchsorted(cuts)
        return map(Cells, np.split(self.keys, places), np.split(self.contents, places))

    def _differences(self, other: Cells) -> Integers:
        if np.array_equal(self.keys, other.keys):
            return self.keys[_unequal(self.contents, other.contents)]
        keys = np.concatenate((self.keys, other.keys))
        order = keys.argsort(kind="stable")  # which merges two sorted runs in linear time
        keys, contents = keys[order], np.concatenate((self.contents, other.contents))[order]
        alike = keys[1:] == keys[:-1]
        second = np.append(False, alike)
        alike &= ~_unequal(contents[:-1], contents[1:], among=alike)
        return keys.compress(~(second | np.append(alike, False)))


class Vocabulary:
    """Numbers the texts and formulas of both versions."""

    def __init__(self) -> None:
        self._words: dict[Hashable, int] = {}
        self._formulas: dict[Hashable, int] = {}

    def word(self, value: Hashable) -> int:
        return _WORD | self._words.setdefault(value, len(self._words))

    def formula(self, text: ast.Node | str, entry: Entry, origin: tuple[int, int] | None = None) -> int:
        """`origin` is the first cell of an array formula that covers several."""
        return _FORMULA | self._formulas.setdefault((text, entry, origin), len(self._formulas))


class Version:
    """One of the two workbooks, in the shared vocabulary."""

    def __init__(self, program: Program, vocabulary: Vocabulary) -> None:
        self.program = program
        self.workbook = program.workbook
        self.vocabulary = vocabulary
        self.blocks: dict[str, list[Block]] = {sheet.name: [] for sheet in self.workbook.sheets}
        for block in program.blocks:
            self.blocks[block.region.sheet].append(block)
        self._patterns = np.array([vocabulary.formula(p.tree or p.source.text, p.entry) for p in program.patterns.all])
        self._contents = {sheet.name: self._read(sheet) for sheet in self.workbook.sheets}

    def cells(self, name: str, rewritten: dict[Region, int] | None = None) -> Cells:
        """A sheet's contents, with other formulas in the `rewritten` regions."""
        sheet, contents = self.workbook[name], self._contents[name]
        typed = contents != BLANK
        if rewritten:
            contents = contents.copy()
            for region, content in rewritten.items():
                contents[sheet.select(region)] = content
        return Cells(sheet.keys, contents) if typed.all() else Cells(sheet.keys[typed], contents[typed])

    def outlines(self, name: str) -> Cells:
        """A sheet's contents with the references left out of formulas: what inserting and deleting cannot change."""
        cells, numbers = self.cells(name), self.program.pattern_numbers[name][self._contents[name] != BLANK]
        used = np.flatnonzero(np.bincount(numbers[numbers != CONSTANT]))
        outlines = np.zeros(len(self._patterns) + 1, dtype=np.int64)
        outlines[used] = [self._outline(self.program.patterns.all[number]) for number in used.tolist()]
        return Cells(cells.keys, np.where(numbers == CONSTANT, cells.contents, outlines[numbers]))

    def _outline(self, pattern: Pattern) -> int:
        text = render(pattern.tree, lambda _: "") if pattern.tree else pattern.source.text
        return self.vocabulary.formula(text, Entry.PLAIN)

    def _read(self, sheet: Sheet) -> Integers:
        numbers = self.program.pattern_numbers[sheet.name]
        constant = numbers == CONSTANT
        contents = (sheet.numbers + 0.0).view(np.int64)  # adding zero makes 0 of -0
        contents[~constant] = self._patterns[numbers[~constant]]
        words = np.flatnonzero(constant & (sheet.kinds != NUMBER))
        codes, inverse = np.unique(sheet.numbers[words].astype(np.int64) << 8 | sheet.kinds[words], return_inverse=True)
        found = [sheet.strings[code >> 8] if code & 255 == TEXT else code for code in codes.tolist()]
        contents[words] = np.array([self.vocabulary.word(word) for word in found], dtype=np.int64)[inverse]
        for block in self.blocks[sheet.name]:
            if block.spans and (pattern := block.pattern):
                region, text = block.region, pattern.tree or pattern.source.text
                if pattern.entry is Entry.DYNAMIC:
                    contents[sheet.select(region)] = BLANK
                    contents[sheet.select(region.first)] = self._patterns[pattern.number]
                else:
                    contents[sheet.select(region)] = self.vocabulary.formula(text, pattern.entry, region[1:3])
        return contents
