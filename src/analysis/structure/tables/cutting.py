"""Cutting a sheet into tables: at gutters, then at seams, then again within each piece.

This is the recursive X-Y cut of page layout analysis, except that white space only proposes a cut. The evidence
decides.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_

from ..evidence.gutters import Gutter, Side, parts_tables
from ..evidence.seams import Seam, starts_table
from .bands import Band, deal, leftmost, rightmost, span, stripes
from .patch import Page, Patch
from .trimming import Piece, trim

DEEPEST = 4
"""How often cuts may alternate. Sheets nest no deeper, and a bound keeps the time linear."""

TIER_GAP = 2
"""A seam with this many empty rows across the whole sheet is cut before any gutter is judged."""

LOOKAHEAD = 4
"""How many bands after a row are enough to see what it begins."""

WIDEST_FOLD = 12
"""Only narrow lists are folded into several side by side."""


def cut(page: Page, bands: list[Band]) -> Iterator[Piece]:
    """Pieces whose rectangles are disjoint."""
    tiers = [tier for tier, _ in _stacked(page, bands, TIER_GAP)] if len(_stripes(bands)) > 1 else [bands]
    for tier in tiers:
        yield from _cut(page, _side_by_side(page, tier), DEEPEST)


def _cut(page: Page, sides: list[list[Band]], depth: int) -> Iterator[Piece]:
    for side in sides:
        for bands, core in _stacked(page, side, 0):
            piece = trim(page, bands, core)
            patch = piece.patch
            if depth and any(band.figures for band in piece.beside):
                yield from _cut(page, _side_by_side(page, list(piece.beside)), depth - 1)
            parts = _side_by_side(page, patch.bands) if depth and patch.bands != side else [patch.bands]
            if depth and len(parts) == 1:
                parts = _folded(page, patch)
            if len(parts) == 1:
                yield piece
                continue
            for inner, before, after, _ in _cut(page, parts, depth - 1):
                before = before or _beside(piece.before, inner) if inner.top == patch.top else before
                after = after or _beside(piece.after, inner) if inner.bottom == patch.bottom else after
                yield Piece(inner, before, after)


def _beside(captions: Sequence[Band], patch: Patch) -> list[Band]:
    """The captions of tables side by side that start within the columns of one."""
    columns = span(leftmost(patch.cells), rightmost(patch.cells))
    return [band.within(columns) for band in captions if band.cells & columns]


def _stripes(bands: list[Band]) -> list[tuple[int, int]]:
    return list(stripes(reduce(or_, [band.cover for band in bands])))


def _side_by_side(page: Page, bands: list[Band]) -> list[list[Band]]:
    """The bands cut at the gutters that part tables."""
    edges = _stripes(bands)
    if len(edges) < 2:
        return [bands]
    dealt = deal(bands, [left for left, _ in edges])
    parts = [(left, right, Patch(part)) for (left, right), part in zip(edges, dealt, strict=True) if part]
    lefts, table = [edges[0][0]], Side(parts[0][2])
    for (_, end, _), (start, _, part) in pairwise(parts):
        if parts_tables(Gutter(page, table, part, start - end - 1)):
            lefts.append(start)
            table = Side(part)
        else:
            table.widen(part)
    return [bands] if len(lefts) == 1 else dealt if len(lefts) == len(edges) else deal(bands, lefts)


def _folded(page: Page, patch: Patch) -> list[list[Band]]:
    """Tables side by side with no gutter, which show by a first name that recurs evenly along the header."""
    head, text = patch.bands[0], page.grid.text
    left, stop = leftmost(patch.cells), rightmost(patch.cells) + 1
    if head.words == patch.cover == span(left, stop - 1):
        for width in range(2, min(WIDEST_FOLD, (stop - left) // 2) + 1):
            repeats = (text(head.top, at) == text(head.top, left) for at in range(left + width, stop, width))
            if (stop - left) % width == 0 and all(repeats) and text(head.top, left) != text(head.top, left + 1):
                return deal(patch.bands, range(left, stop, width))
    return [patch.bands]


def _stacked(page: Page, bands: list[Band], least_gap: int) -> Iterator[tuple[list[Band], Patch]]:
    """The bands cut at seams of at least so many empty rows. Each part comes with its rows that are no captions."""
    above = Patch()
    start = stop = gap = 0  # the table so far is bands[start:stop], with the captions that lead it
    for at, row in enumerate(bands):
        if at and row.top - bands[at - 1].bottom > gap + 1:
            gap = max(gap, page.gap(bands[at - 1], row))
        if row.is_caption:
            continue
        if above.bands and gap >= least_gap and (gap or at > stop or row.is_heading):
            seam = Seam(page, above, bands[stop:at], row, bands[at + 1 : at + 1 + LOOKAHEAD], gap)
            if starts_table(seam):
                parting = _parting(bands, stop, at)
                yield bands[start:parting], above
                above, start = Patch(), parting
        above.extend((row,))
        stop, gap = at + 1, 0
    if above.bands:
        yield bands[start:], above


def _parting(bands: list[Band], stop: int, at: int) -> int:
    """Captions between two tables are notes of the first up to the widest gap, and then titles of the second."""
    return max(range(stop, at + 1), key=lambda index: bands[index].top - bands[index - 1].bottom)
