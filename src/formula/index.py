"""Which of many disjoint rectangles meet a region, in time that follows the answer."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .region import Region

_LINE = 21  # bits for a position along a line
_FEW = 8  # up to this many rectangles, or lines to search, nothing cleverer pays
_LISTED = 4096  # lists are quicker to bisect than arrays, but five times the size


class _Lines(NamedTuple):
    """Each rectangle once for every line it covers, sorted by line and position."""

    starts: Sequence[int]
    ends: Sequence[int]
    owners: Sequence[int]

    @classmethod
    def of(cls, boxes: list[tuple[int, ...]]) -> _Lines:
        start, first, end, last = np.array(boxes, dtype=np.int64).T
        counts = last - first + 1
        owners = np.arange(len(boxes)).repeat(counts)
        lines = (np.arange(len(owners)) - (counts.cumsum() - counts - first)[owners]) << _LINE
        starts = lines | start[owners]
        order = starts.argsort()
        columns = starts[order], (lines | end[owners])[order], owners[order]
        return cls(*(column.tolist() if len(order) <= _LISTED else column.data for column in columns))

    def along(self, line: int, start: int, end: int) -> list[int]:
        """Those that meet a part of one line, ascending."""
        starts, ends, owners = self
        first = bisect_left(ends, line << _LINE | start)
        return sorted(owners[first : bisect_left(starts, line << _LINE | end + 1, first)])

    def search(self, start: int, line: int, end: int, last: int) -> list[int]:
        starts, ends, owners = self
        found: list[int] = []
        at, count = 0, len(starts)
        while line <= last:
            at = bisect_left(ends, line << _LINE | start, at)
            if at == count:
                break
            if (reached := ends[at] >> _LINE) > line:
                line = reached
                continue
            stop = bisect_left(starts, line << _LINE | end + 1, at)
            found += owners[at:stop]
            at, line = stop, line + 1
        return found


class RegionIndex:
    """An index of disjoint regions of one sheet. A search walks the query's shorter side."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self.regions = regions

    @cached_property
    def _columns(self) -> _Lines:
        return _Lines.of([region[1:] for region in self.regions])

    @cached_property
    def _rows(self) -> _Lines:
        return _Lines.of([(left, top, right, bottom) for _, top, left, bottom, right in self.regions])

    def overlapping(self, region: Region) -> list[int]:
        """The positions in `regions` of those that meet the region, ascending."""
        _, top, left, bottom, right = region
        if len(self.regions) <= _FEW:
            return [
                at
                for at, r in enumerate(self.regions)
                if r[1] <= bottom and r[3] >= top and r[2] <= right and r[4] >= left
            ]
        if left == right:
            return self._columns.along(left, top, bottom)
        if right - left <= max(_FEW, bottom - top):
            found = self._columns.search(top, left, bottom, right)
        elif top == bottom:
            return self._rows.along(top, left, right)
        else:
            found = self._rows.search(left, top, right, bottom)
        return sorted(set(found)) if len(found) > 1 else found
