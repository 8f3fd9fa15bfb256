"""Reading ranges off the fixpoint: every non-empty cell goes into exactly one.

Each part of a table is a zone whose lists run one way, and a range never leaves its zone. Outside the tables a
range crosses blanks only within a list that formulas vouch for.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domains.type import NUMERIC, TYPES
from ...formula import Region
from ...formula.index import RegionIndex
from ...formula.region import as_region
from ...workbook.sheet import ROW_BITS
from ..program.blocks import runs
from .atlas import Atlas, Flags, Trait
from .grid import POSITION
from .homogeneity import Run, Stretch, stretches
from .shapes import ACROSS, DOWN, Axis, Range, Stray, Table
from .ties import Lists

MOST_TOTALS = 8
"""Up to this many rows of totals cut a table's columns. More are a rhythm, and are exceptions of the columns."""

_LOOSE = -1

Line = tuple[int, int, Sequence[Stretch]]
"""A zone, one of its lines, and the stretches of that."""


class Zone(NamedTuple):
    region: Region
    axis: Axis
    table: int
    uniform: bool = False
    """Whether its lines measure one thing, so that like lists of constants side by side are one range."""


def partition(atlas: Atlas, lists: Lists, tables: Sequence[Table]) -> tuple[list[list[Range]], list[Range]]:
    """The ranges of each table, and those in no table."""
    zones = [zone for at, table in enumerate(tables) for zone in _zones(table, at)]
    owners = atlas.paint(atlas.boxed([zone.region for zone in zones]))
    loose = owners == _LOOSE
    across = np.array([zone.axis is ACROSS for zone in zones] + [False])[owners]
    across |= loose & _runs_across(atlas, lists, loose)
    found: list[list[Range]] = [[] for _ in range(len(tables) + 1)]
    homes = [found[zone.table] for zone in zones] + [found[_LOOSE]]
    uniform = [zone.uniform for zone in zones] + [True]
    names, trait = list(atlas.numbers), cache(atlas.trait)
    for axis, chosen in ((DOWN, ~across), (ACROSS, across)):
        if chosen.any():
            taken = _overlap([table.region for table in tables] + [r.region for r in found[_LOOSE] if r.exceptions])
            lines = _lines(atlas, lists, axis, owners, chosen, trait, taken)
            for zone, stretch, first, last in _bundles(lines, uniform):
                homes[zone].append(_range(names[first >> ROW_BITS], axis, stretch, first & POSITION, last & POSITION))
    for ranges in found:
        ranges.sort(key=itemgetter(0))
    return found[:_LOOSE], found[_LOOSE]


def _zones(table: Table, at: int) -> Iterator[Zone]:
    sheet, top, left, bottom, right = table.body
    if table.header:
        yield Zone(table.header, ACROSS, at)
    if table.row_labels:
        yield Zone(table.row_labels, DOWN, at)
        left = table.row_labels.right + 1
    cuts = [row.top for row in table.totals if len(table.totals) <= MOST_TOTALS or row.top == bottom]
    for above, row in pairwise([top - 1, *cuts, bottom + 1]):
        if row - above > 1:
            yield Zone(Region(sheet, above + 1, left, row - 1, right), table.axis, at, table.series)
        if row <= bottom:
            yield Zone(Region(sheet, row, left, row, right), ACROSS, at)


def _overlap(regions: Iterable[Region]) -> Callable[[Region], object]:
    """A test of whether a region meets any of these, which are disjoint."""
    sheets = defaultdict(list)
    for region in regions:
        sheets[region.sheet].append(region)
    index = cache(lambda sheet: RegionIndex(sheets[sheet]))
    return lambda region: index(region.sheet).overlapping(region)


def _runs_across(atlas: Atlas, lists: Lists, loose: Flags) -> Flags:
    """The loose cells that have more like them beside than above or below, or that only a row of formulas reads."""

    def repeated(axis: Axis) -> Flags:
        walk = atlas.walks[axis]
        codes, chosen = atlas.codes[walk.order], loose[walk.order]
        return walk.ends(walk.touching & (codes[1:] == codes[:-1]) & chosen[1:] & chosen[:-1])

    down, across = lists.vouched[DOWN].members, lists.vouched[ACROSS].members
    return np.where(down == across, repeated(ACROSS) & ~repeated(DOWN) & ~atlas.words[DOWN], across)


def _lines(
    atlas: Atlas,
    lists: Lists,
    axis: Axis,
    owners: NDArray[np.int32],
    chosen: Flags,
    trait: Callable[[int], Trait],
    taken: Callable[[Region], object],
) -> Iterator[Line]:
    """Each line of each zone. Lines that are alike are cut once."""
    order, keys, touching, _ = atlas.walks[axis]
    together = keys[1:] ^ keys[:-1] <= POSITION  # first, while memory is least
    zone, codes, chosen = owners[order], atlas.codes[order], chosen[order]
    together &= (zone[1:] == zone[:-1]) & (chosen[1:] == chosen[:-1])
    together &= (zone[1:] != _LOOSE) | touching | lists.vouched[axis].links
    if not lists.by_type:
        listed = lists.listed[order]
        together &= listed[1:] & listed[:-1]
    first, last = runs((~(together & touching) | (codes[1:] != codes[:-1])) & (chosen[1:] | chosen[:-1]))
    kept = chosen[first]
    first, last = first[kept], last[kept]
    opens, closes = runs(~together[first[1:] - 1])
    table = np.stack([keys[first] & POSITION, keys[last] & POSITION, codes[first]], axis=1)
    starts, ends, kinds = table.T.tolist()
    every: list[Run] = list(zip(starts, ends, map(trait, kinds), strict=True))
    spelled, size = table.tobytes(), table[0].nbytes
    known: dict[bytes, list[Stretch]] = {}
    heads, tails = first[opens], last[closes]
    gappy = (zone[heads] == _LOOSE) & (keys[tails] - keys[heads] > tails - heads)
    lines = np.stack([opens, closes + 1, keys[heads] >> ROW_BITS, zone[heads], gappy]).tolist()
    for at, stop, line, owner, unsure in zip(*lines, strict=True):
        if unsure:
            sheet, number = atlas.grids[line >> ROW_BITS].sheet.name, line & POSITION
            if taken(axis.upright(Region(sheet, starts[at], number, ends[stop - 1], number))):
                yield owner, line, [(*run, ()) for run in every[at:stop]]  # its gaps lie in something else
                continue
        if stop == at + 1:
            start, end, only = every[at]
            yield owner, line, [(start, end, only, ())]
        else:
            spelling = spelled[at * size : stop * size]
            yield owner, line, known.get(spelling) or known.setdefault(spelling, stretches(atlas, every[at:stop]))


def _bundles(lines: Iterable[Line], uniform: Sequence[bool]) -> list[list[Any]]:
    """Equal stretches of neighbouring lines as one: the zone, the stretch, and the first and last line."""
    growing: dict[int, list[Any]] = {}  # by where the stretch starts
    found, mixed = [], TYPES.top
    for zone, line, cut in lines:
        for stretch in cut:
            start, _, trait, _ = stretch
            earlier = growing.get(start)
            if earlier and earlier[3] == line - 1 and earlier[1] == stretch and earlier[0] == zone:
                earlier[3] = line
                continue
            found.append(bundle := [zone, stretch, line, line])
            if trait.pattern or trait.type is mixed or (uniform[zone] and trait.type in NUMERIC):
                growing[start] = bundle
    return found


def _range(sheet: str, axis: Axis, stretch: Stretch, first: int, last: int) -> Range:
    start, end, trait, misfits = stretch
    down = axis is DOWN
    region = as_region((sheet, start, first, end, last) if down else (sheet, first, start, last, end))
    strays = []
    for start, end, odd in misfits:
        place = as_region((sheet, start, first, end, last) if down else (sheet, first, start, last, end))
        strays.append(Stray(place, odd.type, odd.pattern, odd.array, odd.placeholder) if odd else Stray(place, None))
    return Range(region, trait.type, trait.pattern, tuple(strays), trait.array)
