"""Filtering, grouping and aggregating a table by the names of its fields."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...formula import Region, Scalar
from ...workbook.sheet import BOOLEAN, ERROR, NUMBER, TEXT, UNCALCULATED
from ..model import Model
from ..structure import Axis
from .aggregates import COUNTS, FUNCTIONS, Indexes, aggregate, combined, ranks
from .conditions import condition
from .literals import Mask, QueryError
from .records import Field, Records, UnknownField, table_regions, which_table

MOST_ROWS = 20
"""Rows of a result, unless more are asked for."""

MOST_FIELDS = 2000
"""A taller table is a list of rows, and is not tried the other way: each of its rows would need naming."""

MOST_PLACES = 5
"""How many of the skipped lines a note names."""

_CALL = re.compile(r"(?P<function>\w+)\s*\((?P<field>.*)\)|(?P<bare>count)", re.IGNORECASE | re.DOTALL)
_SYNONYMS = {"average": "avg", "mean": "avg", "counta": "count"}
_KINDS = {NUMBER: "numeric", TEXT: "text", BOOLEAN: "boolean", ERROR: "error", UNCALCULATED: "uncalculated"}


class Shown(NamedTuple):
    """A value with its number format. None is uncalculated; empty text is a blank, or the average of nothing."""

    value: Scalar | None
    number_format: str = "General"


@dataclass(frozen=True, slots=True)
class Result:
    region: Region
    axis: Axis
    """DOWN where the records are rows."""
    columns: tuple[str, ...]
    rows: tuple[tuple[Shown, ...], ...]
    addresses: tuple[str, ...]
    """The row number or column letters of each record shown. Empty where the rows are groups."""
    total: int
    """Rows before the limit."""
    matched: int
    records: int
    left_out: int
    """Headers, totals and sections that meet the conditions, and that the notes name."""
    notes: tuple[str, ...]
    """What was skipped, and what is uncalculated."""


class _Term(NamedTuple):
    function: str | None
    field: Field | None
    """None for a count of records."""

    def __str__(self) -> str:
        name = self.field.name if self.field else "*"
        return f"{self.function}({name})" if self.function else name


def query(
    model: Model,
    table: str | Region,
    *,
    select: Sequence[str] = (),
    where: Sequence[str] = (),
    group: Sequence[str] = (),
    sort: str | None = None,
    limit: int = MOST_ROWS,
    every_row: bool = False,
) -> Result:
    """The records that meet every condition of `where`, or aggregates of them such as `sum(Net)`.

    Fields go by header or column letter. Where the names are row labels or row numbers instead, the records are the
    table's columns. `sort` is a field or an aggregate, with `-` before it for descending order. Headers, totals
    and section rows are left out, and named in the notes, unless `every_row` is set.
    """
    if limit < 1:
        raise QueryError("limit is at least 1")
    request = [[words] if isinstance(words, str) else words for words in (select, where, group)]
    regions, refusals = table_regions(model, table), []
    for axis in Axis:
        results = []
        for region in regions:
            try:
                if axis is Axis.DOWN or region.height <= MOST_FIELDS:
                    results.append(_Query(Records(model, region, axis), every_row, *request).result(sort, limit))
            except UnknownField as error:
                refusals.append(error)
        if len(results) == 1:
            return results[0]
        if results:
            raise which_table([result.region for result in results])
    raise refusals[0] if len(regions) == 1 else QueryError(f"no table has those columns; {which_table(regions)}")


class _Query:
    def __init__(
        self, records: Records, every_row: bool, select: Sequence[str], where: Sequence[str], group: Sequence[str]
    ) -> None:
        self._records, self._strings = records, records.sheet.strings
        self._noun = "row" if records.axis is Axis.DOWN else "column"
        self._keys = [_Term(None, records.field(name)) for name in group]
        self._terms = [self._term(text) for text in select if text.strip() != "*"]
        self._conditions = [condition(records, text) for text in where]
        self._is_record = ~np.logical_or.reduce(list(records.asides.values())) | every_row
        self._meets = np.logical_and.reduce([np.ones_like(self._is_record), *(c.holds for c in self._conditions)])
        self._chosen = np.flatnonzero(self._meets & self._is_record)

    def result(self, sort: str | None, limit: int) -> Result:
        records, chosen = self._records, self._chosen
        descending = sort is not None and sort.startswith("-")
        by = self._term(sort.removeprefix("-")) if sort else None
        if self._keys or any(term.function for term in self._terms):
            terms = list(dict.fromkeys([*self._keys, *(self._terms or [_Term("count", None)]), *filter(None, [by])]))
            rows, total = self._grouped(terms, by, descending, limit)
            shown = []
        else:
            if by and by.function:
                raise QueryError(f"sorting by {by} needs a group")
            terms = self._terms or [_Term(None, records.line(line)) for line in records.names]
            shown = chosen[self._order(by, chosen, descending)][:limit].tolist()
            rows = [tuple(self._cell(term.field, at) for term in terms if term.field) for at in shown]
            total = len(chosen)
        addresses = tuple(records.address(records.positions.item(at)) for at in shown)
        counts = total, len(chosen), int(self._is_record.sum()), sum(int(lines.sum()) for _, lines in self._left_out())
        notes = tuple(dict.fromkeys(self._notes(terms)))
        return Result(records.region, records.axis, tuple(map(str, terms)), tuple(rows), addresses, *counts, notes)

    def _term(self, text: str) -> _Term:
        call = _CALL.fullmatch(text.strip())
        function = call and (call["function"] or call["bare"]).lower()
        function = _SYNONYMS.get(function or "", function)
        if call and function in FUNCTIONS and text.strip() not in self._records.names.values():
            if function == "count" and (call["field"] or "").strip() in ("", "*"):
                return _Term(function, None)
            return _Term(function, self._records.field(call["field"]))
        try:
            return _Term(None, self._records.field(text))
        except UnknownField as error:
            raise UnknownField(f"{error}; the aggregates are {', '.join(FUNCTIONS)}") if call else error from None

    def _grouped(
        self, terms: list[_Term], by: _Term | None, descending: bool, limit: int
    ) -> tuple[list[tuple[Shown, ...]], int]:
        chosen = self._chosen
        if loose := [term for term in terms if not term.function and term not in self._keys]:
            raise QueryError(f"{str(loose[0])!r} is not grouped or aggregated; for a top record use sort and limit")
        groups = np.zeros(len(chosen), dtype=np.intp)
        for field in filter(None, (key.field for key in self._keys)):
            groups = combined(groups, ranks(field, chosen, self._strings))
        firsts = chosen[np.unique(groups, return_index=True)[1]]
        size = len(firsts) if self._keys else 1
        figures = {
            term: aggregate(term.function, term.field, chosen, groups, size, self._strings)
            if term.field
            else np.bincount(groups, minlength=size).astype(np.float64)
            for term in terms
            if term.function
        }
        if by and by.function:
            order = np.argsort(-figures[by] if descending else figures[by], kind="stable")
        else:
            order = self._order(by, firsts, descending) if self._keys else np.arange(1)

        def shown(term: _Term, number: int) -> Shown:
            if term.field and not term.function:
                return self._cell(term.field, firsts.item(number))
            return self._figure(term, figures[term].item(number), chosen[groups == number])

        return [tuple(shown(term, number) for term in terms) for number in order[:limit].tolist()], size

    def _order(self, by: _Term | None, among: Indexes, descending: bool) -> Indexes:
        """Numbers come before text, and blanks last, in either direction."""
        if by is None or by.field is None:
            return np.arange(len(among))
        rank, kinds = ranks(by.field, among, self._strings), by.field.kinds[among]
        return np.lexsort((-rank if descending else rank, kinds, kinds == UNCALCULATED))

    def _cell(self, field: Field, at: int) -> Shown:
        records, index = self._records, field.cells.item(at)
        if index < 0:
            return Shown("")
        return Shown(
            records.sheet.value(index), records.model.workbook.styles[records.sheet.styles[index]].number_format
        )

    def _figure(self, term: _Term, figure: float, members: Indexes) -> Shown:
        if term.field is None:
            return Shown(figure)
        kinds = term.field.kinds[members]
        if math.isnan(figure):
            return Shown(None if (kinds == UNCALCULATED).any() else "")
        numbers = members[kinds == NUMBER]
        if term.function in COUNTS or not len(numbers):
            return Shown(figure)
        return Shown(figure, self._cell(term.field, numbers.item(0)).number_format)

    def _left_out(self) -> Iterator[tuple[str, Mask]]:
        for what, among in self._records.asides.items():
            lines = among & self._meets & ~self._is_record
            goes_without_saying = what == "header" and among.sum() == 1 and among[0]
            if lines.any() and not goes_without_saying:
                yield what, lines

    def _notes(self, terms: list[_Term]) -> Iterator[str]:
        records, taken = self._records, self._meets & self._is_record
        yield from (f"left out {self._lines(lines, what)}" for what, lines in self._left_out())
        for field, _, unfit in self._conditions:
            yield from self._unfit("could not compare", field, unfit & self._is_record)
        for function, own in terms:
            if own:
                if function and function not in COUNTS:
                    yield from self._unfit("skipped", own, taken & np.isin(own.kinds, (TEXT, BOOLEAN, ERROR)))
                yield from self._unfit("no saved result for", own, taken & (own.kinds == UNCALCULATED))
        if (hidden := taken & records.hidden).any():
            yield f"includes {self._lines(hidden, 'hidden')}"

    def _unfit(self, verb: str, field: Field, among: Mask) -> Iterator[str]:
        for kind, word in _KINDS.items():
            if (lines := among & (field.kinds == kind)).any():
                yield f"{verb} {field.name!r} in {self._lines(lines, word)}"

    def _lines(self, among: Mask, adjective: str) -> str:
        """Such as "2 total rows: 9, 14"."""
        positions = self._records.positions[among]
        named = ", ".join(map(self._records.address, positions[:MOST_PLACES].tolist()))
        count = len(positions)
        return f"{count} {adjective} {self._noun}{'s' * (count > 1)}: {named}{', ...' * (count > MOST_PLACES)}"
