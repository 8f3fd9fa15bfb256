"""A sheet's columns, or its rows, as runs of one formula or of typed values.

Blocks end at every blank, but a modeller reads across spacer rows and columns, and so do runs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...analysis.program import Block, Program
from ...analysis.program.blocks import runs
from ...analysis.structure import Axis
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ...workbook.sheet import CONSTANT, NUMBER, Entry, Sheet
from ..scope import Scope

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

TYPED: Final = -1
"""The label of a typed number. `=288+80608` is one too."""
WORDS: Final = -2
"""The label of any other constant. A formula's label is the number of its pattern."""

WIDEST_SPACER = 2
"""Blank rows or columns that a list may hold. A wider gap parts two lists."""

LEAST_STEPS = 3
"""Cells filled with a formula that reads its own line, before it is taken for a series."""

_OWN_LINE = ((0, False), (0, False))


@dataclass(frozen=True, eq=False)
class Lines:
    """Cells in order along an axis. A position is an index into these arrays."""

    sheet: Sheet
    axis: Axis
    cells: Indices
    """Each position's index in the sheet."""
    labels: NDArray[np.int32]
    crossing: Mask
    """Whether filling a formula along the line would mean something: it reads other lines, or is a series."""

    @cached_property
    def lines(self) -> NDArray[np.int32]:
        return (self.sheet.columns if self.axis is Axis.DOWN else self.sheet.rows)[self.cells]

    @cached_property
    def places(self) -> NDArray[np.int32]:
        return (self.sheet.rows if self.axis is Axis.DOWN else self.sheet.columns)[self.cells]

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


class Page:
    """The part of one sheet that shares a row or a column with the scope."""

    def __init__(self, scope: Scope, sheet: Sheet, blocks: list[Block]) -> None:
        self.sheet = sheet
        self.regions = None if scope.regions is None else [r for r in scope.regions if r.sheet == sheet.name]
        self._program = scope.model.program
        self._blocks = blocks
        self._crossing = np.zeros((len(Axis), len(self._program.patterns.all) - WORDS), dtype=np.bool_)
        self._filled: dict[Axis, set[tuple[int, int]]] = {axis: set() for axis in Axis}
        self._literal: list[int] = []
        self._survey(self._program)

    def _survey(self, program: Program) -> None:
        name = self.sheet.name
        down, across = self._filled.values()
        known: dict[int, tuple[bool, bool]] = {}
        for block in self._blocks:
            if block.pattern is None or block.pattern.entry is Entry.DATA_TABLE or block.spans:
                continue
            number = block.pattern.number
            if number not in known:
                found = program.precedents(block)
                leaves_column = leaves_row = bool(found.unresolved)
                for sheet, rows, columns, _ in found.reads:
                    leaves_column |= sheet != name or (columns != _OWN_LINE and not (rows[0][1] and rows[1][1]))
                    leaves_row |= sheet != name or (rows != _OWN_LINE and not (columns[0][1] and columns[1][1]))
                # A step such as `=A1+1` may be filled further the way that it runs, and no other way.
                steps = isinstance(block.pattern.tree, ast.Operation) and leaves_column != leaves_row
                if steps and (block.region.height if leaves_row else block.region.width) >= LEAST_STEPS:
                    leaves_column, leaves_row = (
                        leaves_row or block.region.height > 1,
                        leaves_column or block.region.width > 1,
                    )
                known[number] = leaves_column, leaves_row
                if not (found.reads or found.unresolved or found.computed or block.pattern.functions - {"SUM"}):
                    self._literal.append(number)
            _, top, left, bottom, right = block.region
            if known[number][0] or top < bottom:
                down.add((left, right))
            if known[number][1] or left < right:
                across.add((top, bottom))
        if known:
            self._crossing[:, list(known)] = np.array(list(known.values())).T

    def labels(self, cells: Indices) -> NDArray[np.int32]:
        numbers = self._program.pattern_numbers[self.sheet.name][cells]
        typed = np.zeros(self._crossing.shape[1], dtype=np.bool_)
        typed[[CONSTANT, *self._literal]] = True
        labels = np.where(typed[numbers], np.where(self.sheet.kinds[cells] == NUMBER, TYPED, WORDS), numbers)
        return labels.astype(np.int32)

    def in_scope(self, axis: Axis) -> Mask:
        """For each line number, whether the line meets the scope."""
        extent = axis.upright(self.sheet.extent or Region.cell("", 1, 1))
        chosen = np.full(extent.right + 1, self.regions is None)
        for region in map(axis.upright, self.regions or ()):
            chosen[region.left : region.right + 1] = True
        return chosen

    def lines(self, axis: Axis, chosen: Mask) -> Lines | None:
        """The lines with these numbers, or None if they hold nothing."""
        sheet = self.sheet
        cells = chosen[sheet.columns if axis is Axis.DOWN else sheet.rows].nonzero()[0] if chosen.any() else None
        if cells is None or not len(cells):
            return None
        if axis is Axis.ACROSS:
            cells = cells[sheet.rows[cells].argsort(kind="stable")]
        labels = self.labels(cells)
        return Lines(sheet, axis, cells, labels, self._crossing[int(axis is Axis.ACROSS)][labels])

    @cached_property
    def filled_lines(self) -> list[Lines]:
        """For each axis, the lines of the scope along which some formula is or could be filled."""
        found = []
        for axis, spans in self._filled.items():
            wanted = self.in_scope(axis)
            chosen = np.zeros_like(wanted)
            for first, last in spans:
                chosen[first : last + 1] = True
            found.append(self.lines(axis, chosen & wanted))
        return [lines for lines in found if lines]


def pages(scope: Scope) -> list[Page]:
    """One for each sheet of the scope that has formulas."""
    program = scope.model.program
    blocks: defaultdict[str, list[Block]] = defaultdict(list)
    for block in program.blocks if scope.regions is None else dict.fromkeys(_in_line_with(program, scope.regions)):
        blocks[block.region.sheet].append(block)
    return [Page(scope, program.workbook[name], found) for name, found in blocks.items()]


def _in_line_with(program: Program, regions: list[Region]) -> Iterator[Block]:
    for region in regions:
        yield from program.blocks_in(region._replace(top=1, bottom=MAX_ROW))
        yield from program.blocks_in(region._replace(left=1, right=MAX_COLUMN))
