"""Cutting a sheet into tables: at gutters, then at seams, then again within each piece.

This is the recursive X-Y cut of page layout analysis, except that white space only proposes a cut. The evidence
decides.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from ....formula import Region
from ..evidence.asides import Edge, is_aside
from ..evidence.gutters import Gutter, parts_tables
from ..evidence.margins import Margin, is_note, is_title
from ..evidence.seams import Seam, starts_table
from .bands import Band, deal, rightmost, stripes
from .patch import Page, Patch

DEEPEST = 4
"""How often cuts may alternate. Sheets nest no deeper, and a bound keeps the time linear."""

TIER_GAP = 2
"""A seam with this many empty rows across the whole sheet is cut before any gutter is judged."""

LOOKAHEAD = 4
"""How many bands after a row are enough to see what it begins."""


class Piece(NamedTuple):
    """The rows of what may be a table, and those trimmed from above and below it."""

    patch: Patch
    before: Sequence[Band]
    after: Sequence[Band]

    def region(self, page: Page) -> Region:
        """A header may be merged past the last cell. A section row merged past it says nothing."""
        patch = self.patch
        columns = patch.cells
        for band in patch.bands if patch.cover != columns else ():
            columns |= 0 if band.is_caption else band.cover
        return page.region(patch.top, patch.bottom, columns)


def cut(page: Page, bands: list[Band], depth: int = DEEPEST) -> Iterator[Piece]:
    """Pieces whose rectangles are disjoint."""
    tiers = (
        [tier for tier, _ in _stacked(page, bands, TIER_GAP)]
        if depth == DEEPEST and len(_stripes(bands)) > 1
        else [bands]
    )
    for side in (side for tier in tiers for side in _side_by_side(page, tier)):
        for part in _stacked(page, side, 0):
            piece = _trimmed(page, *part)
            patch = piece.patch
            if depth and patch.bands != side and len(list(stripes(patch.cover))) > 1:
                for inner in cut(page, patch.bands, depth - 1):
                    before = inner.before or (piece.before if inner.patch.top == patch.top else ())
                    after = inner.after or (piece.after if inner.patch.bottom == patch.bottom else ())
                    yield Piece(inner.patch, before, after)
            else:
                yield piece


def _stripes(bands: list[Band]) -> list[tuple[int, int]]:
    return list(stripes(reduce(or_, [band.cover for band in bands])))


def _side_by_side(page: Page, bands: list[Band]) -> list[list[Band]]:
    edges = _stripes(bands)
    if len(edges) < 2:
        return [bands]
    parts = [Patch(part) for part in deal(bands, [left for left, _ in edges])]
    lefts = [edges[0][0]]
    table = Side(parts[0])
    for at in range(1, len(parts)):
        if not parts[at].bands:
            continue
        if not table.patch.bands or parts_tables(
            Gutter(page, table.patch, parts[at], edges[at][0] - edges[at - 1][1] - 1, table.rows)
        ):
            lefts.append(edges[at][0])
            table = Side(parts[at])
        else:
            table.widen(parts[at])
    return [part for part in deal(bands, lefts) if part] if len(lefts) > 1 else [bands]


class Side:
    """The columns left of a gutter. Its fullest stripe stands for it."""

    def __init__(self, patch: Patch) -> None:
        self.patch = patch
        self.rows = {band.top for band in patch.bands}

    def widen(self, patch: Patch) -> None:
        own = self.patch
        self.rows.update(band.top for band in patch.bands)
        if patch.rows > 2 * own.rows:
            own.bands = patch.bands
        own.cells |= patch.cells
        own.rows, own.records = max(own.rows, patch.rows), max(own.records, patch.records)


def _stacked(page: Page, bands: list[Band], least_gap: int) -> Iterator[tuple[list[Band], Patch]]:
    """The bands cut at seams of at least so many empty rows. Each part comes with its rows that are no captions."""
    above = Patch()
    start = stop = gap = 0  # the table so far is bands[start:stop], with the captions that lead it
    for at, row in enumerate(bands):
        if at:
            gap = max(gap, _gap(page, bands[at - 1], row))
        if row.is_caption:
            continue
        if above.bands and gap >= least_gap and (gap or at > stop or row.is_heading):
            seam = Seam(page, above, bands[stop:at], row, bands[at + 1 : at + 1 + LOOKAHEAD], gap)
            if starts_table(seam):
                parting = _parting(bands, stop, at)
                yield bands[start:parting], above
                above, start = Patch(), parting
        above.add(row)
        stop, gap = at + 1, 0
    if above.bands:
        yield bands[start:], above


def _gap(page: Page, upper: Band, lower: Band) -> int:
    """The empty rows between two bands. Rows that a cell is merged down into are not empty."""
    gap = lower.top - upper.bottom - 1
    return gap and max(0, lower.top - page.grid.reach(upper.bottom, upper.cells) - 1)


def _parting(bands: list[Band], stop: int, at: int) -> int:
    """Captions between two tables are notes of the first up to the widest gap, and then titles of the second."""
    return max(range(stop, at + 1), key=lambda index: bands[index].top - bands[index - 1].bottom)


def _trimmed(page: Page, bands: list[Band], core: Patch) -> Piece:
    first, last = 0, len(bands) - 1
    while last > first and is_note(
        Margin(page, bands[last], bands[last - 1], _gap(page, bands[last - 1], bands[last]), core)
    ):
        last -= 1
    while first < last and is_title(
        Margin(page, bands[first], bands[first + 1], _gap(page, bands[first], bands[first + 1]), core)
    ):
        first += 1
    inside = bands[first : last + 1]
    patch = core if inside == core.bands else Patch(inside)
    columns = _without_asides(page, patch)
    if columns == patch.cover:
        return Piece(patch, bands[:first], bands[last + 1 :])
    kept = [band.within(columns) for band in inside if band.cells & columns]
    return Piece(Patch(kept), bands[:first], bands[last + 1 :])


def _without_asides(page: Page, patch: Patch) -> int:
    """The columns that are left once those right of the header have been judged."""
    columns = patch.cover
    header = max(patch.bands[:LOOKAHEAD], key=lambda band: band.is_heading * band.cover.bit_count())
    for _ in range(LOOKAHEAD if header.is_heading and not header.is_caption else 0):
        column = rightmost(columns & patch.cells)
        if column <= rightmost(header.cover):
            break
        filled = [band for band in patch.bands if band.cover >> column & 1]
        if not is_aside(Edge(page, patch, column, header, filled)):
            break
        columns &= (1 << column) - 1
    return columns
