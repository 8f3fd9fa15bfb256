"""Hypothesis strategies of sheets whose tables are known, and of sheets with no order at all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

import openpyxl
from hypothesis import strategies as st
from openpyxl.styles import Font

from ..formula import Region
from ..formula.region import column_letters

SHEET = "Sheet1"

Cells = dict[tuple[int, int], Any]
"""Values and A1 formulas, by row and column."""

_MEASURES = ("number", "date", "text", "product", "running")


@dataclass(frozen=True)
class Plan:
    """One table: a line of labels, a line of amounts, and more lines of the kinds in `measures`."""

    measures: tuple[str, ...]
    records: int
    across: bool = False
    """Whether its records are years across the columns."""
    totals: bool = False
    title: bool = False
    note: bool = False
    bold: bool = False
    holes: frozenset[int] = frozenset()
    """The records, neither first nor last, whose amount is missing."""
    placeholder: str | None = None
    """What stands for a missing amount."""
    top: int = 2
    left: int = 1

    @property
    def region(self) -> Region:
        along, lines = self.records + self.totals, len(self.measures) + 1
        height, width = (lines, along) if self.across else (along, lines)
        return Region(SHEET, self.top, self.left, self.top + height, self.left + width)

    @property
    def header(self) -> Region:
        return self.region._replace(bottom=self.top)

    def cells(self) -> Iterator[tuple[tuple[int, int], Any]]:
        if self.title:
            yield (self.top - 1, self.left), "What the survey found"
        if self.note:
            yield (self.region.bottom + 1, self.left), "Source: our own count."
        for line, kind in enumerate(("label", "amount", *self.measures)):
            yield self._place(0, line), f"{kind.title()} {chr(65 + line)}"
            for record in range(1, self.records + 1):
                if (value := self._value(kind, record, line)) is not None:
                    yield self._place(record, line), value
            if self.totals and kind not in ("date", "text"):
                whole = f"=SUM({self._a1(1, line)}:{self._a1(self.records, line)})"
                yield self._place(self.records + 1, line), whole if line else "Total"

    def _value(self, kind: str, record: int, line: int) -> Any:
        match kind:
            case "label":
                return 2000 + record if self.across else f"item {chr(96 + record)}"
            case "amount" if record in self.holes:
                return self.placeholder
            case "date":
                return date(2024, 1, 1) + timedelta(days=record * line)
            case "text":
                return ("north", "south", "east")[record % 3]
            case "product":
                return f"={self._a1(record, 1)}*{line}"
            case "running":
                return f"=SUM({self._a1(1, 1, '$')}:{self._a1(record, 1)})+{line}"
        return record * 37 % 11 + line / 4

    def _place(self, record: int, line: int) -> tuple[int, int]:
        return (self.top + line, self.left + record) if self.across else (self.top + record, self.left + line)

    def _a1(self, record: int, line: int, anchor: str = "") -> str:
        row, column = self._place(record, line)
        return f"{anchor}{column_letters(column)}{anchor}{row}"


@dataclass(frozen=True)
class Layout:
    """Tables that do not touch, on one sheet."""

    plans: tuple[Plan, ...]

    def moved(self, index: int, rows: int, columns: int) -> Layout:
        plan = self.plans[index]
        moved = replace(plan, top=plan.top + rows, left=plan.left + columns)
        return Layout((*self.plans[:index], moved, *self.plans[index + 1 :]))

    def workbook(self) -> openpyxl.Workbook:
        book = workbook({place: value for plan in self.plans for place, value in plan.cells()})
        for plan in self.plans:
            for cell in plan.header.cells() if plan.bold else ():
                book[SHEET].cell(cell.top, cell.left).font = Font(bold=True)
        return book


def workbook(cells: Mapping[tuple[int, int], Any]) -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = SHEET
    for (row, column), value in cells.items():
        sheet.cell(row, column, value)
    return book


@st.composite
def plans(draw: st.DrawFn) -> Plan:
    across, records = draw(st.booleans()), draw(st.integers(4, 12))
    kinds = [kind for kind in _MEASURES if not across or kind not in ("date", "text")]
    return Plan(
        tuple(draw(st.lists(st.sampled_from(kinds), min_size=int(across), max_size=4))),
        records,
        across,
        totals=draw(st.booleans()),
        title=draw(st.booleans()),
        note=draw(st.booleans()),
        bold=draw(st.booleans()),
        holes=draw(st.frozensets(st.integers(2, records - 1), max_size=records // 4)),
        placeholder=draw(st.sampled_from((None, "n/a", "..", "-"))),
    )


@st.composite
def layouts(draw: st.DrawFn) -> Layout:
    """Up to three tiers of one or two tables, with at least one empty row or column between any two."""
    placed: list[Plan] = []
    free = draw(st.integers(1, 4))
    for tier in draw(st.lists(st.lists(plans(), min_size=1, max_size=2), min_size=1, max_size=3)):
        left = draw(st.integers(1, 3))
        for plan in tier:
            placed.append(replace(plan, top=free + 1, left=left))
            left = placed[-1].region.right + 1 + draw(st.integers(1, 3))
        free = max(plan.region.bottom + plan.note for plan in placed) + 1 + draw(st.integers(1, 3))
    return Layout(tuple(placed))


@st.composite
def scribbles(draw: st.DrawFn) -> Cells:
    """Rectangles of values and filled formulas, dropped over one another."""
    contents: st.SearchStrategy[Any] = st.sampled_from(
        (None, 1, 2.5, 2024, "word", "n/a", " ", "12", True, date(2024, 1, 1), "={left}*2", "={above}+1", "=SUM(A:A)")
    )
    spans = st.tuples(st.integers(2, 16), st.integers(2, 10), st.integers(1, 9), st.integers(1, 5), contents)
    cells: Cells = {}
    for top, left, height, width, content in draw(st.lists(spans, max_size=24)):
        for _, row, column, _, _ in Region(SHEET, top, left, top + height - 1, left + width - 1).cells():
            near = {"left": f"{column_letters(column - 1)}{row}", "above": f"{column_letters(column)}{row - 1}"}
            cells[row, column] = content.format(**near) if isinstance(content, str) else content
    return {place: value for place, value in cells.items() if value is not None}
