"""Does a new table begin at this row?"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec import Struct

from ..shapes import Axis
from ..tables.bands import Band, leftmost, most, rightmost, span, stripes
from ..tables.patch import HEAD, Page, Patch
from .question import PROOF, SIGN, Question

WIDE_GAP = 3
"""People leave one or two empty rows within a table, and rarely this many."""

SCREENFUL = 25
"""Nobody sees two rows this far apart together."""

PREAMBLE_ROWS = 4
"""A few short rows above a wide header say who made the table and when. They are no part of it."""

FEWEST_SERIES = 4
"""With this many columns of figures, a row that fills only the first is no record."""


class Seam(Struct):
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
    def names(self) -> int:
        """The columns named by the row and by the headings right under it."""
        named = 0
        for band in (self.row, *self.below):
            if not band.is_heading:
                break
            named |= band.words | band.periods | band.cover & ~band.cells
        return named

    @property
    def values(self) -> int:
        """The columns in which the next few records have figures, up to any further heading."""
        found = 0
        for band in (self.row, *self.below):
            if not band.is_heading:
                found |= band.figures
            elif found and not band.is_caption:
                break
        return found


starts_table: Question[Seam] = Question()


@starts_table.evidence(SIGN)
def wide_gap(seam: Seam) -> object:
    return seam.gap >= WIDE_GAP


@starts_table.evidence(SIGN)
def other_columns(seam: Seam) -> object:
    """After a gap, the values stand in columns that the table did not use."""
    values, used = seam.row.figures or seam.row.cells, seam.above.cover
    return seam.gap and not values & span(leftmost(used), rightmost(used))


@starts_table.evidence(SIGN)
def stray_figures(seam: Seam) -> object:
    """After a gap come figures with no label, in few of the table's columns."""
    row, above = seam.row, seam.above
    unnamed = above.labels and not row.cells & (above.labels | 1 << leftmost(above.cells))
    if not (seam.gap and unnamed and above.records > 1):
        return False
    widest = max(band.figures.bit_count() for band in (row, *takewhile(lambda band: band.figures, seam.below)))
    return 3 * widest <= above.figures.bit_count()


@starts_table.evidence(SIGN)
def far_away(seam: Seam) -> object:
    return seam.gap >= SCREENFUL


@starts_table.evidence(SIGN)
def bold_heading(seam: Seam) -> object:
    """In a table of text, a bold row stands after a gap over plain rows."""
    row = seam.row
    if not (seam.gap and row.is_heading and row.bold == row.cells and seam.below and seam.above.rows > 1):
        return False
    plain = not most(seam.below[0].bold, seam.below[0].cells)
    return plain and most(row.cover, seam.below[0].cells) and 2 * seam.above.records < seam.above.rows - 1


@starts_table.evidence(SIGN)
def header_repeats(seam: Seam) -> object:
    """The row starts as the first row did. With no gap before it, it must end as that did too."""
    first, row, text = seam.above.bands[0], seam.row, seam.page.grid.text
    if not (row.is_heading and first.is_heading and row.words.bit_count() > 1 and row.height == 1 < seam.above.rows):
        return False
    ends = (leftmost(row.words),) if seam.gap and row.bold else (leftmost(row.words), rightmost(row.words))
    return seam.above.records and all(text(row.top, column) == text(first.top, column) for column in ends)


@starts_table.evidence(SIGN)
def wider_heading(seam: Seam) -> object:
    """A few short rows, with figures in them or a gap after them, are followed by a fuller heading."""
    above, row = seam.above, seam.row
    if above.rows > PREAMBLE_ROWS or not row.is_heading:
        return False
    fullest = max(band.cover.bit_count() for band in above.bands)
    if seam.gap and all(band.cells & 1 << leftmost(row.cells) for band in above.bands):
        return row.cells.bit_count() > fullest
    return not all(band.is_heading for band in above.bands) and row.cells.bit_count() > 1.5 * fullest


@starts_table.evidence(SIGN)
def other_width(seam: Seam) -> object:
    """After a gap and a caption, the rows are less than half as wide as the table, or over twice."""
    if not (seam.gap and seam.captions and seam.above.records):
        return False
    left = leftmost(seam.above.cells)
    old = rightmost(seam.above.cells) - left
    new = max(rightmost(band.cells) for band in (seam.row, *seam.below[:1])) - left
    return 2 * min(old, new) < max(old, new)


@starts_table.evidence(SIGN)
def words_over_figures(seam: Seam) -> object:
    """A table that has had figures gets names for figures again, after a break or in bold."""
    row, above = seam.row, seam.above
    if not row.is_heading or not (seam.gap or seam.captions or row.bold == row.cells):
        return False
    values = seam.values
    numeric = above.figures & ~above.labels | above.bands[-1].figures | (values if above.records > 1 else 0)
    under = seam.below[0] if (seam.gap or not seam.captions) and seam.below and seam.below[0].is_heading else row
    named = (row.words | row.periods | under.words | under.periods) & numeric & ~(1 << leftmost(above.cells))
    return named and most(seam.names, values or above.figures)


@starts_table.evidence(SIGN)
def closing_pairs(seam: Seam) -> object:
    """After a gap, a wide table ends in rows of a label and one value, which its first column does not name."""
    above, row = seam.above, seam.row
    if not (seam.gap and row.words and row.figures and above.figures.bit_count() >= FEWEST_SERIES):
        return False
    first = 1 << leftmost(above.figures)
    rows = [row, *takewhile(lambda band: band.is_caption or not band.is_heading, seam.below)]
    if any(band.figures & ~first or band.cells.bit_count() > 2 for band in rows):
        return False
    dated = above.bands[0].periods.bit_count() >= FEWEST_SERIES
    return most(above.bands[-1].figures, above.figures) and (dated or sum(b.height for b in rows if b.figures) > 1)


@starts_table.evidence(SIGN)
def after_the_total(seam: Seam) -> object:
    """The last row added up all the records, and figures with no label follow after a gap: someone's check."""
    above, page, last = seam.above, seam.page, seam.above.bands[-1]
    if not (seam.gap and last.figures and above.labels and seam.row.figures) or seam.row.words:
        return False
    first = next(band for band in above.bands if band.figures)
    return page.lists.totals(page.grid.sheet.name, last.bottom, last.figures, above.top, first.bottom)


@starts_table.evidence(-SIGN)
def under_group_names(seam: Seam) -> object:
    """The one row so far has values at even steps over the heading, such as a year for every three columns."""
    above, row = seam.above, seam.row
    if seam.gap or seam.captions or above.rows > 1 or not row.is_heading or above.cells & ~row.cover:
        return False
    steps = [b - a for (a, _), (b, _) in pairwise(stripes(above.cells))]
    return len(steps) > len(set(steps)) == 1 and leftmost(above.cells) > leftmost(row.cells)


@starts_table.evidence(-SIGN)
def header_awaits_body(seam: Seam) -> object:
    """So far there are only a few rows of names, and here are figures under them."""
    above, row = seam.above, seam.row
    named = above.rows <= HEAD and not above.records and above.cells.bit_count() > 2
    return (
        named and not row.is_heading and most(above.cover, row.figures) and most(seam.values | row.cells, above.cells)
    )


@starts_table.evidence(-SIGN)
def header_goes_on(seam: Seam) -> object:
    """Names with no label stand right under a short header for the same columns that has one row of figures."""
    above, row, first = seam.above, seam.row, seam.above.bands[0]
    if seam.gap or seam.captions or above.rows > PREAMBLE_ROWS or above.records > 1 or not row.is_heading:
        return False
    return first.is_heading and leftmost(row.cells) > leftmost(above.cells) and most(first.cover, row.cells)


@starts_table.evidence(-SIGN)
def no_header_of_its_own(seam: Seam) -> object:
    """A table of text has a bold header, and this is a plain row of text under some of its names."""
    above, row, first = seam.above, seam.row, seam.above.bands[0]
    plain = row.is_heading and not most(row.bold | row.shaded, row.cells) and 2 * above.records < above.rows
    under = leftmost(row.cells) == leftmost(first.cells) and not row.cells & ~first.cover
    return plain and under and first.is_heading and first.bold == first.cells and row.cells.bit_count() > 2


@starts_table.evidence(-PROOF)
def too_few_names(seam: Seam) -> object:
    """The row names under half of the columns of the record under it, and the table's own header names most of them."""
    first, row = seam.above.bands[0], seam.row
    if not (row.is_heading and first.is_heading):
        return False
    record = next((band.cells for band in seam.below if not band.is_heading), 0)
    return 2 * (seam.names & record).bit_count() < record.bit_count() and most(first.words, record)


@starts_table.evidence(-SIGN)
def works_on_the_table(seam: Seam) -> object:
    """The row has a label, and its formulas read the table in their own columns, as a balance or a grand total does."""
    above, row, page = seam.above, seam.row, seam.page
    values = row.figures & above.figures
    labelled = values and row.words and not seam.captions
    return labelled and most(page.lists.derived(page.region(row.top, row.top, values), above.top), row.figures)


@starts_table.evidence(-SIGN)
def same_columns(seam: Seam) -> object:
    """The row is one more record: its figures and its words stand where those of the table do."""
    row, above = seam.row, seam.above
    misfits = row.figures & ~above.figures | row.cells & ~above.cells
    under = seam.below[0] if seam.below else row
    return (
        misfits.bit_count() <= row.figures.bit_count() // FEWEST_SERIES
        and not row.words & ~above.labels
        and (row.figures or under.is_caption or not under.is_heading)
        and most(seam.values, above.figures)
        and bool(row.words) == bool(above.labels)
        and row.periods.bit_count() <= max(1, above.bands[-1].periods.bit_count())
    )


@starts_table.evidence(-SIGN)
def list_goes_on(seam: Seam) -> object:
    """Formulas treat cells on both sides as one list."""
    above = seam.above
    last = seam.page.region(above.bottom, seam.row.top, above.cells)
    return seam.page.lists.crosses(Axis.DOWN, last)


@starts_table.evidence(-PROOF)
def totals_the_table(seam: Seam) -> object:
    """The row adds up the columns above it."""
    page, row, above = seam.page, seam.row, seam.above
    return page.lists.totals(page.grid.sheet.name, row.top, row.cells & above.cells, above.top, above.bottom)
