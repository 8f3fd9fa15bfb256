"""Do these empty columns part two tables, or are they a spacer within one?"""

from __future__ import annotations

from msgspec import Struct

from ..shapes import Axis
from ..tables.bands import leftmost, rightmost
from ..tables.patch import HEAD, Page, Patch
from .question import HINT, PROOF, SIGN, Question

WIDE_GUTTER = 2
"""A spacer is one column. More are usually the room between two things."""

SCREEN_WIDTH = 12
"""No table has this many empty columns in it."""


class Side:
    """The stripes of columns from the start of a table up to a gutter. Each count is that of the fullest."""

    def __init__(self, patch: Patch) -> None:
        self.cells = self.rows = self.records = 0
        self.top, self.bottom = patch.top, patch.bottom
        self.tops: set[int] = set()
        """The first row of each band."""
        self.widen(patch)

    def widen(self, patch: Patch) -> None:
        self.cells |= patch.cells
        self.rows, self.records = max(self.rows, patch.rows), max(self.records, patch.records)
        self.top, self.bottom = min(self.top, patch.top), max(self.bottom, patch.bottom)
        self.tops.update([band.top for band in patch.bands])


class Gutter(Struct):
    page: Page
    left: Side
    right: Patch
    """The columns from the gutter up to the next one."""
    width: int


parts_tables: Question[Gutter] = Question()


@parts_tables.evidence(SIGN)
def own_labels(gutter: Gutter) -> object:
    """The right side begins with a column that names its rows, and the left side has as many values of its own."""
    right = gutter.right
    first = 1 << leftmost(right.cells)
    named = sum([band.height for band in right.bands if (band.words | band.periods) & first and band.figures & ~first])
    return 2 * named > right.records and gutter.left.records


@parts_tables.evidence(PROOF)
def same_first_header(gutter: Gutter) -> object:
    """The fullest heading of the right side starts with the name that the left side starts with."""
    left, right, text = gutter.left, gutter.right, gutter.page.grid.text
    if right.words.bit_count() < 2:
        return False
    head = max(right.bands[:HEAD], key=lambda band: 0 if band.figures else band.words.bit_count())
    name = head.words.bit_count() > 1 and not head.figures and text(head.top, leftmost(right.cells))
    return name and name == text(head.top, leftmost(left.cells))


@parts_tables.evidence(SIGN)
def other_rows(gutter: Gutter) -> object:
    """Many rows of the right side have nothing to their left."""
    tops = gutter.left.tops
    alone = sum([band.height for band in gutter.right.bands if band.top not in tops and not band.is_caption])
    return 3 * alone > gutter.right.rows


@parts_tables.evidence(SIGN)
def much_shorter(gutter: Gutter) -> object:
    """The right side fills few of the rows."""
    left, right = gutter.left, gutter.right
    late = right.top > left.top + HEAD and 4 * right.rows < left.rows
    short = late or 2 * (right.bottom - right.top + 1) < left.bottom - left.top + 1
    return short and 2 * (right.records or right.rows) < (left.records or left.rows)


@parts_tables.evidence(SIGN)
def far_aside(gutter: Gutter) -> object:
    return gutter.width >= SCREEN_WIDTH


@parts_tables.evidence(HINT)
def wide_before_text(gutter: Gutter) -> object:
    """The gutter is wide, with several columns on its left, and on its right text in several columns or other rows."""
    left, right = gutter.left, gutter.right
    legend = right.words and left.records > 1 and right.bottom != left.bottom
    several = left.cells.bit_count() > 1 and (right.words.bit_count() > 1 or legend)
    return gutter.width >= WIDE_GUTTER and several and 2 * right.records < right.rows


@parts_tables.evidence(-SIGN)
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


@parts_tables.evidence(-SIGN)
def labels_only(gutter: Gutter) -> object:
    """The left side has the names of most records, and the right side has only their figures."""
    left, right = gutter.left, gutter.right
    named = sum([band.height for band in right.bands if band.figures and band.top in left.tops])
    return not left.records and not right.labels and 2 * named > right.records and 2 * right.rows > left.rows


@parts_tables.evidence(-SIGN)
def header_goes_on(gutter: Gutter) -> object:
    """Past a spacer, the header has more names in the same marked style, over one column or over nothing yet."""
    left, right, style = gutter.left, gutter.right, gutter.page.grid.style
    if gutter.width > 1 or (right.cells.bit_count() > 1 and (right.records or right.rows > 2)):
        return False
    head = next((band for band in right.bands[:HEAD] if band.top in left.tops and band.is_heading), None)
    if head is None or not head.bold | head.shaded or head.top > left.top + HEAD:
        return False
    own, other = style(head.top, leftmost(head.cells)), style(head.top, rightmost(left.cells))
    return (own.bold, own.fill, own.font_size) == (other.bold, other.fill, other.font_size)


@parts_tables.evidence(-2 * PROOF)
def hidden(gutter: Gutter) -> object:
    """The gutter is hidden, and so is the start of the right side: the author wants the two seen as one."""
    first, hidden = leftmost(gutter.right.cells), gutter.page.grid.sheet.hidden_columns
    return all(column in hidden for column in range(first - gutter.width, first + 1))


@parts_tables.evidence(HINT)
def wide_between_tables(gutter: Gutter) -> object:
    """The gutter is wider than any spacer, and has several columns on each side."""
    several = gutter.left.records and gutter.left.cells.bit_count() > 2 < gutter.right.cells.bit_count()
    return gutter.width >= 2 * WIDE_GUTTER and several
