"""Reading ranges off the fixpoint: every non-empty cell goes into exactly one.

Each part of a table is a zone whose lists run one way, and a range never leaves its zone. Outside the tables a
range crosses blanks only within a list that formulas vouch for.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domains.type import NUMERIC, Type
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.sheet import ROW_BITS
from ..program.blocks import runs
from .grid import POSITION, Grid
from .homogeneity import Run, Stretch, stretches
from .shapes import Axis, Range, Stray, Table
from .ties import Lists

MOST_TOTALS = 8
"""Up to this many rows of totals cut a table's columns. More are a rhythm, and are exceptions of the columns."""

_LOOSE = -1


class Zone(NamedTuple):
    region: Region
    axis: Axis
    table: int
    uniform: bool = False
    """Whether its lines measure one thing, so that like lists of constants side by side are one range."""


def partition(grid: Grid, lists: Lists, tables: Sequence[Table]) -> list[list[Range]]:
    """The ranges of each table, and last those in no table."""
    zones = [zone for at, table in enumerate(tables) for zone in _zones(table, at)]
    owners = grid.paint([zone.region for zone in zones])
    across = np.array([zone.axis is Axis.ACROSS for zone in zones] + [False])[owners]
    across |= (owners == _LOOSE) & _runs_across(grid, lists, owners == _LOOSE)
    zones.append(Zone(Region.whole(grid.sheet.name), Axis.DOWN, _LOOSE, uniform=True))
    found: list[list[Range]] = [[] for _ in range(len(tables) + 1)]
    taken = [RegionIndex([table.region for table in tables])]
    for axis, chosen in ((Axis.DOWN, ~across), (Axis.ACROSS, across)):
        if chosen.any():
            for zone, bundle in _bundles(_lines(grid, lists, axis, owners, chosen, taken), zones):
                found[zones[zone].table].append(_range(grid.sheet.name, axis, *bundle))
            taken.append(RegionIndex([loose.region for loose in found[_LOOSE] if loose.exceptions]))
    return [sorted(ranges, key=lambda one: one.region) for ranges in found]


def _zones(table: Table, at: int) -> Iterator[Zone]:
    if table.header:
        yield Zone(table.header, Axis.ACROSS, at)
    body = table.body
    if table.row_labels:
        yield Zone(table.row_labels, Axis.DOWN, at)
        body = body._replace(left=table.row_labels.right + 1)
    cuts = [row.top for row in table.totals if len(table.totals) <= MOST_TOTALS or row.top == body.bottom]
    for above, row in pairwise([body.top - 1, *cuts, body.bottom + 1]):
        if row - above > 1:
            yield Zone(body._replace(top=above + 1, bottom=row - 1), table.axis, at, table.series)
        if row <= body.bottom:
            yield Zone(body._replace(top=row, bottom=row), Axis.ACROSS, at)


def _runs_across(grid: Grid, lists: Lists, loose: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The loose cells that have more like them beside than above or below, or that only a row of formulas reads."""
    down, across = (lists.owners[axis] >= 0 for axis in Axis)
    beside = grid.repeats(Axis.ACROSS, loose) & ~grid.repeats(Axis.DOWN, loose)
    return np.where(down == across, beside & ~grid.is_word, across)


def _lines(
    grid: Grid,
    lists: Lists,
    axis: Axis,
    owners: NDArray[np.intp],
    chosen: NDArray[np.bool_],
    taken: Sequence[RegionIndex],
) -> Iterator[tuple[int, int, list[Stretch]]]:
    """Each line of each zone as its zone, its number and its stretches. Lines that are alike are cut once."""
    order, keys = grid.along(axis)
    zone, codes, listed, vouched = owners[order], grid.codes[order], lists.listed[order], lists.owners[axis][order]
    chosen = chosen[order]
    near = np.diff(keys) == 1
    together = (zone[1:] == zone[:-1]) & (keys[1:] >> ROW_BITS == keys[:-1] >> ROW_BITS) & (chosen[1:] == chosen[:-1])
    together &= (zone[1:] != _LOOSE) | near | ((vouched[1:] >= 0) & (vouched[1:] == vouched[:-1]))
    if not lists.by_type:
        together &= listed[1:] & listed[:-1]
    first, last = runs(~(together & near) | (codes[1:] != codes[:-1]))
    kept = chosen[first]
    first, last = first[kept], last[kept]
    opens, closes = runs(~together[first[1:] - 1])
    distinct, which = np.unique(codes[first], return_inverse=True)
    traits = [grid.trait(code) for code in distinct.tolist()]
    starts, ends = (keys[first] & POSITION).tolist(), (keys[last] & POSITION).tolist()
    every: list[Run] = list(zip(starts, ends, map(traits.__getitem__, which.tolist()), strict=True))
    spelled = np.stack([keys[first] & POSITION, keys[last] & POSITION, which], axis=1).astype(np.int32).tobytes()
    size = len(spelled) // len(every)
    known: dict[bytes, list[Stretch]] = {}
    heads = first[opens]
    for at, stop, line, owner in np.stack([opens, closes + 1, keys[heads] >> ROW_BITS, zone[heads]], axis=1).tolist():
        if stop == at + 1:
            yield owner, line, [Stretch(*every[at])]
            continue
        if owner == _LOOSE:
            region = axis.upright(Region(grid.sheet.name, starts[at], line, ends[stop - 1], line))
            if any(index.overlapping(region) for index in taken):  # its gaps lie in something else
                yield owner, line, [Stretch(*run) for run in every[at:stop]]
                continue
        spelling = spelled[at * size : stop * size]
        yield owner, line, known.get(spelling) or known.setdefault(spelling, stretches(grid, every[at:stop]))


def _bundles(
    lines: Iterator[tuple[int, int, list[Stretch]]], zones: Sequence[Zone]
) -> Iterator[tuple[int, tuple[Stretch, int, int]]]:
    """Equal stretches of neighbouring lines as one, with the first and last line."""
    growing: dict[tuple[int, Stretch], list[int]] = {}
    found: list[tuple[int, Stretch, list[int]]] = []
    for zone, line, cut in lines:
        for stretch in cut:
            trait = stretch.trait
            extent = [line, line]
            if trait.pattern or trait.type is Type.MIXED or (zones[zone].uniform and trait.type in NUMERIC):
                open_extent = growing.setdefault((zone, stretch), extent)
                if open_extent[1] == line - 1:
                    open_extent[1] = line
                    continue
                if open_extent is not extent:
                    growing[zone, stretch] = extent
            found.append((zone, stretch, extent))
    return ((zone, (stretch, first, last)) for zone, stretch, (first, last) in found)


def _range(sheet: str, axis: Axis, stretch: Stretch, first: int, last: int) -> Range:
    def place(start: int, end: int) -> Region:
        return Region(sheet, start, first, end, last) if axis is Axis.DOWN else Region(sheet, first, start, last, end)

    start, end, trait, misfits = stretch
    strays = [
        Stray(place(start, end), odd.type, odd.pattern, odd.array, odd.placeholder)
        if odd
        else Stray(place(start, end), None)
        for start, end, odd in misfits
    ]
    return Range(place(start, end), trait.type, trait.pattern, tuple(strays), trait.array)
