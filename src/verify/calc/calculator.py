"""The values of some cells, each computed once and only when something wants it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType

import numpy as np

from ...analysis.model import Model
from ...analysis.program import Block, Program
from ...analysis.room import room
from ...formula import ErrorValue, Region, Scalar
from ...workbook.sheet import CONSTANT, UNCALCULATED, Entry
from .library import Concrete, Grid, Uncomputable, library
from .walk import Walk

CALL = 40
"""Work is counted in cells handed to the library. One call of it costs about as much as this many."""

MOST_WORK = 2_000_000
"""50,000 operations on single cells, or 2 million cells of ranges: a few seconds. The rest stays uncomputed."""

DEEPEST = 50
"""Cells that may wait on one another on Python's stack. A longer chain is taken up again from its far end."""

SPARSE = 10_000
"""A range of more cells than this, such as `A:A`, is cut short where the workbook's cells end."""

Inputs = Mapping[Region, Scalar | None]
_NONE: Inputs = MappingProxyType({})


class _Deeper(Exception):
    def __init__(self, cell: Region) -> None:
        self.cell = cell


class _Spent(Exception):
    """The allowance of work has run out."""


class Calculator:
    """A workbook, with `inputs` in place of some cells. None empties a cell. Saved results are never used."""

    def __init__(self, program: Program, inputs: Inputs = _NONE, most_work: float = MOST_WORK) -> None:
        self.program, self.library = program, library()
        self.reads: dict[Region, list[Region]] = {}
        """What each computed formula read. An array formula is listed under its first cell."""
        self._inputs = {
            cell: float(value) if type(value) is int else value
            for region, value in inputs.items()
            for cell in region.cells()
        }
        self._values = dict(self._inputs)
        self._results: dict[Region, Concrete] = {}
        self._failed: set[Region] = set()
        self._grids: dict[Region, Grid] = {}
        self._active: list[Region] = []
        self._waiting: dict[Region, None] = {}
        self._margin, self._clipped = 1, False
        self._left = most_work

    @room()
    def compute(self, regions: Iterable[Region]) -> dict[Region, Scalar]:
        """By cell. A cell that is blank or cannot be computed is absent."""
        found: dict[Region, Scalar] = {}
        for region in regions:
            for cell in self._occupied(region):
                try:
                    value = self._settled(cell)
                except _Spent:
                    return found
                if value is not None:
                    found[cell] = value
        return found

    def _settled(self, cell: Region) -> Scalar | None:
        self._waiting = {cell: None}
        value = None
        while self._waiting:
            wanted, _ = self._waiting.popitem()
            self._active = []
            try:
                value = self.value(wanted)
            except Uncomputable:
                value = None
            except _Deeper as deeper:
                self._waiting |= {wanted: None, deeper.cell: None}
        return value

    def value(self, cell: Region) -> Scalar | None:
        if self._active:
            self.reads[self._active[-1]].append(cell)
        return self._value(cell)

    def _value(self, cell: Region) -> Scalar | None:
        if cell not in self._values:
            sheet = self.program.workbook[cell.sheet]
            index = sheet.find(cell.top, cell.left)
            if index is not None and sheet.formulas.item(index) != CONSTANT:
                self._values[cell] = self._member(self.program.blocks_in(cell)[0], cell)
            elif index is not None and sheet.kinds.item(index) == UNCALCULATED:
                raise Uncomputable("a constant could not be read")
            else:
                self._values[cell] = None if index is None else sheet.value(index)
        return self._values[cell]

    def grid(self, region: Region) -> Grid:
        self.reads[self._active[-1]].append(region)
        if region.size > SPARSE:
            height, width = (size + self._margin for size in self._reach)
            short = region._replace(
                bottom=min(region.bottom, region.top + height - 1), right=min(region.right, region.left + width - 1)
            )
            region, self._clipped = short, self._clipped or short != region
        if region not in self._grids:
            self._spend(region.size)
            grid = np.empty((region.height, region.width), object)
            grid.fill(self.library.blank)  # np.full would make plain text of it
            for cell in self._occupied(region):
                grid[cell.top - region.top, cell.left - region.left] = self.library.theirs(self._value(cell))
            self._grids[region] = grid
        return self._grids[region].copy()

    def charge(self, elements: int) -> None:
        self._spend(CALL + elements)

    def _spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise _Spent

    @cached_property
    def _reach(self) -> tuple[int, int]:
        """The last row and column in use on any sheet, so that ranges of one shape are cut to one shape."""
        used = [*filter(None, (sheet.extent for sheet in self.program.workbook.sheets)), *self._inputs]
        return max(region.bottom for region in used), max(region.right for region in used)

    def _occupied(self, region: Region) -> list[Region]:
        """In reading order, which is the order in which most recurrences run."""
        if region.size == 1:
            return [region]
        sheet = self.program.workbook[region.sheet]
        chosen = sheet.select(region)
        places = zip(sheet.rows[chosen].tolist(), sheet.columns[chosen].tolist(), strict=True)
        return sorted({*(Region.cell(sheet.name, *place) for place in places), *filter(region.contains, self._inputs)})

    def _member(self, block: Block, cell: Region) -> Scalar:
        """One cell of a formula's result. A single row or column repeats, and any other shortfall is padded."""
        assert block.pattern is not None
        extent = block.region if block.spans else cell
        result = self._result(block, extent.first)
        shape = result.shape if isinstance(result, np.ndarray) else (1, 1)
        if block.pattern.entry is Entry.DYNAMIC and shape != (extent.height, extent.width):
            raise Uncomputable("a dynamic array does not have the extent that it was saved with")
        if isinstance(result, np.ndarray):
            row, column = (cell.top - extent.top) * (shape[0] > 1), (cell.left - extent.left) * (shape[1] > 1)
            result = self.library.ours(result[row, column]) if row < shape[0] and column < shape[1] else ErrorValue.NA
        return 0.0 if result is None else result

    def _result(self, block: Block, own: Region) -> Concrete:
        if own in self._results:
            return self._results[own]
        if own in self._failed or own in self._active or own in self._waiting:
            raise Uncomputable("it is circular, or reads a cell that cannot be computed")
        if len(self._active) >= DEEPEST:
            raise _Deeper(own)
        self._spend(1)
        outer = self._margin, self._clipped
        self._active.append(own)
        try:
            result, steps = self._walk(block, own, margin=1)
            if self._clipped and self._walk(block, own, margin=2)[1] != steps:
                raise Uncomputable("the result depends on the blanks past the last cell")
        except Uncomputable:
            self._failed.add(own)
            raise
        self._active.pop()
        self._margin, self._clipped = outer
        return self._results.setdefault(own, result)

    def _walk(self, block: Block, own: Region, margin: int) -> tuple[Concrete, list[Scalar | None]]:
        assert block.pattern is not None
        if block.pattern.tree is None or self.program.workbook.precision_as_displayed:
            raise Uncomputable("the formula does not parse, or its result is rounded as displayed")
        self.reads[own], self._margin, self._clipped = [], margin, False
        walk = Walk(self.program, self, own)
        return walk.single(block.pattern.tree, block.pattern.entry is not Entry.PLAIN), walk.steps


def compute(
    model: Model, cells: Iterable[Region], inputs: Inputs = _NONE, *, most_work: float = MOST_WORK
) -> dict[Region, Scalar]:
    """The value of each cell of some regions, with `inputs` in place of other cells.

    A cell is absent if it is blank, circular, past the allowance of work, or needs a link, a random number or a
    function that the library lacks. Raises `CalcUnavailable` without the extra.
    """
    return Calculator(model.program, inputs, most_work).compute(cells)


def computed_values(model: Model, region: Region, *, most_work: float = MOST_WORK) -> dict[Region, Scalar]:
    """Values for the region's uncalculated formulas, less any that the value analysis rules out."""
    sheet = model.workbook[region.sheet]
    chosen = sheet.select(region)
    wanted = (sheet.kinds[chosen] == UNCALCULATED) & (sheet.formulas[chosen] != CONSTANT)
    if not wanted.any():
        return {}
    places = sorted(zip(sheet.rows[chosen][wanted].tolist(), sheet.columns[chosen][wanted].tolist(), strict=True))
    calculator = _Checked(model, most_work)
    return calculator.compute(Region.cell(sheet.name, *place) for place in places)


class _Checked(Calculator):
    """Withholds a value that Excel cannot give, and so everything that would be computed from it."""

    def __init__(self, model: Model, most_work: float) -> None:
        super().__init__(model.program, most_work=most_work)
        self._abstract = model.saved_values

    def _member(self, block: Block, cell: Region) -> Scalar:
        value = super()._member(block, cell)
        if not self._abstract.of(cell).admits(value):
            raise Uncomputable("the value analysis rules the library's result out")
        return value
