"""A sheet's columns, or its rows, as runs of one formula or of typed values.

Blocks end at every blank, but a modeller reads across spacer rows and columns, and so do runs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...analysis.program import Block, Program, Read
from ...analysis.program.blocks import runs
from ...analysis.program.reads import OWN
from ...analysis.structure import Axis
from ...domains.pattern import Pattern
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ...workbook.sheet import CONSTANT, NUMBER, ROW_BITS, Entry, Sheet
from ..scope import Scope
from .cells import LINE_MASK, SHEET_SHIFT, Cells, Indices, Keys, Mask

TYPED: Final = -1
"""The label of a typed number. `=288+80608` is one too."""
WORDS: Final = -2
"""The label of any other constant. A formula's label is the number of its pattern."""

WIDEST_SPACER = 2
"""Blank rows or columns that a list may hold. A wider gap parts two lists."""

LEAST_STEPS = 3
"""Cells filled with a formula that reads its own line, before it is taken for a series."""


@dataclass(frozen=True, eq=False)
class Lines:
    """Cells in order along an axis. A position is an index into these arrays."""

    axis: Axis
    cells: Indices
    """Each position's index in the workbook's `Cells`."""
    lines: Keys
    """The number of its column or row, with its sheet's tab number `ROW_BITS` up."""
    places: NDArray[np.int32]
    """How far along the line it is."""
    labels: NDArray[np.int32]

    @cached_property
    def linked(self) -> Mask:
        """Whether the next position is close by on the same line."""
        near = (self.lines[1:] == self.lines[:-1]) & (self.places[1:] - self.places[:-1] <= WIDEST_SPACER + 1)
        return np.concatenate((near, [False]))

    @cached_property
    def runs(self) -> tuple[Indices, Indices]:
        """The first and the last position of each run."""
        return runs(~self.linked[:-1] | (self.labels[1:] != self.labels[:-1]))

    @cached_property
    def run_numbers(self) -> Indices:
        """The run that each position is in."""
        firsts, lasts = self.runs
        return np.arange(len(firsts)).repeat(lasts - firsts + 1)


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

    def reads(self, sheet: str, pattern: Pattern) -> tuple[Read, ...]:
        """What a pattern reads on a sheet, without looking for the block at some place."""
        return self._program.precedents(self._examples[sheet, pattern]).reads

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

    def crossing(self, lines: Lines) -> Mask:
        """Where filling the formula along its line would mean something: it reads other lines, or is a series."""
        way = lines.axis is Axis.ACROSS
        return self._among([number for number, ways in self._ways.items() if ways[way]], lines.labels)

    def _among(self, chosen: list[int], labels: NDArray[np.int32]) -> Mask:
        table = np.zeros(len(self._program.patterns.all) - WORDS, dtype=np.bool_)
        table[chosen] = True
        return table[labels]

    def on_lines(self, sheet: Sheet, axis: Axis, spans: Iterable[tuple[int, int]]) -> Indices:
        """The cells of a sheet that are on these spans of lines, and on a line that meets the scope."""
        numbers = sheet.columns if axis is Axis.DOWN else sheet.rows
        chosen = _spanned(numbers, spans)
        if self._regions is not None:
            chosen &= _spanned(numbers, [axis.upright(r)[2::2] for r in self._regions if r.sheet == sheet.name])
        cells: Indices = chosen[numbers].nonzero()[0] + self.cells.of_sheet(sheet.name).start
        return cells

    def lines(self, axis: Axis, cells: Indices) -> Lines:
        keys = self.cells.keys[cells]
        if axis is Axis.DOWN:
            return Lines(axis, cells, keys >> ROW_BITS, (keys & LINE_MASK).astype(np.int32), self.labels[cells])
        places = (keys >> ROW_BITS & LINE_MASK).astype(np.int32)
        keys = keys >> SHEET_SHIFT << ROW_BITS | keys & LINE_MASK
        order = keys.argsort(kind="stable")
        cells = cells[order]
        return Lines(axis, cells, keys[order], places[order], self.labels[cells])

    @cached_property
    def filled_lines(self) -> list[Lines]:
        """For each axis, the lines of the scope along which some formula is or could be filled."""
        found, sheets = [], self.sheets
        for way, axis in enumerate(Axis):
            cells = [self.on_lines(sheet, axis, spans) for sheet in sheets if (spans := self._filled[sheet.name][way])]
            if any(map(len, cells)):
                found.append(self.lines(axis, np.concatenate(cells)))
        return found


def _spanned(numbers: NDArray[np.int32], spans: Iterable[tuple[int, int]]) -> Mask:
    """For each line up to the last of these numbers, whether some span has it."""
    chosen = np.zeros(numbers.max() + 1, dtype=np.bool_)
    for first, last in spans:
        chosen[first : last + 1] = True
    return chosen


def _in_line_with(program: Program, regions: list[Region]) -> Iterator[Block]:
    for region in regions:
        yield from program.blocks_in(region._replace(top=1, bottom=MAX_ROW))
        yield from program.blocks_in(region._replace(left=1, right=MAX_COLUMN))
