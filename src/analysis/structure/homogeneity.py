"""Cutting one column or row into homogeneous ranges, each with its exceptions."""

from __future__ import annotations

from collections import Counter

from ...domains.type import TYPES, Type
from ...formula import Region
from ...lattice import join_all
from .grid import Grid, Run
from .shapes import Axis, Range, Stray

STRAY_SHARE = 0.2
"""At most this share of a range's non-empty cells are exceptions. One in five lets a short list hold one."""

STRAYS_IN_A_ROW = 2
"""More unfitting cells together than this are a change for good, such as the header of a second table."""

ANY_GAP = 1 << 20


def stretches(grid: Grid, runs: list[Run], gap: int) -> list[list[Run]]:
    """The runs of one line, grouped into homogeneous stretches that cross at most `gap` blanks at a time."""
    found = []
    at = 0
    while at < len(runs):
        stop = _reach(grid, runs, at, gap)
        found.append(runs[at:stop])
        at = stop
    return found


def _reach(grid: Grid, runs: list[Run], first: int, gap: int) -> int:
    """Where the longest homogeneous stretch that starts with a run stops."""
    element = runs[first].element
    cells = runs[first].end - runs[first].start + 1
    stop, strays, together = first + 1, 0, 0
    for at in range(first + 1, len(runs)):
        run = runs[at]
        blanks = run.start - runs[at - 1].end - 1
        if blanks > gap:
            break
        length = run.end - run.start + 1
        cells += length
        if (joined := grid.join(element, run.element)) is not None:
            element, together = joined, 0
            if strays <= STRAY_SHARE * cells:
                stop = at + 1
        else:
            strays += length
            together += length
            if together > STRAYS_IN_A_ROW or strays > STRAYS_IN_A_ROW + STRAY_SHARE * cells:
                break
    return stop


def ranges_along(grid: Grid, axis: Axis, region: Region, gap: int = ANY_GAP) -> list[Range]:
    """A partition of the region's cells into ranges that run along an axis."""
    _, start, first, end, last = axis.upright(region)
    return [
        describe(grid, axis, line, stretch)
        for line in ([first] if first == last else grid.lines(axis, region))
        for stretch in stretches(grid, grid.runs(axis, line, start, end), gap)
    ]


def describe(grid: Grid, axis: Axis, line: int, stretch: list[Run]) -> Range:
    """The range that a stretch is: the join of the cells that fit, and the rest as exceptions."""
    first = stretch[0]
    region = grid.region(axis, line, first.start, stretch[-1].end)
    if len(stretch) == 1:
        return Range(region, first.type, first.pattern)
    element, fitting = first.element, []
    for run in stretch:
        joined = grid.join(element, run.element)
        element = joined or element
        fitting.append(joined is not None)
    range_type = _prevailing_type(stretch, fitting)
    exceptions = []
    position = first.start
    for run, fits in zip(stretch, fitting, strict=True):
        if run.start > position:
            exceptions.append(Stray(grid.region(axis, line, position, run.start - 1), None))
        if not fits or not TYPES.leq(run.type, range_type):
            exceptions.append(Stray(grid.region(axis, line, run.start, run.end), run.type, run.pattern))
        position = run.end + 1
    return Range(region, range_type, first.pattern, tuple(exceptions))


def _prevailing_type(stretch: list[Run], fitting: list[bool]) -> Type:
    """One formula can give several types. The rare ones are exceptions while the share allows."""
    counts: Counter[Type] = Counter()
    for run, fits in zip(stretch, fitting, strict=True):
        counts[run.type] += fits * (run.end - run.start + 1)
    counts = +counts
    whole = join_all(TYPES, counts)
    if whole is not Type.MIXED:
        return whole
    commonest = counts.most_common(1)[0][0]
    alike = [other for other in counts if TYPES.join(commonest, other) is not Type.MIXED]
    cells = sum(run.end - run.start + 1 for run in stretch)
    return join_all(TYPES, alike) if cells - sum(counts[t] for t in alike) <= STRAY_SHARE * cells else whole
