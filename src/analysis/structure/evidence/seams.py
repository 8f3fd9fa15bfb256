"""Does a new table begin at this row?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..shapes import Axis
from ..tables.bands import Band, leftmost, most, rightmost, span
from ..tables.patch import Page, Patch
from .question import HINT, PROOF, SIGN, Question

WIDE_GAP = 3
"""People leave one or two empty rows within a table, and rarely this many."""

PREAMBLE_ROWS = 4
"""A few short rows above a wide header say who made the table and when. They are no part of it."""


@dataclass(slots=True)
class Seam:
    page: Page
    above: Patch
    """The table so far, without the captions."""
    captions: Sequence[Band]
    """The lone texts between it and the row."""
    row: Band
    below: Sequence[Band]
    """The next few bands."""
    gap: int
    """The most empty rows together between the table and the row."""

    @property
    def is_heading(self) -> bool:
        return not self.row.figures and bool(self.row.words | self.row.periods)


starts_table: Question[Seam] = Question()


@starts_table.evidence(SIGN)
def words_over_figures(seam: Seam) -> object:
    """Columns that held figures get names again, after a break."""
    row, above = seam.row, seam.above
    named = (row.words | row.periods) & above.figures & ~(1 << leftmost(above.cells))
    return (seam.gap or seam.captions) and seam.is_heading and named and most(named, row.cells & above.figures)


@starts_table.evidence(SIGN)
def header_repeats(seam: Seam) -> object:
    """The row says again what the first row said."""
    first, row, grid = seam.above.bands[0], seam.row, seam.page.grid
    if not seam.is_heading or row.words != first.words or row.words.bit_count() < 2 or seam.above.rows < 2:
        return False
    ends = leftmost(row.words), rightmost(row.words)
    return row.height == 1 and all(grid.text(row.top, column) == grid.text(first.top, column) for column in ends)


@starts_table.evidence(SIGN)
def bold_heading(seam: Seam) -> object:
    """After a gap, a bold row of names stands over plain rows."""
    row = seam.row
    plain = seam.below and not most(seam.below[0].bold, seam.below[0].cells)
    return seam.gap and seam.is_heading and row.bold == row.cells and plain and seam.above.rows > 2


@starts_table.evidence(SIGN)
def wider_heading(seam: Seam) -> object:
    """A few short rows are followed by a heading much wider than they are."""
    above = seam.above
    if above.rows > PREAMBLE_ROWS or not seam.is_heading or not (seam.gap or above.records):
        return False
    return seam.row.cells.bit_count() > 1.5 * above.cover.bit_count() and above.cells & 1 << leftmost(seam.row.cells)


@starts_table.evidence(SIGN)
def wide_gap(seam: Seam) -> object:
    return seam.gap >= WIDE_GAP


@starts_table.evidence(SIGN)
def other_columns(seam: Seam) -> object:
    """After a gap, the values stand in columns that the table did not use."""
    values = seam.row.cells & ~seam.row.words or seam.row.cells
    used = span(leftmost(seam.above.cover), rightmost(seam.above.cover))
    return seam.gap and not values & used


@starts_table.evidence(SIGN)
def stray_record(seam: Seam) -> object:
    """After a gap, a row fills few of the table's columns, and the rows after it fill no more."""
    filled = seam.row.figures
    for band in seam.below:
        filled |= band.figures
    wide = seam.above.figures.bit_count()
    return seam.gap and seam.above.records > 1 and 3 * filled.bit_count() <= wide


@starts_table.evidence(-HINT)
def same_columns(seam: Seam) -> object:
    """The row has figures just where the last one had."""
    return seam.row.figures and seam.row.figures == seam.above.bands[-1].figures


@starts_table.evidence(-SIGN)
def list_goes_on(seam: Seam) -> object:
    """Formulas treat cells on both sides as one list."""
    above = seam.above
    last = seam.page.region(above.bottom, seam.row.top, above.cells)
    return seam.page.lists.crosses(Axis.DOWN, last)


@starts_table.evidence(-PROOF)
def totals_the_table(seam: Seam) -> object:
    """The row adds up the columns above it."""
    return seam.page.lists.totals(seam.row.top, seam.row.cells & seam.above.cells, seam.above.top, seam.above.bottom)
