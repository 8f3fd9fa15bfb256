"""Is this rectangle of cells a table at all?"""

from __future__ import annotations

from dataclasses import dataclass

from ....formula import Region
from ..shapes import Table
from ..tables.bands import most
from ..tables.patch import Page, Patch
from .question import HINT, PROOF, SIGN, Question

FEWEST_PAIRS = 3
"""Fewer rows of a label and a value than this are just labelled cells."""

PREAMBLE_SHARE = 0.1
"""Two columns of text that hold less than this share of a sheet describe the rest of it."""

SMALLEST_SECOND = 20
"""Next to a table that fills its sheet, fewer cells than this are a calculation on the side."""


@dataclass(slots=True)
class Candidate:
    page: Page
    patch: Patch
    table: Table
    main: Region
    """The largest candidate of the sheet."""

    @property
    def share(self) -> float:
        """Its size against the number of cells on its sheet."""
        return self.table.region.size / len(self.page.grid.sheet)


is_table: Question[Candidate] = Question()


@is_table.evidence(SIGN)
def has_header(candidate: Candidate) -> object:
    return candidate.table.header


@is_table.evidence(HINT)
def labelled_rows(candidate: Candidate) -> object:
    return candidate.table.row_labels and candidate.patch.rows >= FEWEST_PAIRS


@is_table.evidence(HINT)
def fills_the_sheet(candidate: Candidate) -> object:
    return candidate.share > 0.5 and candidate.patch.rows >= FEWEST_PAIRS


@is_table.evidence(-PROOF)
def preamble(candidate: Candidate) -> object:
    """Two columns with hardly a figure and no marked header, above a larger table or tiny on their sheet."""
    patch, first = candidate.patch, candidate.patch.bands[0]
    last = patch.bands[-1]
    plain = not most(first.bold & ~last.bold | first.shaded & ~last.shaded, first.cells)
    minor = patch.bottom < candidate.main.top or candidate.share < PREAMBLE_SHARE
    return patch.cells.bit_count() == 2 and 2 * patch.records < patch.rows and plain and minor


@is_table.evidence(-PROOF)
def scratch_work(candidate: Candidate) -> object:
    """It is tiny or has no header, and comes after a table that is most of the sheet. Inputs would come before."""
    table, main = candidate.table, candidate.main
    slight = table.header is None or table.region.size < SMALLEST_SECOND
    dwarfed = 10 * table.region.size < main.size > len(candidate.page.grid.sheet) / 2
    return slight and dwarfed and table.region.top > main.top + 1


@is_table.evidence(-SIGN)
def fields_of_a_form(candidate: Candidate) -> object:
    """Its labels end in colons and its values are of all kinds: it describes the sheet's other tables."""
    patch, page = candidate.patch, candidate.page
    if candidate.share > 0.5:
        return False
    ends = (patch.bands[0], patch.bands[len(patch.bands) // 2], patch.bands[-1])
    return page.text(ends[0]).endswith((":", "：")) and sum(page.text(band).endswith((":", "：")) for band in ends) > 1


@is_table.evidence(-SIGN)
def scattered(candidate: Candidate) -> object:
    """Its two or three rows have hardly a column in common."""
    patch = candidate.patch
    if patch.rows > FEWEST_PAIRS or candidate.share > 0.5:
        return False
    return (patch.bands[0].cover & patch.bands[-1].cells).bit_count() < 2 and patch.records < 2


@is_table.evidence(-SIGN)
def scrap(candidate: Candidate) -> object:
    """Beside a much larger table, it is a few labelled values, or two rows with no figure."""
    table, patch = candidate.table, candidate.patch
    width = patch.cells.bit_count()
    pairs = (table.header is None and width * patch.rows < SMALLEST_SECOND) or width == patch.rows == 2
    return (pairs or (patch.rows == 2 and not patch.records)) and 3 * table.region.size < candidate.main.size


@is_table.evidence(-SIGN)
def outline(candidate: Candidate) -> object:
    """It has no header, and most of its rows are one piece of text: numbered paragraphs."""
    patch = candidate.patch
    return not candidate.table.header and 3 * sum(b.height for b in patch.bands if b.is_caption) > 2 * patch.rows
