"""One table: its place, headers and row labels, then its columns or rows, then its total."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

from ...analysis.structure import Axis, Range, Table
from ...domains.type import Type
from ...formula import Region
from ...formula.region import column_letters
from ...workbook.sheet import TEXT
from ..display import CUT, one_line
from .bands import Band, find_bands
from .budget import Detail, Piece, Section
from .contents import MOST_CATEGORIES, by_kind, distinct
from .entries import Entry, with_stray_formulas
from .page import Page
from .rows import find_rows
from .series import listed

MOST_LABELS = 40
"""Up to this many row labels appear whole. More are the records of a list, and a sample stands for them."""

SAMPLED_LABELS = 10
MOST_HEADERS = 60
HEADER_LENGTH = 60
"""Longer than a row label, because a header often ends with its unit."""

SMALL_TABLE = 24
"""A table with no more values than this costs about as much to describe as to show."""

FIELDS_APART = 6
"""Up to this many columns of numbers side by side in a list are separate fields, each with its own extremes."""

MOST_FORMULAS = 40
"""How many different formulas of one column or row are given."""


class TableText:
    def __init__(self, page: Page, table: Table, said: dict[str, Region]) -> None:
        """`said` is shared by a sheet's tables, and holds where each set of headers or labels first appeared."""
        self._page = page
        self._table = table
        self._said = said

    def sections(self) -> list[Section]:
        return [
            Section(Detail.TABLES, lambda: [Piece(Detail.TABLES, self._place)]),
            Section(Detail.HEADERS, self._plan),
        ]

    def _place(self) -> str:
        table = self._table
        words = [f"\ntable {table.region.a1}" + (f" {one_line(table.name)}" if table.name else "")]
        if table.header:
            words.append(f"header {_rows(table.header)}")
        if totals := [_rows(total) for total in table.totals]:
            words.append(f"total {','.join(totals[:SAMPLED_LABELS])}{CUT * (len(totals) > SAMPLED_LABELS)}")
        return " ".join(words)

    @cached_property
    def _ranges(self) -> list[Range]:
        return list(with_stray_formulas(self._table.ranges))

    @cached_property
    def _data(self) -> Region:
        """The body, less the total that closes a list."""
        body = self._table.body
        closing = [total.top for total in self._table.totals if total.bottom == body.bottom and total.top > body.top]
        is_list = self._table.axis is Axis.DOWN and (self._has_formulas or body.height > MOST_LABELS)
        return body._replace(bottom=closing[0] - 1) if closing and is_list else body

    @cached_property
    def _has_formulas(self) -> bool:
        return any(found.formula for found in self._ranges)

    def _plan(self) -> list[Piece]:
        table, page = self._table, self._page
        header, body, labels = table.header, table.body, table.row_labels
        if body.top > body.bottom or self._is_small():
            rows = find_rows(page, table.ranges)
            return [piece for row in rows for piece in row.pieces(" ", Detail.HEADERS, HEADER_LENGTH)]
        down = table.axis is Axis.DOWN
        names = (header if header and header.height == 1 else None) if down else labels if self._has_formulas else None
        pieces = []
        if header and names is not header:
            pieces.append(Piece(Detail.HEADERS, partial(self._once, "header", header, self._header)))
        data = self._data
        outside = [header] if header else []
        if labels and not down and labels.left == data.left and labels.right < data.right:
            data = data._replace(left=labels.right + 1)
            outside.append(labels)
            if not names:
                pieces.append(Piece(Detail.LABELS, partial(self._once, "labels", labels, self._labels)))
        for area in outside:
            for row in find_rows(page, [found for found in self._ranges if found.formula], area):
                pieces += [piece for e in row.entries for piece in e.pieces(f"\n {e.address}", values=False)]
        pieces += self._lines(data, names)
        if data.bottom < body.bottom:
            for row in find_rows(page, table.ranges, body._replace(top=data.bottom + 1)):
                pieces += row.pieces(" ", Detail.EXCEPTIONS if row.entries else Detail.VALUES)
        return pieces

    def _is_small(self) -> bool:
        """Whether it has few values, or is a short list of labels with one value each."""
        body, labels = self._table.body, self._table.row_labels
        width = body.width - (labels.width if labels else 0)
        return body.height <= MOST_LABELS and (body.height * width <= SMALL_TABLE or (width == 1 and bool(labels)))

    def _lines(self, data: Region, names: Region | None) -> Iterator[Piece]:
        """The bands of the data, each after the header or the labels that name it, if `names` has them."""
        table, axis = self._table, self._table.axis
        labels = table.row_labels if axis is Axis.DOWN else None
        alone = range(labels.left, labels.right + 1) if labels else range(0)
        is_matrix = not names or (bool(labels) and not self._has_formulas and data.height <= 5 * MOST_LABELS)
        _, _, line, _, last = axis.upright(data)
        for band in find_bands(self._ranges, axis, data, 1 if is_matrix else FIELDS_APART, alone):
            if names and band.first > line:
                yield Piece(Detail.HEADERS, partial(self._names, names, line, band.first - 1, unused=True))
            if names:
                yield Piece(Detail.HEADERS, partial(self._names, names, band.first, band.last))
            yield from self._band(band, data, bool(names), band.first in alone)
            line = band.last + 1
        if names and line <= last:
            yield Piece(Detail.HEADERS, partial(self._names, names, line, last, unused=True))

    def _band(self, band: Band, data: Region, named: bool, is_label: bool) -> Iterator[Piece]:
        axis = self._table.axis
        entries = band.entries(self._page, axis, MOST_LABELS if is_label else MOST_CATEGORIES)
        for at, entry in enumerate(entries[:MOST_FORMULAS]):
            region = entry.regions[0]
            continues = named and not at
            if (
                is_label
                and not entry.formula
                and (len(entries) > 1 or entry.types[0] is Type.TEXT or data.height <= MOST_LABELS)
            ):
                yield Piece(Detail.LABELS, partial(self._label_column, region, continues))
                continue
            whole = axis is Axis.DOWN and entry.regions == [data._replace(left=band.first, right=band.last)]
            opening = ("" if whole else f" {entry.address}") if continues else f"\n {' ' * named}{entry.address}"
            yield from entry.pieces(opening)
            if is_label and entry.formula and not at and data.height <= MOST_LABELS:
                yield Piece(Detail.LABELS, partial(self._label_column, region, False))
        if rest := entries[MOST_FORMULAS:]:
            span = rest[0].regions[0].hull(rest[-1].regions[-1])
            yield Piece(Detail.RANGES, lambda: f"\n {CUT}{len(rest)} more formulas in {span.a1}")

    def _names(self, names: Region, first: int, last: int, unused: bool = False) -> str:
        """The start of a band's line. Lines that are `unused` hold nothing but their names."""
        page = self._page
        if self._table.axis is Axis.ACROSS:
            region = names._replace(top=first, bottom=last)
            if first == last:
                said = listed(page, page.cells(region).tolist(), MOST_LABELS, HEADER_LENGTH)
            else:
                said = self._labels(region).replace("\n", "").lstrip()
            return f"\n {said}" if said or not unused else ""
        region = names._replace(left=first, right=last)
        said = listed(page, page.cells(region).tolist(), MOST_HEADERS, HEADER_LENGTH, start=region.first)
        if unused and not said:
            return ""
        letters = column_letters(first) + (f":{column_letters(last)}" if last > first else "")
        return f"\n {letters} {said}".rstrip() + " empty" * unused

    def _header(self, header: Region) -> str:
        page = self._page
        rows = [header._replace(top=row, bottom=row) for row in range(header.top, header.bottom + 1)]
        lines = [listed(page, page.cells(row).tolist(), MOST_HEADERS, HEADER_LENGTH) for row in rows]
        return "".join(f"\n {line}" for line in lines if line)

    def _label_column(self, column: Region, continues: bool) -> str:
        text = self._once("labels", column, self._labels)
        return text.removeprefix("\n") if continues else text

    def _labels(self, labels: Region) -> str:
        columns = [labels._replace(left=column, right=column) for column in range(labels.left, labels.right + 1)]
        return "".join(f"\n {line}" for line in map(self._column_of_labels, columns) if line)

    def _column_of_labels(self, column: Region) -> str:
        page = self._page
        cells = page.cells(column)
        if len(cells) <= MOST_LABELS:
            return listed(page, cells.tolist(), MOST_LABELS)
        kinds = by_kind(page, cells)
        examples = sorted(index for part in kinds.values() for index in distinct(page, part))
        if len(examples) <= MOST_LABELS:
            return f"{column.a1} {{{','.join(dict.fromkeys(page.labels(examples)))}}}"
        if TEXT in kinds and len(kinds) > 1 and len(texts := distinct(page, kinds[TEXT])) <= MOST_LABELS:
            return f"{Entry(page, [column], [Type.NUMBER]).address} {{{','.join(dict.fromkeys(page.labels(texts)))}}} and others"
        return listed(page, cells.tolist(), SAMPLED_LABELS)

    def _once(self, what: str, region: Region, write) -> str:
        """Text that an earlier table of the sheet has already said is referred to."""
        page = self._page
        cells = page.cells(region)
        text = write(region)
        if not 4 <= len(cells) <= 200:
            return text
        sheet = page.sheet
        offsets = (sheet.rows[cells] - region.top).tobytes(), (sheet.columns[cells] - region.left).tobytes()
        key = repr((offsets, [sheet.value(index) for index in cells.tolist()]))
        first = self._said.setdefault(key, region)
        return text if first == region else f"\n {region.a1} same as {first.a1}"


def _rows(region: Region) -> str:
    return f"row {region.top}" if region.height == 1 else f"rows {region.top}:{region.bottom}"
