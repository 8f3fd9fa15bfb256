"""Is the last column a few remarks beside the table, and no part of it?"""

from __future__ import annotations

from dataclasses import dataclass

from ..tables.bands import Band, rightmost
from ..tables.patch import HEAD, Page, Patch
from .question import HINT, SIGN, Question

SPARSE = 0.25
"""A column that fills less than this share of the rows is no list of the table's."""


@dataclass(slots=True)
class Edge:
    page: Page
    patch: Patch
    header: Band
    """The fullest of the first few rows that could name columns."""
    column: int
    filled: list[Band]
    """The bands that have a cell in the column."""


is_aside: Question[Edge] = Question()


@is_aside.evidence(HINT)
def sparse(edge: Edge) -> object:
    return sum(band.height for band in edge.filled) < SPARSE * edge.patch.rows


@is_aside.evidence(HINT)
def starts_late(edge: Edge) -> object:
    """It begins far below the header, with a name over figures of its own."""
    first = edge.filled[0]
    late = first.top > edge.header.bottom + HEAD and first.words >> edge.column & 1
    return late and any(band.figures >> edge.column & 1 for band in edge.filled)


@is_aside.evidence(HINT)
def beside_the_frame(edge: Edge) -> object:
    """It is text with no border, and the last column of the header is ruled on its right in the same row."""
    band, style = edge.filled[len(edge.filled) // 2], edge.page.grid.style
    ruled = "right" in style(band.top, rightmost(edge.header.cover)).borders
    return ruled and band.words >> edge.column & 1 and not style(band.top, edge.column).borders - {"left"}


@is_aside.evidence(-SIGN)
def named(edge: Edge) -> object:
    """It has a name, in the header or right under it."""
    first = edge.filled[0]
    return first.top <= edge.header.bottom + 1 and first.is_heading and first.top >= edge.header.top - 2
