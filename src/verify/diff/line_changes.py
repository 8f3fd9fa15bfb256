"""Rows and columns inserted, deleted and moved. Each is one change, with whatever it holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...analysis.model import Model
from ...formula import MAX_COLUMN, MAX_ROW, Region
from ...smells.wording import counted
from .align import LineMap
from .change import Change, Kind
from .sheet_pair import SheetPair, content_text

CELLS_SHOWN = 4
"""How many of the lines' first cells a message quotes."""


class _Axis(NamedTuple):
    noun: str
    inserted: Kind
    deleted: Kind
    moved: Kind

    def lines(self, sheet: str, first: int, last: int) -> Region:
        return Region(sheet, first, 1, last, MAX_COLUMN) if self is _ROWS else Region(sheet, 1, first, MAX_ROW, last)

    def across(self, used: Region, first: int, last: int) -> Region:
        """The lines, as far as the sheet is used."""
        return used._replace(top=first, bottom=last) if self is _ROWS else used._replace(left=first, right=last)


_ROWS = _Axis("row", Kind.ROWS_INSERTED, Kind.ROWS_DELETED, Kind.ROWS_MOVED)
_COLUMNS = _Axis("column", Kind.COLUMNS_INSERTED, Kind.COLUMNS_DELETED, Kind.COLUMNS_MOVED)


def line_changes(pair: SheetPair) -> Iterator[Change]:
    if not pair.frame.unchanged:
        yield from _along(pair, _COLUMNS, pair.frame.columns)
        yield from _along(pair, _ROWS, pair.frame.rows)


def _along(pair: SheetPair, axis: _Axis, lines: LineMap) -> Iterator[Change]:
    def arrival(line: int) -> Region:
        """The old line in whose place a new one was put."""
        gap = lines.inverse.gap(line)
        return axis.across(pair.used, gap, gap)

    for first, last in lines.deleted:
        old = axis.lines(pair.name, first, last)
        message = f"{pair.place(pair.old, old)}: {counted(last - first + 1, axis.noun)} deleted"
        touched = (axis.across(pair.used, first, last),)
        yield Change(axis.deleted, old, None, message + _holding(pair, pair.old, old), touched)
    for first, last in lines.inverse.deleted:
        new = axis.lines(pair.frame.sheet, first, last)
        message = f"{pair.place(pair.new, new)}: {counted(last - first + 1, axis.noun)} inserted"
        yield Change(axis.inserted, None, new, message + _holding(pair, pair.new, new), (arrival(first),), (new,))
    for run in lines.moved:
        old, new = axis.lines(pair.name, run.old, run.last), axis.lines(pair.frame.sheet, run.new, run.reversed().last)
        message = f"{pair.place(pair.old, old)}: {counted(run.length, axis.noun)} moved to {new.a1}"
        touched_both = axis.across(pair.used, run.old, run.last), arrival(run.new)
        yield Change(axis.moved, old, new, message + _holding(pair, pair.old, old), touched_both, (new,))


def _holding(pair: SheetPair, model: Model, lines: Region) -> str:
    if pair.hidden:
        return ""
    cells = model.cells(lines, 0, CELLS_SHOWN + 1)
    shown = [content_text(model, Region.cell(lines.sheet, cell.row, cell.column)) for cell in cells[:CELLS_SHOWN]]
    return ": " + ", ".join(shown) + ", ..." * (len(cells) > CELLS_SHOWN) if cells else ", empty"
