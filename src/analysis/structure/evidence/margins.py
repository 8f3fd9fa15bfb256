"""Is the first row a title, and is the last row a note? If so they are outside the table."""

from __future__ import annotations

import re
from itertools import takewhile

from msgspec import Struct

from ..tables.bands import Band, leftmost, most, rightmost
from ..tables.patch import HEAD, Page, Patch
from .question import HINT, PROOF, SIGN, Question

SENTENCE = 60
"""Text longer than this is prose. Headers and labels are nearly always shorter."""

_BRACKETED = re.compile(r"[(\[（].*[)\]）]", re.DOTALL)
_PIVOT = re.compile(r"(Sum|Count|Average|Min|Max) of .{1,30}$|Data$")
_FOOTNOTE = re.compile(r"[(\[（]?[\w*†‡]{1,2}[)\]）]|[*†‡#!※]|\w+ ?[:：]")


class Margin(Struct):
    page: Page
    row: Band
    inner: Band
    """Its neighbour on the side of the table."""
    gap: int
    """The empty rows between the two."""
    core: Patch
    """The rows that are surely the table's."""

    @property
    def at_left(self) -> bool:
        """Whether it begins left of every value."""
        core = self.core
        first = leftmost(core.cells)
        return leftmost(self.row.cells) < max(first + 1, leftmost(core.figures))


is_title: Question[Margin] = Question()
is_note: Question[Margin] = Question()


@is_title.evidence(HINT)
@is_note.evidence(SIGN)
def lone_text(margin: Margin) -> object:
    return margin.row.is_caption


@is_title.evidence(SIGN)
def lone_cell_at_left(margin: Margin) -> object:
    return margin.row.cells.bit_count() == 1 and margin.at_left


@is_title.evidence(SIGN)
def set_apart(margin: Margin) -> object:
    """A cell or two, with a gap between them and a wider table."""
    count = margin.row.cells.bit_count()
    return margin.gap and count <= 2 and 2 * margin.row.cover.bit_count() <= margin.core.cells.bit_count()


@is_title.evidence(SIGN)
def unit_in_brackets(margin: Margin) -> object:
    row = margin.row
    short = row.cells.bit_count() <= 2 and not row.figures
    return short and _BRACKETED.fullmatch(margin.page.grid.text(row.top, rightmost(row.cells)))


@is_title.evidence(SIGN)
def prose(margin: Margin) -> object:
    """One of its one or two cells is a sentence, and is no header over some of the columns."""
    row, core, text = margin.row, margin.core, margin.page.grid.text
    if not row.cells.bit_count() <= 2 < core.cells.bit_count():
        return False
    if not margin.at_left and not margin.gap and margin.inner.cells.bit_count() > 2:
        return False
    sentence = len(margin.page.text(row)) > SENTENCE
    return sentence or ((margin.gap or margin.inner.is_caption) and len(text(row.top, rightmost(row.cells))) > SENTENCE)


@is_title.evidence(SIGN)
def key_and_value(margin: Margin) -> object:
    """It reads `Source: ...`, as the lines do that say what a table is."""
    row = margin.row
    return row.cells.bit_count() <= 2 and margin.page.text(row).endswith((":", "："))


@is_title.evidence(SIGN)
def split_banner(margin: Margin) -> object:
    """Two cells at the two ends, with nothing between them: a title in two languages, or a title and a unit."""
    row, core = margin.row, margin.core
    ends = row.cover & 1 << leftmost(core.cells) and row.cover >> rightmost(core.cover)
    return row.cells.bit_count() == 2 and ends and (core.cells & ~row.cover).bit_count() > 1


@is_title.evidence(SIGN)
def outside_the_frame(margin: Margin) -> object:
    """A sparse row with no border or fill stands on a row that has a top border, and is not a few names of columns."""
    row, inner, style = margin.row, margin.inner, margin.page.grid.style
    names = row.bold == row.cells == row.cover and not row.is_caption and not margin.gap
    only_header = row.words & row.words >> 1 and not inner.words and not inner.is_heading
    if names or only_header or row.shaded or most(row.cells, margin.core.cells):
        return False
    framed = any(style(row.top, column).borders - {"bottom"} for column in (leftmost(row.cells), rightmost(row.cells)))
    return not framed and "top" in style(inner.top, rightmost(inner.cells)).borders


@is_title.evidence(SIGN)
def banner_over_header(margin: Margin) -> object:
    """A long text at the left and little else stand on a header that names every column, the first too."""
    row, inner, core = margin.row, margin.inner, margin.core
    first = 1 << leftmost(core.cells)
    complete = inner.is_heading and inner.words & first and not core.figures & ~inner.cells
    sparse = row.words & first and not row.cells & first << 1 and 3 * row.cover.bit_count() <= inner.cells.bit_count()
    return complete and sparse and len(margin.page.text(row)) > SENTENCE / 3


@is_title.evidence(SIGN)
def before_the_header(margin: Margin) -> object:
    """A few cells begin at the left, and only after a gap or more titles come names for twice as many columns."""
    row, core = margin.row, margin.core
    if row.is_caption or not core.records or 2 * row.cells.bit_count() > core.cells.bit_count() or not margin.at_left:
        return False
    titled = margin.inner.is_caption and " " in margin.page.text(margin.inner)  # one word may be part of a name
    parted, bottom, named = bool(margin.gap or titled), row.bottom, 0
    for band in takewhile(lambda band: band.is_heading, (band for band in core.bands[:HEAD] if band.top > row.top)):
        parted, bottom = parted or band.top > bottom + 2, band.bottom
        named |= band.cells if parted else 0
    return named.bit_count() >= 2 * row.cells.bit_count()


@is_title.evidence(SIGN)
def hidden_figures(margin: Margin) -> object:
    """It is hidden and names nothing: it numbers the columns for some formula."""
    return not margin.row.words and margin.inner.is_heading and margin.row.top in margin.page.grid.sheet.hidden_rows


@is_title.evidence(-SIGN)
def inside_the_frame(margin: Margin) -> object:
    """It stands right on the header, over the values, and the frame passes above it."""
    row = margin.row
    if margin.gap or margin.at_left or not margin.inner.is_heading:
        return False
    return "top" in margin.page.grid.style(row.top, leftmost(row.cells)).borders


@is_title.evidence(-HINT)
def amid_the_names(margin: Margin) -> object:
    """A short text stands right on the header, over neither its first values nor its last: no title stands there."""
    row, inner, figures = margin.row, margin.inner, margin.core.figures
    if margin.gap or not row.is_caption or inner.is_caption or not inner.is_heading or not figures:
        return False
    return leftmost(figures) < leftmost(row.cells) < rightmost(figures) and len(margin.page.text(row)) < SENTENCE / 2


@is_title.evidence(-PROOF)
def pivot_corner(margin: Margin) -> object:
    """It reads `Sum of Amount` and stands right on a header, as Excel writes it into a pivot table."""
    return not margin.gap and margin.inner.is_heading and _PIVOT.match(margin.page.text(margin.row))


@is_title.evidence(-HINT)
def heads_one_column(margin: Margin) -> object:
    """A short text stands right on the first value column, and is no mere unit above its name."""
    row = margin.row
    return (
        not margin.gap
        and not margin.inner.is_caption
        and (margin.core.figures.bit_count() > 1 or not margin.inner.is_heading)
        and row.is_caption
        and leftmost(row.cells) == leftmost(margin.core.figures)
        and not margin.at_left
        and len(margin.page.text(row)) < SENTENCE / 2
    )


@is_title.evidence(-SIGN)
def spans_columns(margin: Margin) -> object:
    """It is merged over some of the value columns, as the upper row of a header is."""
    row = margin.row
    spans = row.cover != row.cells and not margin.at_left and not margin.gap
    return spans and len(margin.page.text(row)) <= SENTENCE


@is_title.evidence(-PROOF)
def merged_into_header(margin: Margin) -> object:
    merge = margin.page.grid.merges.get((margin.row.top, leftmost(margin.row.cells)))
    return merge and merge.bottom >= margin.inner.top and not margin.inner.is_caption


@is_title.evidence(-HINT)
def first_line_of_a_name(margin: Margin) -> object:
    """A bold word or two stand right on a name of the header, in the same letters."""
    row, inner, style = margin.row, margin.inner, margin.page.grid.style
    if margin.gap or margin.at_left or not row.is_caption or inner.is_caption or not row.bold & inner.bold:
        return False
    own, under = style(row.top, leftmost(row.cells)), style(inner.top, leftmost(row.cells))
    alike = (own.font_size, own.alignment, own.fill) == (under.font_size, under.alignment, under.fill)
    return alike and len(margin.page.text(row)) < SENTENCE / 3


@is_note.evidence(SIGN)
def words_under_figures(margin: Margin) -> object:
    """A table of figures ends in a row that has none, and few cells."""
    row, core = margin.row, margin.core
    few = 2 * row.cells.bit_count() <= core.cells.bit_count()
    return not row.figures and 2 * core.records > core.rows and few and (margin.gap or row.cells != margin.inner.words)


@is_note.evidence(SIGN)
def footnote_mark(margin: Margin) -> object:
    """A mark such as `(1)`, `*` or `Source:`, and then only text."""
    row = margin.row
    short = row.cells.bit_count() <= 2 and row.words >> rightmost(row.cells)
    return short and margin.core.figures and _FOOTNOTE.match(margin.page.grid.text(row.top, leftmost(row.cells)))


@is_note.evidence(-SIGN)
def last_entry(margin: Margin) -> object:
    """In a table of text, a short entry follows the others directly."""
    return not margin.gap and not margin.core.records and len(margin.page.text(margin.row)) <= SENTENCE


@is_note.evidence(-PROOF)
def one_more_label(margin: Margin) -> object:
    """A short name follows the row labels directly, in their style: a record with no values yet."""
    row, inner, style = margin.row, margin.inner, margin.page.grid.style
    if margin.gap or not row.is_caption or not row.cells & margin.core.labels & inner.words or row.cover != row.cells:
        return False
    text, column = margin.page.text(row), leftmost(row.cells)
    plain = len(text) < SENTENCE / 3 and not _FOOTNOTE.match(text) and text[:1].isalpha() and not text.endswith(".")
    return plain and style(row.top, column) == style(inner.bottom, column)


@is_note.evidence(-PROOF)
def row_of_a_form(margin: Margin) -> object:
    """A short label follows the others, and the frame closes below it: a row that is still to be filled in."""
    row, inner, style = margin.row, margin.inner, margin.page.grid.style
    column = leftmost(row.cells)
    if margin.gap or row.cover != row.cells or not inner.words >> column & 1:
        return False
    text = margin.page.text(row)
    return "bottom" in style(row.bottom, column).borders and len(text) < SENTENCE / 2 and not _FOOTNOTE.match(text)
