"""Do these empty columns part two tables, or are they a spacer within one?"""

from __future__ import annotations

from dataclasses import dataclass

from ..shapes import Axis
from ..tables.bands import leftmost, rightmost
from ..tables.patch import Page, Patch
from .question import HINT, PROOF, SIGN, Question

HEAD = 8
"""A header is among the first few bands."""

WIDE_GUTTER = 2
"""A spacer is one column. More are usually the room between two things."""


@dataclass(slots=True)
class Gutter:
    page: Page
    left: Patch
    """The columns from the start of the table up to the gutter."""
    right: Patch
    """The columns from the gutter up to the next one."""
    width: int
    rows: set[int]
    """The first rows of the bands of `left`."""


parts_tables: Question[Gutter] = Question()


@parts_tables.evidence(SIGN)
def own_labels(gutter: Gutter) -> object:
    """The right side begins with a column that names its rows, and the left side has values of its own."""
    right = gutter.right
    first = 1 << leftmost(right.cells)
    named = sum(band.height for band in right.bands if (band.words | band.periods) & first and band.figures & ~first)
    return gutter.left.records and 2 * named > right.records


@parts_tables.evidence(PROOF)
def same_first_header(gutter: Gutter) -> object:
    """The fullest heading of the right side starts with the name that the left side starts with."""
    left, right, text = gutter.left, gutter.right, gutter.page.grid.text
    head = max(right.bands[:HEAD], key=lambda band: 0 if band.figures else band.words.bit_count())
    name = head.words.bit_count() > 1 and not head.figures and text(head.top, leftmost(right.cells))
    return name and name == text(head.top, leftmost(left.cells))


@parts_tables.evidence(-HINT)
def same_rows(gutter: Gutter) -> object:
    """The right side has figures but no labels, and ends where the labels on the left do."""
    left, right = gutter.left, gutter.right
    return right.records and left.labels and not right.labels and left.bottom == right.bottom


@parts_tables.evidence(SIGN)
def other_rows(gutter: Gutter) -> object:
    """Many rows of the right side have nothing to their left."""
    alone = sum(band.height for band in gutter.right.bands if band.top not in gutter.rows and not band.is_caption)
    return 3 * alone > gutter.right.rows


@parts_tables.evidence(SIGN)
def much_shorter(gutter: Gutter) -> object:
    """The right side fills few of the rows."""
    left, right = gutter.left, gutter.right
    return 2 * (right.bottom - right.top + 1) < left.bottom - left.top + 1 and 2 * (right.records or right.rows) < (
        left.records or left.rows
    )


@parts_tables.evidence(SIGN)
def margin_text(gutter: Gutter) -> object:
    """The left side is a few remarks, too few to be the labels of the right."""
    return 3 * gutter.left.rows < gutter.right.rows


@parts_tables.evidence(HINT)
def wide_gutter(gutter: Gutter) -> object:
    return gutter.width >= WIDE_GUTTER and gutter.left.cells.bit_count() > 1 and gutter.right.cells.bit_count() > 1


@parts_tables.evidence(-HINT)
def labels_only(gutter: Gutter) -> object:
    """The left side has the names and the right side the figures."""
    return 2 * gutter.left.records < gutter.right.records


@parts_tables.evidence(-HINT)
def list_goes_on(gutter: Gutter) -> object:
    """Formulas treat cells on both sides as one list."""
    right = gutter.right
    edges = 1 << rightmost(gutter.left.cells) | 1 << leftmost(right.cells)
    return gutter.page.lists.crosses(Axis.ACROSS, gutter.page.region(right.top, right.bottom, edges))


@parts_tables.evidence(-SIGN)
def reads_own_row(gutter: Gutter) -> object:
    """A column of formulas on the right works on the same rows of the left."""
    left, right, page = gutter.left, gutter.right, gutter.page
    return page.lists.linked(page.region(right.top, right.bottom, right.cells), leftmost(left.cells))
