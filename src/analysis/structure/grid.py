"""A sheet in the product of the structure domains: one code for each cell, and what each code stands for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domains.kit import StructureDomain, StyledCell
from ...domains.pattern import PATTERNS, Pattern
from ...domains.type import TYPES, Type
from ...formula import Region
from ...lattice import Product
from ...workbook.book import Style, Workbook
from ...workbook.sheet import CONSTANT, ROW_BITS, Sheet
from ..program import Block, Program
from .cell_types import TYPE_CODES
from .roles import PLACEHOLDER, SPACE, WORD, cell_roles
from .shapes import Axis

POSITION: Final = (1 << ROW_BITS) - 1
"""The bits of a key that give a cell's place along its line."""

Element = tuple[Any, ...]
"""Type, pattern, and an element of each added domain."""


class Trait(NamedTuple):
    """All that the domains see of a cell."""

    type: Type
    pattern: Pattern | None
    array: Region | None
    """The whole block, where the cell is part of an array formula."""
    element: Element
    """What must join below top within a range. A formula's type is left out: its pattern holds it together."""
    placeholder: bool
    """Whether it is constant text that stands for a missing value, such as `n/a`."""


class Looks(NamedTuple):
    """What sets a cell apart at a glance, for each style of a workbook."""

    bold: NDArray[np.bool_]
    shaded: NDArray[np.bool_]

    @classmethod
    def of(cls, workbook: Workbook) -> Looks:
        styles = workbook.styles
        return cls(np.array([s.bold for s in styles]), np.array([s.fill not in _WHITE for s in styles]))


_WHITE = (None, "FFFFFF", "theme 0")


class Grid:
    def __init__(
        self,
        sheet: Sheet,
        program: Program,
        blocks: Sequence[Block],
        types: NDArray[np.uint8],
        looks: Looks,
        domains: Sequence[StructureDomain[Any]],
    ) -> None:
        self.sheet, self.workbook, self.blocks, self.looks = sheet, program.workbook, blocks, looks
        self.types = types
        """For each cell, an index into `TYPE_CODES`."""
        self.patterns = program.pattern_numbers[sheet.name]
        self.roles = cell_roles(sheet, types)
        self.is_word: NDArray[np.bool_] = self.roles == WORD
        self.lattice = Product(TYPES, PATTERNS, *(domain.lattice for domain in domains))
        self._all_patterns = program.patterns.all
        self._arrays = [block for block in blocks if block.spans]
        self._marks, self._added = self._mark(domains)

    @cached_property
    def codes(self) -> NDArray[np.int64]:
        """Equal for cells that no domain tells apart. `trait` reads one."""
        formulas = self.patterns.astype(np.int64) - CONSTANT
        if self._arrays:
            arrays = self.paint([block.region for block in self._arrays])
            formulas = np.where(arrays < 0, formulas, -1 - arrays)
        placeholders = ((self.roles == PLACEHOLDER) | (self.roles == SPACE)) & (formulas == 0)
        codes: NDArray[np.int64] = (
            (formulas * len(self._added) + self._marks) * len(TYPE_CODES) + self.types
        ) * 2 + placeholders
        return codes

    def trait(self, code: int) -> Trait:
        rest, type_code = divmod(code >> 1, len(TYPE_CODES))
        number, mark = divmod(rest, len(self._added))
        kind, added = TYPE_CODES[type_code], self._added[mark]
        if not number:
            return Trait(kind, None, None, (kind, None, *added), bool(code & 1))
        if number > 0:
            pattern = self._all_patterns[number + CONSTANT]
            return Trait(kind, pattern, None, (TYPES.bottom, pattern, *added), False)
        array = self._arrays[-1 - number]  # joins nothing but itself, though another have the same text
        return Trait(kind, array.pattern, array.region, (TYPES.bottom, array, *added), False)

    def join(self, a: Element, b: Element) -> Element | None:
        """The join, or None where it is no longer homogeneous."""
        if a == b:
            return a
        if a[1] is not b[1]:  # the commonest case by far, and top in the flat lattice of patterns
            return None
        joined = self.lattice.join(a, b)
        return None if any(part == top for part, top in zip(joined, self.lattice.top, strict=True)) else joined

    @cached_property
    def reading_order(self) -> NDArray[np.intp]:
        return self.sheet.rows.argsort(kind="stable")

    def along(self, axis: Axis) -> tuple[slice | NDArray[np.intp], NDArray[np.int64]]:
        """What puts the cells in order along the lines of an axis, and their keys in that order."""
        return (slice(None), self.sheet.keys) if axis is Axis.DOWN else (self.reading_order, self._row_keys)

    @cached_property
    def _row_keys(self) -> NDArray[np.int64]:
        return (self.sheet.rows.astype(np.int64) << ROW_BITS | self.sheet.columns)[self.reading_order]

    def repeats(self, axis: Axis, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each cell, whether a chosen neighbour along an axis is just like it."""
        order, keys = self.along(axis)
        codes, chosen = self.codes[order], chosen[order]
        alike = (np.diff(keys) == 1) & (codes[1:] == codes[:-1]) & chosen[1:] & chosen[:-1]
        found = np.empty(len(keys), dtype=np.bool_)
        found[order] = np.append(alike, False) | np.append(False, alike)
        return found

    def paint(self, regions: Sequence[Region]) -> NDArray[np.intp]:
        """For each cell, which of some disjoint regions it lies in, or -1."""
        keys = self.sheet.keys
        if not regions:
            return np.full(len(keys), -1)
        top, left, bottom, right = np.array([region[1:] for region in regions], dtype=np.int64).T
        owners, columns = spread(left, right)
        steps = np.zeros(len(keys) + 1, dtype=np.intp)
        np.add.at(steps, keys.searchsorted(columns << ROW_BITS | top[owners]), owners + 1)
        np.subtract.at(steps, keys.searchsorted(columns << ROW_BITS | bottom[owners], side="right"), owners + 1)
        painted: NDArray[np.intp] = steps[:-1].cumsum() - 1
        return painted

    @cached_property
    def merges(self) -> dict[tuple[int, int], Region]:
        """The merged regions that show something, by the row and column of their first cell."""
        found = ((merge, self.sheet.find(merge.top, merge.left)) for merge in self.sheet.merges)
        return {(m.top, m.left): m for m, index in found if index is not None and self.roles[index] != SPACE}

    def reach(self, row: int, columns: int) -> int:
        """The last row that a row's cells are merged down to. `columns` has a bit for each column to look at."""
        tall = self._tall_merges.get(row)
        return max((merge.bottom for merge in tall if columns >> merge.left & 1), default=row) if tall else row

    @cached_property
    def _tall_merges(self) -> dict[int, list[Region]]:
        found: dict[int, list[Region]] = {}
        for merge in self.merges.values():
            if merge.height > 1:
                found.setdefault(merge.top, []).append(merge)
        return found

    def text(self, row: int, column: int) -> str:
        """A cell's value as plain text, without spaces at its ends."""
        value = self.sheet.value_at(row, column)
        return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value).strip()

    def style(self, row: int, column: int) -> Style:
        index = self.sheet.find(row, column)
        return self.workbook.styles[0 if index is None else self.sheet.styles.item(index)]

    def _mark(self, domains: Sequence[StructureDomain[Any]]) -> tuple[NDArray[np.int64] | int, list[Element]]:
        """Each cell's index into the distinct elements of the added domains, and those elements."""
        if not domains or not len(self.sheet):
            return 0, [()]
        sheet, styles = self.sheet, self.workbook.styles
        cells = (
            StyledCell(Region.cell(sheet.name, row, column), sheet.value(index), styles[style])
            for index, (row, column, style) in enumerate(np.stack([sheet.rows, sheet.columns, sheet.styles]).T.tolist())
        )
        distinct: dict[Element, int] = {}
        marks = [distinct.setdefault(tuple(domain.of(cell) for domain in domains), len(distinct)) for cell in cells]
        return np.array(marks), list(distinct)


def spread(first: NDArray[np.int64], last: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Every number from each `first` to its `last`, with the index of the pair that it came from."""
    counts = last - first + 1
    owners = np.arange(len(first)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts - first)[owners]
