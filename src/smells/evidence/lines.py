"""A sheet's columns, or its rows, as runs of one formula or of typed values.

Blocks end at every blank, but a modeller reads across spacer rows and columns, and so do runs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...analysis.program import Block, Program
from ...analysis.program.blocks import runs
from ...analysis.program.reads import OWN
from ...analysis.structure import Axis
from ...analysis.structure.shapes import ACROSS, DOWN
from ...domains.pattern import Pattern
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ...workbook.sheet import CONSTANT, NUMBER, ROW_BITS, Entry, Sheet
from ..scope import Scope
from .cells import LINE_MASK, Cells, Indices, Keys, Mask

TYPED: Final = -1
"""The label of a typed number. `=288+80608` is one too."""
WORDS: Final = -2
"""The label of any other constant. A formula's label is the number of its pattern."""

WIDEST_SPACER = 2
"""Blank rows or columns that a list may hold. A wider gap parts two lists."""

LEAST_STEPS = 3
"""Cells filled with a formula that reads its own line, before it is taken for a series."""


class Lines(NamedTuple):
    """Cells in order along an axis. A position is an index into these arrays."""

    cells: Indices
    """Each position's index in the workbook's `Cells`."""
    keys: Keys
    """Its place along its line. `ROW_BITS` up is the number of that column or row, and above that its sheet's."""

    def linked(self) -> Mask:
        """For each position but the last, whether the next is close by on the same line."""
        return self.keys[1:] - self.keys[:-1] <= WIDEST_SPACER + 1


class Runs(NamedTuple):
    """The stretches of some `Lines` that have one label and no wide gap."""

    axis: Axis
    cells: NDArray[np.int32]
    """Those of the lines. Every other array has an entry for each run."""
    firsts: NDArray[np.int32]
    counts: NDArray[np.int32]
    heads: Keys
    tails: Keys
    """The keys of its first position and of its last."""
    labels: NDArray[np.int32]
    linked: Mask
    """Whether the next run is close by on the same line."""

    @classmethod
    def of(cls, axis: Axis, lines: Lines, labels: NDArray[np.int32]) -> Runs:
        """`labels` are those of all the workbook's cells."""
        labels, linked = labels.take(lines.cells), lines.linked()
        firsts, lasts = runs(~linked | (labels[1:] != labels[:-1]))
        ends = lines.keys.take(firsts), lines.keys.take(lasts)
        linked = np.append(linked.take(lasts[:-1]), False)
        cells, starts, counts = (array.astype(np.int32) for array in (lines.cells, firsts, lasts - firsts + 1))
        return cls(axis, cells, starts, counts, *ends, labels.take(firsts), linked)


class Survey:
    """Which formulas stand on the rows and columns that meet the scope. Ask `scope.shared(Survey)`."""

    def __init__(self, scope: Scope) -> None:
        self.cells = scope.shared(Cells)
        self._regions = scope.regions
        self._program = program = scope.model.program
        self._ways: dict[int, tuple[bool, bool]] = {}
        """By pattern, whether it would mean something filled down, and filled across."""
        self._literal: list[int] = []
        self._filled: defaultdict[str, tuple[set[tuple[int, int]], ...]] = defaultdict(lambda: (set(), set()))
        """By sheet, the spans of columns and of rows along which some formula is or could be filled."""
        self._examples: dict[tuple[str, Pattern | None], Block] = {}
        data_table = Entry.DATA_TABLE
        for block in program.blocks if scope.regions is None else dict.fromkeys(_in_line_with(program, scope.regions)):
            name, top, left, bottom, right = block.region
            columns, rows = self._filled[name]
            self._examples[name, block.pattern] = block
            if (pattern := block.pattern) and not block.spans and pattern.source.entry is not data_table:
                down, across = self._ways.get(pattern.number) or self._learn(block, pattern)
                if down or top < bottom:
                    columns.add((left, right))
                if across or left < right:
                    rows.add((top, bottom))

    def _learn(self, block: Block, pattern: Pattern) -> tuple[bool, bool]:
        name, top, left, bottom, right = block.region
        found = self._program.precedents(block)
        leaves_column = leaves_row = bool(found.unresolved)
        for sheet, rows, columns, _ in found.reads:
            leaves_column = leaves_column or sheet != name or (columns != OWN and not (rows[0][1] and rows[1][1]))
            leaves_row = leaves_row or sheet != name or (rows != OWN and not (columns[0][1] and columns[1][1]))
            if leaves_column and leaves_row:
                break
        # A step such as `=A1+1` may be filled further the way that it runs, and no other way.
        steps = leaves_column != leaves_row and type(pattern.tree) is ast.Operation
        if steps and (bottom - top if leaves_row else right - left) + 1 >= LEAST_STEPS:
            leaves_column, leaves_row = leaves_row or top < bottom, leaves_column or left < right
        if not (found.reads or found.unresolved or found.computed or pattern.functions - {"SUM"}):
            self._literal.append(pattern.number)
        return self._ways.setdefault(pattern.number, (leaves_column, leaves_row))

    def example(self, sheet: str, pattern: Pattern) -> Block:
        """Some block of a pattern on a sheet, which is quicker to find than the one at some place."""
        return self._examples[sheet, pattern]

    @property
    def sheets(self) -> list[Sheet]:
        """Those of the scope that have formulas."""
        return [sheet for sheet in self.cells.sheets if sheet.name in self._filled]

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """For each of `cells`."""
        labels = np.concatenate([self._program.pattern_numbers[sheet.name] for sheet in self.cells.sheets])
        typed = self._among([CONSTANT, *self._literal], labels)
        labels[typed] = WORDS
        labels[typed & (self.cells.kinds == NUMBER)] = TYPED
        return labels

    def crossing(self, filled: Runs) -> Mask:
        """Where filling the formula along its line would mean something: it reads other lines, or is a series."""
        way = filled.axis is ACROSS
        return self._among([number for number, ways in self._ways.items() if ways[way]], filled.labels)

    def _among(self, chosen: list[int], labels: NDArray[np.int32]) -> Mask:
        table = np.zeros(len(self._program.patterns.all) - WORDS, dtype=np.bool_)
        table[chosen] = True
        return table.take(labels)

    def lines(self, axis: Axis, spans: Mapping[Sheet, Iterable[tuple[int, int]]]) -> Lines:
        """The cells that are on these spans of each sheet's lines, and on a line that meets the scope."""
        chosen = np.zeros(len(self.cells), dtype=np.bool_)
        for sheet, own in spans.items():
            wanted = _spanned(sheet, axis, own)
            if self._regions is not None:
                wanted &= _spanned(sheet, axis, [axis.upright(r)[2::2] for r in self._regions if r.sheet == sheet.name])
            chosen[self.cells.of_sheet(sheet.name)] = wanted.take(sheet.columns if axis is DOWN else sheet.rows)
        cells = chosen.nonzero()[0]
        keys = self.cells.keys.take(cells)
        if axis is DOWN:
            return Lines(cells, keys)
        _transpose(keys)
        order = keys.argsort(kind="stable")
        cells = cells.take(order)
        return Lines(cells, keys.take(order))

    @cached_property
    def filled(self) -> list[Runs]:
        """For each axis, the lines of the scope along which some formula is or could be filled."""
        found = []
        for way, axis in enumerate(Axis):
            lines = self.lines(axis, {sheet: self._filled[sheet.name][way] for sheet in self.sheets})
            if len(lines.cells):
                found.append(Runs.of(axis, lines, self.labels))
        return found


def _transpose(keys: Keys) -> None:
    """Swap the row and the column in each key."""
    difference = keys >> ROW_BITS
    difference ^= keys
    difference &= LINE_MASK
    keys ^= difference
    difference <<= ROW_BITS
    keys ^= difference


def _spanned(sheet: Sheet, axis: Axis, spans: Iterable[tuple[int, int]]) -> Mask:
    """For each line up to the sheet's last, whether some span has it."""
    chosen = np.zeros(axis.upright(sheet.extent).right + 1 if sheet.extent else 0, dtype=np.bool_)
    for first, last in spans:
        chosen[first : last + 1] = True
    return chosen


def _in_line_with(program: Program, regions: list[Region]) -> Iterator[Block]:
    for region in regions:
        yield from program.blocks_in(region._replace(top=1, bottom=MAX_ROW))
        yield from program.blocks_in(region._replace(left=1, right=MAX_COLUMN))
