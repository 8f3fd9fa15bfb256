"""Taking from the edges of a piece what is no part of its table: titles, notes and remarks at the side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ....formula import Region
from ..evidence.asides import Edge, is_aside
from ..evidence.margins import Margin, is_note, is_title
from .bands import Band, rightmost
from .patch import HEAD, Page, Patch

MOST_ASIDES = 8
"""A bound on the columns that are judged keeps the time linear."""


class Piece(NamedTuple):
    """The rows of what may be a table, and those trimmed from above, below and beside it."""

    patch: Patch
    before: Sequence[Band]
    after: Sequence[Band]
    beside: Sequence[Band] = ()

    def region(self, page: Page) -> Region:
        """A header may be merged past the last cell. A section row merged past it says nothing."""
        patch = self.patch
        columns = patch.cells
        for band in patch.bands if patch.cover != columns else ():
            columns |= 0 if band.is_caption else band.cover
        return page.region(patch.top, patch.bottom, columns)


def trim(page: Page, bands: list[Band], core: Patch) -> Piece:
    """`core` holds those of the bands that are no captions."""

    def margin(outer: int, inner: int) -> Margin:
        row, neighbour = bands[outer], bands[inner]
        return Margin(
            page, row, neighbour, page.gap(row, neighbour) if outer < inner else page.gap(neighbour, row), core
        )

    first, last = 0, len(bands) - 1
    while last > first and is_note(margin(last, last - 1)):
        last -= 1
    while first < last and is_title(margin(first, first + 1)):
        first += 1
    inside = bands[first : last + 1]
    patch = core if inside == core.bands else Patch(inside)
    beside = []
    if (columns := _without_asides(page, patch)) != patch.cover:
        patch = Patch(band.within(columns) for band in inside if band.cells & columns)
        beside = [band.within(~columns) for band in inside if band.cells & ~columns]
    return Piece(patch, bands[:first], bands[last + 1 :], beside)


def _without_asides(page: Page, patch: Patch) -> int:
    """The columns that are left once those right of the header have been judged."""
    columns = patch.cover
    header = max(patch.bands[:HEAD], key=lambda band: band.is_heading * band.cover.bit_count())
    for _ in range(MOST_ASIDES if header.is_heading and not header.is_caption else 0):
        column = rightmost(columns & patch.cells)
        if column <= rightmost(header.cover):
            break
        filled = [band for band in patch.bands if band.cover >> column & 1]
        if not is_aside(Edge(page, patch, header, column, filled)):
            break
        columns &= (1 << column) - 1
    return columns
