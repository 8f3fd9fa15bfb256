"""One table: its place, headers and row labels, then its columns or rows, then its total."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial, reduce

from ...analysis.structure import Axis, Range, Table
from ...domains.type import Type
from ...formula import Region
from ...formula.region import column_letters
from ..display import CUT, one_line
from .bands import Band, find_bands
from .budget import Detail, Part, Piece, Section
from .contents import MOST_CATEGORIES
from .entries import departures, detail_of, with_stray_formulas
from .headings import HEADER_LENGTH, MOST_LABELS, Headings
from .page import Page
from .rows import find_rows

MOST_TOTALS = 8

SMALL_TABLE = 24
"""A table with no more values than this costs about as much to describe as to show."""

FIELDS_APART = 6
"""Up to this many columns of numbers side by side in a list are separate fields, each with its own extremes."""

MOST_FORMULAS = 40
"""How many different formulas of one column or row are given."""

MOST_LABEL_FORMULAS = 4
"""Formulas among row labels mostly copy another label."""

LONGEST_MATRIX = 200
"""A table with row labels and more rows than this is a list of records."""

BANNER_ROWS = 2
"""A sheet's first table, if no taller than this, is its title block."""


class TableText:
    def __init__(self, page: Page, table: Table, headings: Headings) -> None:
        self._page = page
        self._table = table
        self._headings = headings

    def parts(self, first: bool = False) -> list[Part]:
        inside = Section(Detail.HEADERS, self._plan)
        if first and self._table.region.height <= BANNER_ROWS and self._is_small():
            inside = Section(Detail.TABLES, partial(self._whole, Detail.TABLES))
        return [Piece(Detail.TABLES, self._place), Piece(Detail.HEADERS, self._anatomy), inside]

    def _place(self) -> str:
        table = self._table
        return f"\ntable {table.region.a1}" + (f" {one_line(table.name)}" if table.name else "")

    def _anatomy(self) -> str:
        table = self._table
        words = f" header {_rows(table.header)}" if table.header else ""
        if totals := [_rows(total) for total in table.totals]:
            words += f" total {','.join(totals[:MOST_TOTALS])}{CUT * (len(totals) > MOST_TOTALS)}"
        return words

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

    def _plan(self) -> Iterator[Part]:
        table, headings = self._table, self._headings
        header, body, labels = table.header, table.body, table.row_labels
        if self._is_small():
            yield from self._whole(Detail.HEADERS)
            return
        down = table.axis is Axis.DOWN
        names = (header if header and header.height == 1 else None) if down else labels if self._has_formulas else None
        if header and names is not header:
            yield Piece(Detail.HEADERS, partial(_indented, headings.header, header))
        elif not header and not names:  # a sample, and the header itself where that was not recognised
            yield Piece(Detail.HEADERS, partial(_indented, headings.header, body._replace(bottom=body.top)))
        data = self._data
        outside = [header] if header else []
        if labels and not down and labels.left == data.left and labels.right < data.right:
            data = data._replace(left=labels.right + 1)
            outside.append(labels)
            if not names:
                yield Piece(Detail.LABELS, partial(_indented, headings.labels, labels))
        best = detail_of(stray for found in table.ranges if found.exceptions for stray in departures(found))
        yield Section(best, partial(self._formulas_in, outside))
        yield Section(Detail.HEADERS if names else best, partial(self._lines, data, names))
        if data.bottom < body.bottom:
            yield Section(Detail.EXCEPTIONS, partial(self._closing, body._replace(top=data.bottom + 1)))

    def _formulas_in(self, areas: list[Region]) -> Iterator[Section]:
        for area in areas:
            formulas = [found for found in self._ranges if found.formula and found.region.overlaps(area)]
            for row in find_rows(self._page, formulas, area):
                yield from [entry.section("\n ", values=False) for entry in row.entries]

    def _closing(self, total: Region) -> Iterator[Part]:
        for row in find_rows(self._page, self._table.ranges, total):
            yield from row.parts(" ", Detail.EXCEPTIONS if row.entries else Detail.VALUES)

    def _whole(self, detail: Detail) -> list[Part]:
        rows = find_rows(self._page, self._table.ranges)
        return [part for row in rows for part in row.parts(" ", detail, HEADER_LENGTH)]

    def _is_small(self) -> bool:
        """Whether it has few values, or is a short list of labels with one value each."""
        body, labels = self._table.body, self._table.row_labels
        width = body.width - (labels.width if labels else 0)
        return body.height <= MOST_LABELS and (body.height * width <= SMALL_TABLE or (width == 1 and bool(labels)))

    def _lines(self, data: Region, names: Region | None) -> Iterator[Part]:
        """The bands of the data, each after the header or the labels that name it, if `names` has them."""
        table, axis = self._table, self._table.axis
        labels = table.row_labels if axis is Axis.DOWN else None
        alone = range(labels.left, labels.right + 1) if labels else range(0)
        is_matrix = not names or (bool(labels) and not self._has_formulas and data.height <= LONGEST_MATRIX)
        _, _, line, _, last = axis.upright(data)
        for band in find_bands(self._ranges, axis, data, 1 if is_matrix else FIELDS_APART, alone):
            if names and band.first > line:
                yield Piece(Detail.HEADERS, partial(self._names, names, line, band.first - 1, unused=True))
            if names:
                yield Piece(Detail.HEADERS, partial(self._names, names, band.first, band.last))
            yield Section(detail_of(band.departures), partial(self._band, band, data, bool(names), band.first in alone))
            line = band.last + 1
        if names and line <= last:
            yield Piece(Detail.HEADERS, partial(self._names, names, line, last, unused=True))

    def _band(self, band: Band, data: Region, named: bool, is_label: bool) -> Iterator[Part]:
        axis = self._table.axis
        mirrors = axis is Axis.DOWN and band.first == data.right and data.height <= MOST_LABELS  # labels, translated
        entries = band.entries(self._page, axis, MOST_LABELS if is_label or mirrors else MOST_CATEGORIES)
        most = MOST_LABEL_FORMULAS if is_label else MOST_FORMULAS
        # Labels are spelled out, formulas or not, unless they are a long run of numbers or dates.
        spelled = is_label and (len(entries) > 1 or Type.TEXT in entries[0].types or data.height <= MOST_LABELS)
        lines = data._replace(left=band.first, right=band.last)
        if spelled:
            yield Piece(Detail.LABELS, partial(_indented, self._headings.labels, lines, named))
            entries = [entry for entry in entries if entry.formula]
        for at, entry in enumerate(entries[:most]):
            if at or spelled or not named:
                yield entry.section("\n  " if named else "\n ", values=not spelled)
            elif axis is Axis.DOWN and entry.regions == [lines]:
                yield entry.section("", placed=False)
            else:
                yield entry.section(" ")
        if rest := entries[most:]:
            span = reduce(Region.hull, [region for entry in rest for region in entry.regions])
            yield Piece(Detail.RANGES, lambda: f"\n {CUT}{len(rest)} more formulas in {span.a1}")

    def _names(self, names: Region, first: int, last: int, unused: bool = False) -> str:
        """The start of a band's line. Lines that are `unused` hold nothing but their names."""
        if self._table.axis is Axis.ACROSS:
            region = names._replace(top=first, bottom=last)
            said = self._headings.row(region) if first == last else " ".join(self._headings.columns(region))
            return f"\n {said}".rstrip(" ") if said or not unused else ""
        region = names._replace(left=first, right=last)
        said = self._headings.row(region, start=region.first)
        if unused and not said:
            return ""
        letters = column_letters(first) + (f":{column_letters(last)}" if last > first else "")
        return f"\n {letters} {said}".rstrip() + " empty" * unused


def _indented(write: Callable[[Region], list[str]], region: Region, continues: bool = False) -> str:
    return "".join(f"\n {line}" for line in write(region))[continues:]


def _rows(region: Region) -> str:
    return str(region.top) if region.height == 1 else f"{region.top}:{region.bottom}"
