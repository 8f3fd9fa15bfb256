"""What the lists of one sheet say about its layout: which gaps they cross, which rows total them, which go together."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...domains.region import Regions
from ...formula import Region
from ...formula.index import RegionIndex
from ..program import Block, Program
from .grid import Grid
from .lists import Steps
from .shapes import Axis
from .strands import expand

_FOLDS = frozenset(("SUM", "SUBTOTAL", "AGGREGATE", "AVERAGE", "MIN", "MAX", "COUNT", "COUNTA", "MEDIAN", "STDEV"))


class Lists:
    def __init__(self, grid: Grid, program: Program, found: Mapping[Axis, Regions], steps: Steps) -> None:
        self._grid, self._program, self._steps = grid, program, steps
        self._found = found
        """The lists that formulas vouch for, upright."""
        self._indexes = {axis: RegionIndex(regions) for axis, regions in found.items()}
        self.owners = {axis: grid.paint([axis.upright(region) for region in found[axis]]) for axis in Axis}
        """For each cell, which of those it lies in along each axis, or -1."""
        self.listed: NDArray[np.bool_] = (self.owners[Axis.DOWN] >= 0) | (self.owners[Axis.ACROSS] >= 0)
        """For each cell, whether it lies in any list, by formula or by type."""
        self.by_type = Steps.EXPAND in steps
        if self.by_type:
            self.listed |= expand(grid)

    def crosses(self, axis: Axis, region: Region) -> bool:
        """Whether a list that formulas vouch for runs from one end of the region to the other."""
        lists = self._found[axis]
        if not lists:
            return False
        sheet, top, left, bottom, right = axis.upright(region)
        return any(
            lists[at].bottom >= bottom for at in self._indexes[axis].overlapping(Region(sheet, top, left, top, right))
        )

    def totals(self, row: int, columns: int, top: int, bottom: int) -> bool:
        """Whether a formula in some of these columns of a row folds its own column between two rows."""
        return any(
            mask & columns and first <= bottom and last >= top for mask, first, last in self._totals.get(row, ())
        )

    def total_rows(self, top: int, bottom: int, columns: int, start: int) -> list[int]:
        """The rows from `top` to `bottom` that fold cells from row `start` on, in some of these columns."""
        rows = self._total_rows
        near = rows[bisect_left(rows, top) : bisect_right(rows, bottom)]
        return [row for row in near if self.totals(row, columns, start, row)]

    def is_total_column(self, column: Region) -> bool:
        """Whether a formula in a column folds its own row."""
        return any(self._folded(block, Axis.ACROSS) for block in self._program.blocks_in(column))

    def linked(self, region: Region, left: int) -> bool:
        """Whether a list of formulas in the region reads its own rows, between column `left` and the region."""
        if Steps.PROPAGATE not in self._steps or not self._found[Axis.DOWN]:
            return False
        return any(
            image.sheet == region.sheet and image.top == block.region.top and image.bottom == block.region.bottom
            and image.left < region.left and image.right >= left
            for block in self._program.blocks_in(region)
            if 2 * block.region.height >= region.height > 1 or block.region.height > 2
            for _, image in self._program.images(block)
        )  # fmt: skip

    @cached_property
    def _total_rows(self) -> Sequence[int]:
        return sorted(self._totals)

    @cached_property
    def _totals(self) -> dict[int, list[tuple[int, int, int]]]:
        """By row: the columns of each block that folds the cells above it, and the first and last row folded."""
        found: dict[int, list[tuple[int, int, int]]] = {}
        for block in self._grid.blocks if Steps.PROPAGATE in self._steps else ():
            _, row, left, bottom, right = block.region
            if row == bottom and (folded := self._folded(block, Axis.DOWN)):
                found.setdefault(row, []).append(((2 << right) - (1 << left), folded.top, folded.bottom))
        return found

    def _folded(self, block: Block, axis: Axis) -> Region | None:
        """The cells before a block in its own lines that it adds up or averages, upright."""
        for read in self._program.precedents(block).reads:
            first, last = read.rows if axis is Axis.DOWN else read.columns
            if first != last and read.sheet == block.region.sheet:
                own, image = axis.upright(block.region), axis.upright(read.over(block.region))
                before = image.top < image.bottom < own.top and image.left == own.left and image.right == own.right
                if before and block.pattern and block.pattern.functions & _FOLDS:
                    return image
        return None
