"""Align both axes of a sheet.

Rows can be compared only once the columns are known, and columns once the rows are. So one axis is matched by what
its lines hold, wherever they hold it, and the other by the result. Of the alignments found, the one that leaves least
to report wins, and on a tie nothing was inserted or deleted.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

import numpy as np

from ....formula import MAX_COLUMN, MAX_ROW, Region
from ..contents import Cells, Integers, keys_of
from .evidence import Lines, mix
from .gaps import common_length
from .line_map import SAME_LINES, LineMap, Run
from .matching import Matching, match_lines

GOOD_ENOUGH = 0.05
"""An alignment that leaves this share of the old cells to report is not worth trying to better."""


class Frame(NamedTuple):
    """Where a sheet's rows and columns went. `sheet` is its new name."""

    sheet: str
    rows: LineMap = SAME_LINES
    columns: LineMap = SAME_LINES

    @property
    def unchanged(self) -> bool:
        return self.rows.unchanged and self.columns.unchanged

    def back_to(self, sheet: str) -> Frame:
        return Frame(sheet, self.rows.inverse, self.columns.inverse)

    def carry(self, cells: Cells) -> Cells:
        """The cells in their new places, without those deleted."""
        if self.unchanged:
            return cells
        rows, columns = self.rows.apply(cells.rows), self.columns.apply(cells.columns)
        left = (rows > 0) & (columns > 0)
        return Cells.sorted(keys_of(rows, columns)[left], cells.contents[left])

    def without_inserted(self, cells: Cells) -> Cells:
        """Those of the new version's cells that lie in rows and columns which the old one had."""
        if self.unchanged:
            return cells
        return cells[(self.rows.inverse.apply(cells.rows) > 0) & (self.columns.inverse.apply(cells.columns) > 0)]

    def region(self, region: Region) -> Region | None:
        """What a reference to the region becomes."""
        rows, columns = self.rows.span(region.top, region.bottom), self.columns.span(region.left, region.right)
        if rows is None or columns is None:
            return None
        return Region(self.sheet, rows[0], columns[0], min(rows[1], MAX_ROW), min(columns[1], MAX_COLUMN))


class _Side(NamedTuple):
    outlines: Cells
    contents: Cells


def align_sheet(name: str, old: tuple[Cells, Cells], new: tuple[Cells, Cells], most_moves: int) -> Frame:
    """Each version is given as its outlines and its contents. `most_moves` is for rows; columns are never sorted."""
    sides = _Side(*old), _Side(*new)
    best = Frame(name)
    least = _cost(best, old[0], new[0])
    for columns_first in (True, False):
        if least <= 1 or not (len(old[0]) and len(new[0])):
            break
        first, second = _match_axes(*sides, columns_first, most_moves)
        rows, columns = (second, first) if columns_first else (first, second)
        frame = Frame(name, rows.lines, columns.lines)
        cost = _cost(frame, old[0], new[0])
        sorted_rows = columns_first and rows.shuffled and cost < inf  # every cell differs, until the sort is undone
        if cost < least or sorted_rows:
            best, least = frame, cost
        if sorted_rows or least - max(0, len(new[0]) - len(old[0])) <= GOOD_ENOUGH * len(old[0]):
            break
    return best


def _match_axes(old: _Side, new: _Side, columns_first: bool, most_moves: int) -> tuple[Matching, Matching]:
    def axes(cells: Cells) -> tuple[Integers, Integers]:
        return (cells.columns, cells.rows) if columns_first else (cells.rows, cells.columns)

    (old_first, old_second), (new_first, new_second) = axes(old.outlines), axes(new.outlines)
    bags = Lines(old_first, mix(old.outlines.contents)), Lines(new_first, mix(new.outlines.contents))
    first = match_lines(*bags, MAX_COLUMN if columns_first else most_moves)
    # A column that is new, or rewritten throughout, would make every row look different.
    witnesses = np.intersect1d(first.lines.apply(first.recognised), np.flatnonzero(np.bincount(new_first)))
    old_first = first.lines.apply(old_first)
    ours, theirs = np.isin(old_first, witnesses), np.isin(new_first, witnesses)

    def lines(before: Cells, after: Cells) -> tuple[Lines, Lines]:
        return (
            Lines(old_second[ours], mix(before.contents[ours], old_first[ours])),
            Lines(new_second[theirs], mix(after.contents[theirs], new_first[theirs])),
        )

    outlines = lines(old.outlines, new.outlines)
    second = match_lines(*outlines, most_moves if columns_first else MAX_COLUMN)
    if not second.lines.unchanged and not second.lines.moved:
        second = second._replace(lines=_settled(second.lines, outlines, lines(old.contents, new.contents)))
    return first, second


def _settled(lines: LineMap, outlines: tuple[Lines, Lines], contents: tuple[Lines, Lines]) -> LineMap:
    """Among lines of one outline, put each insertion or deletion where the formulas themselves show it."""
    kept = list(lines.kept)
    (old_outline, new_outline), (old, new) = ([side.signatures for side in pair] for pair in (outlines, contents))
    for at in range(1, len(kept)):
        before, after = kept[at - 1], kept[at]
        ends = before.old + before.length, before.new + before.length
        if max(ends[0], after.old) > len(old) or max(ends[1], after.new) > len(new):
            break
        steps = np.arange(1, before.length)
        room = common_length(old_outline[after.old - steps], new_outline[after.new - steps])
        steps = steps[:room]
        gains = (old[after.old - steps] == new[after.new - steps]).astype(int)
        gains -= old[ends[0] - steps] == new[ends[1] - steps]
        if shift := int(np.append(0, gains.cumsum()).argmax()):
            kept[at - 1] = before._replace(length=before.length - shift)
            kept[at] = Run(after.old - shift, after.new - shift, after.length + shift)
    return LineMap(kept)


def _cost(frame: Frame, old: Cells, new: Cells) -> float:
    """The cells left to report, and one for each insertion, deletion and move."""
    for lines, ours, theirs, size in (
        (frame.rows, old.rows, new.rows, MAX_ROW),
        (frame.columns, old.columns, new.columns, MAX_COLUMN),
    ):
        if max(lines.apply(ours).max(initial=0), lines.inverse.apply(theirs).max(initial=0)) > size:
            return inf
    carried = frame.carry(old)
    return len(old) - len(carried) + len(carried.differences(new)) + frame.rows.operations + frame.columns.operations
