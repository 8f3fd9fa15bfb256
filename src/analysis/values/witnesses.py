"""A few cells that stand for a tall range, so that many different ranges do not each pay for all their cells.

The abstract value of the constants of one sort follows from the least, the greatest, one that is not whole, and enough
different texts to pass what a value lists. Those are kept for spans of the sheet's arrays whose length is a power of
two and divides their start. Any column of a range is a few such spans and two short ends.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domains.constant import MOST_TEXTS
from ...formula import Region
from ...workbook.sheet import TEXT, Sheet

SHORTEST_SPAN = 1024
"""Reading fewer cells costs less than keeping their witnesses."""

TALL = 4 * SHORTEST_SPAN
"""A shorter range is mostly ends."""

WIDEST = 64
"""Each column costs some Python calls. A wider range is read whole, at once."""


class Witnessed(NamedTuple):
    cells: NDArray[np.intp]
    """In the sheet's order."""
    counts: NDArray[np.intp]
    """For each sort, how many cells those stand for."""


def worth_witnessing(sheet: Sheet, region: Region) -> bool:
    return region.height >= TALL and len(sheet) >= TALL and region.width <= WIDEST


class Witnesses:
    def __init__(self, sheet: Sheet, sorts: NDArray[np.uint8]) -> None:
        self._sheet, self._sorts, self._how_many = sheet, sorts, int(sorts.max()) + 1
        self._kept: dict[tuple[int, int], Witnessed] = {}

    def of(self, region: Region) -> Witnessed | None:
        """None where the region is empty."""
        columns = range(region.left, region.right + 1)
        bounds = (self._sheet.between(region.top, column, region.bottom, column) for column in columns)
        parts = [self._span(*span) for start, stop in bounds for span in _spans(start, stop)]
        if not parts:
            return None
        cells, counts = zip(*parts, strict=True)
        return Witnessed(np.concatenate(cells), reduce(np.add, counts))

    def _span(self, start: int, stop: int) -> Witnessed:
        if found := self._kept.get((start, stop)):
            return found
        sorts = self._sorts[start:stop]
        counts = np.bincount(sorts, minlength=self._how_many)
        if stop - start < SHORTEST_SPAN:
            return Witnessed(np.arange(start, stop), counts)
        chosen = [self._among((sorts == sort).nonzero()[0] + start) for sort in counts.nonzero()[0].tolist()]
        found = self._kept[start, stop] = Witnessed(np.sort(np.concatenate(chosen)), counts)
        return found

    def _among(self, cells: NDArray[np.intp]) -> NDArray[np.intp]:
        """Of cells of one sort. The empty text has the least number, and so is never left out."""
        numbers = self._sheet.numbers.take(cells)
        if self._sheet.kinds[cells[0]] == TEXT:
            return cells.take(np.unique(numbers, return_index=True)[1][: MOST_TEXTS + 1])
        return cells.take([numbers.argmin(), numbers.argmax(), (numbers != np.floor(numbers)).argmax()])


def _spans(start: int, stop: int) -> Iterator[tuple[int, int]]:
    while start < stop:
        if start % SHORTEST_SPAN or stop - start < SHORTEST_SPAN:
            end = min(start - start % SHORTEST_SPAN + SHORTEST_SPAN, stop)
        else:
            longest = 1 << (stop - start).bit_length() - 1
            end = start + min(longest, start & -start or longest)
        yield start, end
        start = end
