"""Is the last column a few remarks beside the table, and no part of it?"""

from __future__ import annotations

from dataclasses import dataclass

from ..tables.bands import Band
from ..tables.patch import Patch
from .question import HINT, SIGN, Question

SPARSE = 0.25
"""A column that fills less than this share of the rows is no list of the table's."""


@dataclass(slots=True)
class Edge:
    patch: Patch
    header: Band
    """The fullest of the first few rows that could name columns."""
    filled: list[Band]
    """The bands that have a cell in the column."""


is_aside: Question[Edge] = Question()


@is_aside.evidence(HINT)
def sparse(edge: Edge) -> object:
    return sum(band.height for band in edge.filled) < SPARSE * edge.patch.rows


@is_aside.evidence(-SIGN)
def named(edge: Edge) -> object:
    """It has a name, in the header or right under it."""
    first = edge.filled[0]
    return first.top <= edge.header.bottom + 1 and first.is_heading and first.top >= edge.header.top - 2
