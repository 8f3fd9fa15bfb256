"""Is this rectangle of cells a table at all?"""

from __future__ import annotations

from dataclasses import dataclass

from ..shapes import Table
from ..tables.bands import most
from ..tables.patch import Page, Patch
from .question import HINT, SIGN, Question

FEWEST_PAIRS = 3
"""Fewer rows of a label and a value than this are just labelled cells."""

PREAMBLE_SHARE = 0.1
"""Two columns of text that hold less than this share of a sheet describe the rest of it."""


@dataclass(slots=True)
class Candidate:
    page: Page
    patch: Patch
    table: Table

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


@is_table.evidence(-SIGN)
def preamble(candidate: Candidate) -> object:
    """Two columns with hardly a figure and no marked header, on a sheet that is mostly something else."""
    patch, first = candidate.patch, candidate.patch.bands[0]
    plain = not most(first.bold | first.shaded, first.cells)
    return (
        patch.cells.bit_count() == 2 and 2 * patch.records < patch.rows and plain and candidate.share < PREAMBLE_SHARE
    )
