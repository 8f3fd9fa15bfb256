"""What the lists say about layout: which gaps they cross, which rows total them, which go together."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.sheet import ROW_BITS
from .atlas import Atlas, Flags, key
from .lists import Steps, formula_lists
from .reads import Reads, upright
from .shapes import ACROSS, DOWN, Axis
from .strands import expand

_FOLDS = frozenset(("SUM", "SUBTOTAL", "AGGREGATE", "AVERAGE", "MIN", "MAX", "COUNT", "COUNTA", "MEDIAN", "STDEV"))


class Lists:
    """The lists of a workbook."""

    def __init__(self, atlas: Atlas, steps: Steps) -> None:
        self._program, self._numbers, self._propagated = atlas.program, atlas.numbers, Steps.PROPAGATE in steps
        reads = Reads.of(atlas)
        self.vouched = formula_lists(atlas, reads, steps)
        """The lists that formulas vouch for."""
        self.listed: Flags = self.vouched[DOWN].members | self.vouched[ACROSS].members
        """For each cell, whether it lies in any list, by formula or by type."""
        self.by_type = Steps.EXPAND in steps
        if self.by_type:
            self.listed |= expand(atlas)
        self._totals: dict[tuple[str, int], list[tuple[int, int, int]]] = {}
        """By sheet and row: the columns of each block that folds the cells above it, and the rows folded."""
        for (sheet, row, left, bottom, right), first, last in _folds(atlas, reads, DOWN) if self._propagated else ():
            if row == bottom:
                self._totals.setdefault((sheet, row), []).append(((2 << right) - (1 << left), first, last))
        self._total_rows = sorted(self._totals)
        sideways = defaultdict(list)
        for region, _, _ in _folds(atlas, reads, ACROSS):
            sideways[region.sheet].append(region)
        self._total_columns = {sheet: RegionIndex(regions) for sheet, regions in sideways.items()}

    def crosses(self, axis: Axis, region: Region) -> bool:
        """Whether a list that formulas vouch for runs from one end of the region to the other."""
        sheet, top, left, bottom, right = axis.upright(region)
        number = self._numbers[sheet]
        ends = np.arange(key(number, left, bottom), key(number, right, bottom) + 1, 1 << ROW_BITS)
        return True in self.vouched[axis].cover(ends, bottom - top).tolist()

    def totals(self, sheet: str, row: int, columns: int, top: int, bottom: int) -> bool:
        """Whether a formula in some of these columns of a row folds its own column between two rows."""
        for mask, first, last in self._totals.get((sheet, row), ()):
            if mask & columns and first <= bottom and last >= top:
                return True
        return False

    def folding_rows(self, region: Region) -> list[int]:
        """The rows of a region that have a formula, in any column, that folds the cells above it."""
        rows, sheet = self._total_rows, region.sheet
        near = rows[bisect_left(rows, (sheet, region.top)) : bisect_right(rows, (sheet, region.bottom))]
        return [row for _, row in near]

    def is_total_column(self, column: Region) -> bool:
        """Whether a formula in a column folds its own row."""
        index = self._total_columns.get(column.sheet)
        return bool(index and index.overlapping(column))

    def derived(self, row: Region, top: int) -> int:
        """The columns, as bits, in which a row's formulas read their own column from row `top` down to it."""
        columns = 0
        for block in self._program.blocks_in(row) if self._propagated else ():
            sheet, first, left, _, right = block.region
            for _, image in self._program.images(block):
                if image[::2] == (sheet, left, right) and top <= image.top < first:
                    columns |= (2 << right) - (1 << left)
        return columns

    def linked(self, region: Region, left: int) -> bool:
        """Whether a list of formulas in the region reads its own rows, between column `left` and the region."""
        return self._propagated and any(
            image.sheet == region.sheet and image.top == block.region.top and image.bottom == block.region.bottom
            and image.left < region.left and image.right >= left
            for block in self._program.blocks_in(region)
            if 2 * block.region.height >= region.height > 1 or block.region.height > 2
            for _, image in self._program.images(block)
        )  # fmt: skip


def _folds(atlas: Atlas, reads: Reads, axis: Axis) -> Iterator[tuple[Region, int, int]]:
    """The blocks that add up or average cells before them in their own lines, with the first and last of those."""
    reads = reads.only(reads.extends(axis))
    boxes = atlas.boxes[:, reads.blocks]
    own, image = upright(boxes, axis), upright(reads.over(boxes), axis)
    before = (image[::2] == own[::2]).all(axis=0) & (image[1] < image[3]) & (image[3] < own[1])
    previous = -1
    for at, first, last in np.stack([reads.blocks, image[1], image[3]])[:, before].T.tolist():
        block = atlas.program.blocks[at]
        if at != previous and block.pattern and not _FOLDS.isdisjoint(block.pattern.functions):
            yield block.region, first, last
        previous = at
