"""Does this row belong to the header, given that all the rows above it do?"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, pairwise

from msgspec import Struct

from ..shapes import Axis
from ..tables.bands import Band, leftmost, most, stripes
from ..tables.patch import Page, Patch
from .question import HINT, PROOF, SIGN, Question

SHORTEST_COUNT = 3
"""Fewer numbers than this rise evenly by chance."""


class Heading(Struct):
    page: Page
    row: Band
    above: Band | None
    """The last row of the header so far."""
    below: Sequence[Band]
    """The next few rows."""
    body: Patch
    """Rows from further down, which show what the columns hold."""

    @property
    def values(self) -> int:
        """The row's cells, apart from any in the first column."""
        return self.row.cells & ~(1 << leftmost(self.body.cells | self.row.cells))


is_header: Question[Heading] = Question()


@is_header.evidence(SIGN)
def names_figures(heading: Heading) -> object:
    """It has words or periods where the columns have figures."""
    row = heading.row
    over = row.cover & heading.body.figures
    return over and heading.values and most(row.words | row.periods | row.cover & ~row.cells, over)


@is_header.evidence(SIGN)
def first_row_of_words(heading: Heading) -> object:
    """The first row has no figures, and is mostly words, or periods where the columns hold none."""
    row = heading.row
    names = row.words | row.periods & ~heading.body.periods
    return heading.above is None and not row.figures and most(names, row.cells)


@is_header.evidence(SIGN)
def stands_out(heading: Heading) -> object:
    """The first row is bold or shaded, and the body is not."""
    row, last = heading.row, heading.body.bands[len(heading.body.bands) // 2]
    marked = (row.bold == row.cells and not last.bold & row.cells) or (row.shaded == row.cells and not last.shaded)
    return heading.above is None and marked


@is_header.evidence(SIGN)
def under_merged_header(heading: Heading) -> object:
    """A cell of the row above is merged down into it, or it names the parts of one that is merged across."""
    above, row = heading.above, heading.row
    if above is None:
        return False
    merge = heading.page.grid.merges.get((above.top, leftmost(above.cells)))
    return (merge and merge.bottom >= row.top) or (not row.figures and row.words & above.cover & ~above.cells)


@is_header.evidence(PROOF)
def counts_columns(heading: Heading) -> object:
    """It numbers the columns 1, 2, 3 or (7), (8), (9), and lacks the label that the rows below have."""
    row, grid = heading.row, heading.page.grid
    if row.figures.bit_count() < SHORTEST_COUNT or row.words or not heading.body.labels:
        return False
    columns = (column for left, right in stripes(row.figures) for column in range(left, right + 1))
    texts = [grid.text(row.top, column).strip("()-") for column in islice(columns, 2 * SHORTEST_COUNT)]
    return all(map(str.isdecimal, texts)) and all(int(b) == int(a) + 1 for a, b in pairwise(texts))


@is_header.evidence(SIGN)
def empty_corner(heading: Heading) -> object:
    """The first row has no label though the rows below have, and it stands over most of their figures."""
    row, body = heading.row, heading.body
    corner = 1 << leftmost(body.cells)
    labelled = all(band.cells & corner for band in heading.below[:2]) and body.labels & corner
    return heading.above is None and labelled and not row.cover & body.labels and most(row.cover, body.figures)


@is_header.evidence(SIGN)
def groups_the_names(heading: Heading) -> object:
    """The first row has no label, and the row right under it names the figures."""
    row, body = heading.row, heading.body
    if heading.above or not heading.below or row.cells & 1 << leftmost(body.cells):
        return False
    under = heading.below[0]
    return under.top == row.top + 1 and under.is_heading and most(under.words, body.figures)


@is_header.evidence(PROOF)
def attribute_of_series(heading: Heading) -> object:
    """The rows are dates, but this one has a name, and more names of the columns come below it."""
    row, last = heading.row, heading.body.bands[-1]
    corner = 1 << leftmost(row.cells)
    dated = heading.above and heading.values and row.words & corner and last.periods & corner
    return dated and any(band.words == band.cells == row.cells for band in heading.below)


@is_header.evidence(HINT)
def ends_frozen_pane(heading: Heading) -> object:
    return heading.row.top == heading.page.grid.sheet.frozen[0] and heading.row.is_heading and heading.values


@is_header.evidence(-PROOF)
def is_read_as_data(heading: Heading) -> object:
    """Formulas treat its figures and those below as one list."""
    row, page = heading.row, heading.page
    return (
        not row.is_heading
        and row.figures
        and page.lists.crosses(Axis.DOWN, page.region(row.top, row.top + 1, row.figures))
    )


@is_header.evidence(-SIGN)
def like_the_body(heading: Heading) -> object:
    """It has figures, and words in just the columns where the rows below have them.

    Words over most of the figures are names all the same, unless the row has a label and a header above it.
    """
    row, bands = heading.row, heading.body.bands
    alike = row.figures and row.words and row.words == bands[0].words
    labelled = heading.above and row.words & 1 << leftmost(heading.body.cells)
    return alike and (labelled or not most(row.words, row.cells & bands[-1].figures))
