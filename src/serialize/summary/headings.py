"""The headers and row labels of a sheet's tables. Those that an earlier table had are referred to, not repeated."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import groupby

from ...analysis.structure import Axis
from ...formula import Region
from ...workbook.sheet import ROW_BITS, TEXT
from .contents import Cells, by_kind, describe, distinct
from .page import LABEL_LENGTH, Page
from .series import SHORTEST_SERIES, listed

MOST_LABELS = 40
"""Up to this many row labels appear whole. More are the records of a list, and a sample stands for them."""

SAMPLED_LABELS = 8
MOST_HEADERS = 60

HEADER_LENGTH = 60
"""Longer than a row label, because a header often ends with its unit."""

LONGEST_OUTLINE = 400
"""More row labels than this are described as any text is, and are not searched for series or repeats."""


class Headings:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._first_seen: dict[Hashable, Region] = {}

    def header(self, header: Region) -> list[str]:
        """A line for each row."""
        cells = self._page.cells(header)
        if repeated := self._repeated(header, cells, Axis.ACROSS):
            return repeated
        row_of = self._page.sheet.rows.item
        lines = [self._across(list(row)) for _, row in groupby(sorted(cells.tolist(), key=row_of), row_of)]
        return list(filter(None, lines))

    def row(self, row: Region, start: Region | None = None) -> str:
        return self._across(self._page.indexes(row), start)

    def labels(self, labels: Region) -> list[str]:
        """A line for each column."""
        return self._repeated(labels, self._page.cells(labels), Axis.DOWN) or self.columns(labels)

    def columns(self, labels: Region) -> list[str]:
        columns = [labels._replace(left=column, right=column) for column in range(labels.left, labels.right + 1)]
        return list(filter(None, map(self._column, columns)))

    def _across(self, cells: Sequence[int], start: Region | None = None) -> str:
        return listed(self._page, cells, MOST_HEADERS, HEADER_LENGTH, start, Axis.ACROSS)

    def _column(self, column: Region) -> str:
        page = self._page
        cells = page.cells(column)
        if len(cells) <= MOST_LABELS:
            return listed(page, cells.tolist(), MOST_LABELS, LABEL_LENGTH, merged=Axis.DOWN)
        kinds = by_kind(page, cells)
        texts = distinct(page, kinds[TEXT]) if TEXT in kinds else []
        if 0 < len(texts) <= MOST_LABELS:
            said = ["{" + ",".join(dict.fromkeys(page.labels({index: page.text(index) for index in texts}))) + "}"]
            said += [describe(page, part, kind, in_line=True) for kind, part in kinds.items() if kind != TEXT]
        elif len(cells) > LONGEST_OUTLINE:
            said = [describe(page, part, kind, in_line=True) for kind, part in kinds.items()]
        else:
            return listed(page, cells.tolist(), SAMPLED_LABELS, LABEL_LENGTH, merged=Axis.DOWN)
        return f"{column.a1} {' and '.join(said)}"

    def _repeated(self, region: Region, cells: Cells, axis: Axis) -> list[str]:
        sheet = self._page.sheet
        if not SHORTEST_SERIES <= len(cells) <= LONGEST_OUTLINE:
            return []
        offsets = sheet.keys[cells] - (region.left << ROW_BITS | region.top)
        values = sheet.numbers[cells] + 0.0  # zero has two signs
        key = axis, offsets.tobytes(), sheet.kinds[cells].tobytes(), values.tobytes()
        first = self._first_seen.setdefault(key, region)
        return [] if first == region else [f"{region.a1} same as {first.a1}"]
