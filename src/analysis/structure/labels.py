"""A name in the user's words for any cell or range, from the headers of its row and column."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_

import numpy as np

from ...domains.type import Type, format_codes
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.dates import moment_of
from ...workbook.sheet import ROW_BITS, UNCALCULATED
from .cell_types import TYPE_CODES
from .grid import POSITION
from .roles import FIGURE, PERIOD, PLACEHOLDER, WORD
from .shapes import ACROSS, DOWN, Axis, Table
from .structure import SheetStructure
from .tables.bands import span

LONGEST_PART = 60
"""Each header in a label is cut to this many characters, so that a message stays one line."""

MOST_PARTS = 3
"""Of a taller header or more columns of labels, a label keeps this many."""

LONG_LIST = 40
"""With more rows than fill a screen, people find a record by its number and not by its fields."""

FARTHEST_LABEL = 4
"""How many empty cells may lie between a value outside any table and the text that names it."""

_DATE = TYPE_CODES.index(Type.DATE)
_LAST_DAY = 2_957_000  # in either date system, a little before the year 9999 ends


class Labels:
    def __init__(self, structure: Mapping[str, SheetStructure]) -> None:
        self._sheets = {name: _SheetLabels(found) for name, found in structure.items()}

    def of(self, region: Region) -> str | None:
        """Such as "Revenue, 2025" for a cell, or "Net" for a column. None where nothing names it."""
        return self._sheets[region.sheet].of(region) or None

    def column(self, region: Region) -> str | None:
        """What the header of its table calls the region's columns, such as "2025 Q1"."""
        sheet = self._sheets[region.sheet]
        table = sheet.table_at(region)
        return (table and sheet.column(table, region.left, region.right)) or None

    def row(self, region: Region) -> str | None:
        """What the row labels of its table call the region's first row."""
        sheet = self._sheets[region.sheet]
        table = sheet.table_at(region)
        return (table and sheet.row(table, region.top, region.left)) or None


class _SheetLabels:
    def __init__(self, found: SheetStructure) -> None:
        self.found, self._grid = found, found.grid
        self._columns: dict[tuple[Region, int, int], str] = {}
        self._recent: Table | None = None
        self._texts: dict[tuple[int, int, bool], str] = {}
        self._rows: dict[tuple[int, int, int], str] = {}

    def table_at(self, region: Region) -> Table | None:
        """Labels are asked for table by table, so the last one found is tried first."""
        if self._recent:
            _, top, left, bottom, right = self._recent.region
            if top <= region.top <= bottom and left <= region.left <= right:
                return self._recent
        self._recent = self.found.table_at(region)
        return self._recent

    def of(self, region: Region) -> str:
        table = self.table_at(region)
        if table is None:
            met = self.found.tables_in(region)
            if len(met) != 1:
                return "" if met else self._beside(region) or self._above(region)
            table = met[0]
        sheet, top, left, bottom, right = table.region
        top = max(region.top, table.header.bottom + 1 if table.header else top)
        left, bottom, right = max(left, region.left), min(bottom, region.bottom), min(right, region.right)
        if top > bottom:
            return self.column(table, region.left, region.right)
        column = self.column(table, left, right)
        row = self.row(table, top, left) if top == bottom and not (column and self._is_record(table, top)) else ""
        if row or column:
            return f"{row}, {column}" if row and column and row != column else row or column
        part = Region(sheet, top, left, bottom, right)
        return self._beside(part) or (self._caption(table) if part.size > 1 else "")

    def column(self, table: Table, left: int, right: int) -> str:
        """The header cells that stand over all of these columns, from the top down."""
        header = table.header
        if header is None:
            return ""
        key = header, left, right
        if key not in self._columns:
            parts = [self._heading(table, row, left, right) for row in range(header.top, header.bottom + 1)]
            self._columns[key] = _joined(parts, " ")
        return self._columns[key]

    def row(self, table: Table, row: int, column: int) -> str:
        """The row's labels left of a column. An outer label that is written once holds for the rows below it."""
        labels = table.row_labels
        if labels is None or row < labels.top:
            return ""
        key = row, labels.left, min(labels.right, column - 1, labels.left + 2 * MOST_PARTS)
        if key not in self._rows:
            self._rows[key] = self._row(labels, row, key[2])
        return self._rows[key]

    def _is_record(self, table: Table, row: int) -> bool:
        """Whether a row is one of a long plain list, and begins with several fields rather than with a name."""
        labels = table.row_labels
        if labels is None or labels.height <= LONG_LIST or labels.width == 1 or table.axis is ACROSS or table.series:
            return False
        if table.sections or len(table.totals) > 1 or any(total.top == row for total in table.totals):
            return False
        fields = range(labels.left, min(labels.right, labels.left + 2 * MOST_PARTS) + 1)
        return sum(self._grid.sheet.find(row, column) is not None for column in fields) > 1

    def _row(self, labels: Region, row: int, last: int) -> str:
        parts: list[str] = []
        for at in range(last, labels.left - 1, -1):
            text = self._shown(row, at)
            if not text and self._grid.merges:
                text = self._shown(*self._merge(row, at)[1:3])
            if not text and any(parts) and at < labels.right:
                text = self._shown(self._previous(DOWN, at, row, labels.top), at, words=True)
            parts.append(text)
        return _joined(parts[::-1], " ")

    def _heading(self, table: Table, row: int, left: int, right: int) -> str:
        merge = self._merge(row, left)
        if merge.right < right:
            return ""
        if table.header and table.header.top == table.header.bottom:
            return self._shown(merge.top, merge.left)
        index = self._grid.sheet.find(merge.top, merge.left)
        if table.header and row < table.header.bottom:
            if index is None and self._opens_group(table, row, left):
                first = table.row_labels.right + 1 if table.row_labels else table.region.left
                start = self._previous(ACROSS, row, left, first)
                return self._shown(row, start) if self._merge(row, start).width == 1 else ""
        elif index is not None and self._grid.roles[index] == FIGURE:
            return ""  # the number of the column
        return self._shown(merge.top, merge.left)

    def _opens_group(self, table: Table, row: int, column: int) -> bool:
        """Whether an unmerged header holds for the columns after it: so it does where the names below repeat."""
        below = self._shown(row + 1, column)
        others = range(max(table.region.left, column - 3 * FARTHEST_LABEL), column + 3 * FARTHEST_LABEL + 1)
        return bool(below) and any(other != column and self._shown(row + 1, other) == below for other in others)

    def _beside(self, region: Region) -> str:
        """The text left of one row of values, past any other values."""
        if region.height > 1:
            return ""
        column = region.left
        for _ in range(3 * FARTHEST_LABEL):
            column = self._previous(ACROSS, region.top, column, column - FARTHEST_LABEL - 1)
            if not column:
                break
            if text := self._shown(region.top, column, words=True):
                return text.rstrip(" :=：")
        return ""

    def _above(self, region: Region) -> str:
        """The text at the head of the list that one column of values lies in."""
        own = self.found.ranges_in(region.first)
        if region.width > 1 or not own or (own[0].type is Type.TEXT and own[0].formula is None):
            return ""
        top = own[0].region.top
        return self._shown(self._previous(DOWN, region.left, top, top - 2), region.left, words=True).rstrip(" :：")

    def _caption(self, table: Table) -> str:
        return self._shown(table.titles[0].top, table.titles[0].left) if table.titles else table.name or ""

    def _previous(self, axis: Axis, line: int, position: int, first: int) -> int:
        """The nearest non-empty position before one in a line, from `first` on. 0 where there is none."""
        keys = self._grid.sheet.keys.data if axis is DOWN else self._row_keys
        at = bisect_left(keys, line << ROW_BITS | position) - 1
        return keys[at] & POSITION if at >= 0 and keys[at] >= line << ROW_BITS | max(first, 1) else 0

    def _merge(self, row: int, column: int) -> Region:
        """The merged region that a cell lies in, or the cell alone."""
        cell = Region(self._grid.sheet.name, row, column, row, column)
        found = self._merged_columns >> column & 1 and self._merges.overlapping(cell)
        return self._merges.regions[found[0]] if found else cell

    @cached_property
    def _row_keys(self) -> Sequence[int]:
        sheet = self._grid.sheet
        return np.sort(sheet.rows.astype(np.int64) << ROW_BITS | sheet.columns).data

    @cached_property
    def _merged_columns(self) -> int:
        return reduce(or_, [span(merge.left, merge.right) for merge in self._grid.merges.values()], 0)

    @cached_property
    def _merges(self) -> RegionIndex:
        return RegionIndex(list(self._grid.merges.values()))

    def _shown(self, row: int, column: int, words: bool = False) -> str:
        """A cell as part of a label: on one line, a date as a date. With `words`, nothing for a figure."""
        text = self._texts.get((row, column, words))
        if text is None:
            index = self._grid.sheet.find(row, column)
            text = self._texts[row, column, words] = "" if index is None else self._spelled(index, words)
        return text

    def _spelled(self, index: int, words: bool) -> str:
        grid = self._grid
        if grid.sheet.kinds.item(index) == UNCALCULATED:
            return ""
        if words and grid.roles.item(index) not in (WORD, PERIOD, PLACEHOLDER):
            return ""
        if grid.types.item(index) == _DATE and 0 <= (number := grid.sheet.numbers.item(index)) < _LAST_DAY:
            return _date(
                number, grid.workbook.styles[grid.sheet.styles.item(index)].number_format, grid.workbook.date1904
            )
        text = " ".join(grid.text_of(index)[: 4 * LONGEST_PART].split())
        return text if len(text) <= LONGEST_PART else text[: LONGEST_PART - 1] + "…"


def _joined(parts: Iterable[str], separator: str) -> str:
    return separator.join(list(dict.fromkeys(filter(None, parts)))[:MOST_PARTS])


def _date(serial: float, number_format: str, date1904: bool) -> str:
    """In ISO order, and no finer than the cell's format shows it."""
    moment = moment_of(serial, date1904)
    codes = format_codes(number_format)
    if "h" in codes or "s" in codes:
        return f"{moment:%Y-%m-%d %H:%M}" if serial >= 1 else f"{moment:%H:%M}"
    return f"{moment:%Y-%m-%d}" if "d" in codes else f"{moment:%Y-%m}" if "m" in codes else f"{moment:%Y}"
