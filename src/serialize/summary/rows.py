"""Cells told row by row, each beside its label: titles, notes, single cells and very small tables."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from ...analysis.structure import Range
from ...domains.type import Type
from ...formula import Region
from ...workbook.sheet import CONSTANT, TEXT
from .budget import Detail, Part, Piece
from .entries import Entry, with_stray_formulas
from .page import Page
from .series import listed

LONGEST_SPELLED = 40
"""A longer range of constants is described, not spelled out."""

TEXT_LENGTH = 80
"""About a sentence."""


@dataclass(slots=True)
class Row:
    """The constants of one row, and the described ranges that start in it."""

    page: Page
    number: int
    cells: list[int] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    @property
    def is_text(self) -> bool:
        return not self.entries and {TEXT}.issuperset(map(self.page.sheet.kinds.item, self.cells))

    @property
    def region(self) -> Region:
        """The hull of its constants."""
        return self.page.place(self.cells[0]).hull(self.page.place(self.cells[-1]))

    def parts(self, indent: str, detail: Detail, limit: int = TEXT_LENGTH) -> list[Part]:
        """The constants are of the given detail, which must be no finer than exceptions if there are entries."""
        parts: list[Part] = [Piece(detail, partial(self._constants, indent, limit))] if self.cells else []
        for at, entry in enumerate(self.entries):
            parts.append(entry.section(" " if self.cells and not at else f"\n{indent}"))
        return parts

    def _constants(self, indent: str, limit: int) -> str:
        return f"\n{indent}{listed(self.page, self.cells, LONGEST_SPELLED, limit)}"


def find_rows(page: Page, ranges: Iterable[Range], area: Region | None = None) -> list[Row]:
    """The ranges, or what they have inside an area, by the row in which they start."""
    rows: dict[int, Row] = {}
    sheet = page.sheet
    formulas = []

    def row(number: int) -> Row:
        return rows.get(number) or rows.setdefault(number, Row(page, number))

    for found in with_stray_formulas(ranges):
        region = found.region.intersection(area) if area else found.region
        if region is None:
            continue
        if found.formula:
            strays = tuple(stray for stray in found.exceptions if region.contains(stray.region))
            formulas.append(Range(region, found.type, found.formula, strays))
        elif region.size > LONGEST_SPELLED and len(page.cells(region)) > LONGEST_SPELLED:
            row(region.top).entries.append(Entry(page, [region], [found.type]))
        else:
            for index in page.indexes(region):
                if sheet.formulas.item(index) == CONSTANT and page.text(index) != "":
                    row(sheet.rows.item(index)).cells.append(index)
    for entry in _side_by_side(page, formulas):
        row(entry.regions[0].top).entries.append(entry)
    for found_row in rows.values():
        found_row.cells.sort()
        found_row.entries.sort(key=lambda entry: entry.regions[0])
    return [rows[number] for number in sorted(rows)]


def _side_by_side(page: Page, formulas: list[Range]) -> Iterable[Entry]:
    """Ranges of one formula that stand next to each other on the same rows are one entry."""
    ordered = sorted(formulas, key=lambda found: (found.region.top, found.region.bottom, found.region.left))
    for _, alike in groupby(ordered, lambda found: (found.formula, found.region.top, found.region.bottom)):
        parts = [Entry.of(page, found) for found in alike]
        regions = [parts[0].regions[0]]
        for part in parts[1:]:
            touches = part.regions[0].left == regions[-1].right + 1
            regions.append(regions.pop().hull(part.regions[0]) if touches else part.regions[0])
        types: list[Type] = list(dict.fromkeys(part.types[0] for part in parts))
        yield Entry(page, regions, types, parts[0].formula, [stray for part in parts for stray in part.exceptions])
