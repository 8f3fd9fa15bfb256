"""Where the rows, or the columns, of a sheet went. A line is either."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..contents import Integers

ENDLESS = 1 << 30
"""The length of the last run, which carries on past all content."""


class Run(NamedTuple):
    """Consecutive lines that stayed together."""

    old: int
    new: int
    length: int

    @property
    def last(self) -> int:
        return self.old + self.length - 1

    def reversed(self) -> Run:
        return Run(self.new, self.old, self.length)


class LineMap:
    """`kept` runs are in the same order in both versions, and `moved` runs were cut and inserted elsewhere.

    An old line in neither was deleted, and a new line in neither was inserted.
    """

    def __init__(self, kept: Sequence[Run], moved: Sequence[Run] = ()) -> None:
        self.kept, self.moved = kept, moved
        self.unchanged = len(kept) == 1 and kept[0].old == kept[0].new == 1
        self._runs = sorted([*kept, *moved])
        self._starts = [run.old for run in self._runs]
        self._kept_starts = [run.old for run in kept]
        self._edges = sorted({edge for run in self._runs for edge in (run.old, run.last + 1)})

    @cached_property
    def inverse(self) -> LineMap:
        return LineMap([run.reversed() for run in self.kept], [run.reversed() for run in self.moved])

    @cached_property
    def deleted(self) -> list[tuple[int, int]]:
        """The first and last line of each stretch. Those of `inverse` are the inserted ones."""
        pairs = pairwise([Run(0, 0, 1), *self._runs])
        return [(before.last + 1, after.old - 1) for before, after in pairs if before.last + 1 < after.old]

    @property
    def operations(self) -> int:
        return len(self.deleted) + len(self.inverse.deleted) + len(self.moved)

    @cached_property
    def _table(self) -> Integers:
        return np.array([Run(0, 0, 0), *self._runs]).T

    def apply(self, lines: Integers) -> Integers:
        """Where each line went, 0 where it was deleted."""
        if self.unchanged:
            return lines
        old, new, length = self._table
        at = old.searchsorted(lines, side="right") - 1
        return np.where(lines < (old + length)[at], lines + (new - old)[at], 0)

    def line(self, line: int) -> int | None:
        run = self._runs[bisect_right(self._starts, line) - 1]
        return line - run.old + run.new if run.old <= line <= run.last else None

    def gap(self, line: int) -> int:
        """For a line that is not kept, the line of the other version that follows the kept ones before it."""
        at = bisect_right(self._kept_starts, line)
        return self.kept[at - 1].new + self.kept[at - 1].length if at else 1

    def span(self, first: int, last: int) -> tuple[int, int] | None:
        """What Excel makes of a reference to these lines: an end that is taken away moves inward."""
        run = self._runs[bisect_right(self._starts, first) - 1]
        if run.old <= first and last <= run.last:
            return first - run.old + run.new, last - run.old + run.new
        start, stop = bisect_right(self._kept_starts, first) - 1, bisect_right(self._kept_starts, last) - 1
        if start < 0 or self.kept[start].last < first:
            start += 1
        if start > stop:
            return None
        low, high = self.kept[start], self.kept[stop]
        return max(first, low.old) - low.old + low.new, min(last, high.last) - high.old + high.new

    def hull(self, first: int, last: int) -> tuple[int, int]:
        """The first and last place that these lines go to, a deleted line's place being its gap."""
        edges = self.edges(first, last)
        places = [self.line(line) or self.gap(line) for line in (first, last, *edges, *(edge - 1 for edge in edges))]
        return min(places), max(places)

    def edges(self, first: int, last: int) -> list[int]:
        """The lines after `first`, up to `last`, that did not go the way of the line before."""
        return self._edges[bisect_right(self._edges, first) : bisect_right(self._edges, last)]

    def taken(self, first: int, last: int) -> Iterator[int]:
        """The lines from `first` to `last` that were deleted or moved."""
        for at in range(bisect_left(self._kept_starts, first), len(self.kept)):
            start = self.kept[at - 1].last + 1 if at else 1
            if start > last:
                break
            yield from range(max(start, first), min(self.kept[at].old, last + 1))


SAME_LINES = LineMap([Run(1, 1, ENDLESS)])
