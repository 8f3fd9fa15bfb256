"""One sheet: its tables, and between them, in reading order, the cells that are in none."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from operator import ne

from ...analysis.structure import Range, Table
from ...domains.type import Type
from ...formula import Region
from ..display import CUT, show_sheet
from .budget import Chapter, Detail, Part, Piece, Section
from .cautions import cautions, hidden_lines
from .entries import Entry
from .flow import Flow
from .headings import Headings
from .page import Page
from .rows import Row, find_rows
from .tables import TableText

TITLE_ROWS = 4
"""Rows of text above a table that are given as its title, subtitle and unit."""

LATER_TITLE_ROWS = 2
"""Between two tables, the rows of text further up are the notes of the first."""

TITLE_LENGTH = 160

NOTE_ROWS = 1
"""Rows of text below a table that are given. The rest are footnotes, which are counted, and can be read."""

NOTE_LENGTH = 60

PROSE_ROWS = 12
"""Rows of text that are given where no table is near, as on a cover sheet."""


class SheetText:
    def __init__(self, page: Page, flow: Flow) -> None:
        self._page = page
        self._flow = flow
        self._structure = page.model.structure[page.sheet.name]
        self._headings = Headings(page)

    def chapter(self) -> Chapter:
        parts = self._opening("")
        tables = self._structure.tables
        loose = sorted(self._structure.loose, key=lambda found: -found.region.top)
        for at, table in enumerate([*tables, None]):
            before = []
            while loose and (table is None or loose[-1].region.top < table.region.top):
                before.append(loose.pop())
            if before:
                parts.append(Section(Detail.TABLES, partial(self._between, before, at > 0, table is not None)))
            if table:
                parts += TableText(self._page, table, self._headings).parts(first=not at)
        return parts

    def tables_in(self, region: Region) -> Chapter:
        parts = self._opening("")
        for table in self._structure.tables_in(region):
            titles = list(dict.fromkeys(found for title in table.titles for found in self._structure.ranges_in(title)))
            parts.append(Section(Detail.TABLES, partial(self._between, titles, False, True)))
            parts += TableText(self._page, table, self._headings).parts()
        return parts

    def like(self, original: SheetText) -> Chapter:
        """Only the single cells in which it differs from an earlier sheet."""

        def differences() -> list[Part]:
            own, other = self._page, original._page
            differing = [
                r for r in self._structure.loose if not r.formula and _held(own, r.region) != _held(other, r.region)
            ]
            return self._between(differing, False, True)

        said = f" like {show_sheet(original._page.sheet.name)}: same tables, headers, labels and formulas"
        return [*self._opening(said), Section(Detail.TABLES, differences)]

    @cached_property
    def outline(self) -> Hashable:
        """Equal for sheets that may be alike."""
        return tuple([table.region[1:] for table in self._structure.tables])

    def is_like(self, other: SheetText) -> bool:
        """Whether the two differ in the values of their tables and of their single cells, and in nothing else."""
        tables, own, others = self._structure.tables, self._structure.ranges, other._structure.ranges
        if not tables or len(own) != len(others) or any(map(ne, map(_shape, own), map(_shape, others))):
            return False
        return all(_held(self._page, area) == _held(other._page, area) for table in tables for area in _naming(table))

    def _opening(self, more: str) -> list[Part]:
        sheet = self._page.sheet
        words = f"\nsheet {show_sheet(sheet.name)}{' hidden' * sheet.hidden}{more if len(sheet) else ' empty'}"
        return [
            Piece(Detail.SHEETS, lambda: words),
            Piece(Detail.TABLES, partial(cautions, self._page)),
            Piece(Detail.TABLES, partial(self._flow.sources, sheet.name)),
            Piece(Detail.NOTES, partial(hidden_lines, self._page)),
        ]

    def _between(self, ranges: Sequence[Range], after_table: bool, before_table: bool) -> list[Part]:
        """Loose cells. Of the rows that are only text, the titles and the first notes are given."""
        lists = [found for found in ranges if self._is_looked_up(found)]
        entries = [Entry.of(self._page, found) for found in lists]
        rows = find_rows(self._page, [found for found in ranges if found not in lists] if lists else ranges)
        texts = [row.number for row in rows if row.is_text and len(row.cells) <= 2]  # some are in two languages
        if not before_table:
            titles, notes = texts[: 0 if after_table else PROSE_ROWS], texts[:NOTE_ROWS]
        elif after_table:
            titles, notes = texts[-LATER_TITLE_ROWS:], texts[:NOTE_ROWS]
        else:
            titles, notes = texts[: TITLE_ROWS - 1] + texts[-1:], []
        left_out = set(texts) - {*titles, *notes}
        if len(rows) > 2 * len(texts) or len(left_out) == 1:  # headings among figures, not prose
            left_out = set()
        return [*self._rows(rows, titles, left_out, set(texts)), *(entry.section("\n") for entry in entries)]

    def _is_looked_up(self, found: Range) -> bool:
        """A column of texts that a formula reads as one range is data, however like notes it looks."""
        is_list = found.type is Type.TEXT and not found.formula and found.region.height > NOTE_ROWS
        return is_list and found.region.width == 1 and self._flow.reads_as_list(found.region)

    def _rows(self, rows: list[Row], titles: list[int], left_out: set[int], texts: set[int]) -> Iterator[Part]:
        for row in rows:
            if row.number in titles:
                yield from row.parts("", Detail.TABLES if row.number == titles[0] else Detail.HEADERS, TITLE_LENGTH)
            elif row.number not in texts:
                yield from row.parts("", Detail.EXCEPTIONS if row.entries else Detail.LABELS)
            elif row.number not in left_out:
                yield from row.parts("", Detail.NOTES, NOTE_LENGTH)
        if skipped := [row.region for row in rows if row.number in left_out]:
            yield Piece(Detail.NOTES, lambda: f"\n{CUT}{len(skipped)} more texts in {skipped[0].hull(skipped[-1]).a1}")


def _naming(table: Table) -> list[Region]:
    return [area for area in (table.header, table.row_labels) if area]


def _shape(found: Range) -> object:
    region, kind, formula, exceptions, _ = found
    strays = [(s.region[1:], s.type, s.formula) for s in exceptions if formula or (s.type and not s.placeholder)]
    return region[1:], kind, formula, strays


def _held(page: Page, area: Region) -> list[object]:
    sheet = page.sheet
    return [(sheet.keys.item(index), sheet.value(index)) for index in page.indexes(area)]
