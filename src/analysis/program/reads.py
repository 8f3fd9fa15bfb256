"""A resolved reference that keeps its anchors, so that it can say what any part of a block reads."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from ...formula import MAX_COLUMN, MAX_ROW, Region
from ...formula.ast import Coordinate
from ...formula.region import as_region

Ends = tuple[Coordinate, Coordinate]

OWN: Ends = (Coordinate(0, False),) * 2
"""The formula's own row or column."""


class Anchoring(StrEnum):
    """How what is read changes along an axis as the formula is filled."""

    FIXED = "fixed"
    SLIDING = "sliding"
    GROWING = "growing"
    SHRINKING = "shrinking"


class Read(NamedTuple):
    sheet: str
    rows: Ends
    columns: Ends
    certain: bool = True
    """False where only some inputs make the formula read it, or all of it: a branch, a lookup table."""

    @classmethod
    def fixed(cls, region: Region, certain: bool = True) -> Read:
        sheet, top, left, bottom, right = region
        rows, columns = (
            (Coordinate(top, True), Coordinate(bottom, True)),
            (Coordinate(left, True), Coordinate(right, True)),
        )
        return cls(sheet, rows, columns, certain)

    @property
    def anchoring(self) -> tuple[Anchoring, Anchoring]:
        """When filled down, and when filled right."""
        return anchoring(self.rows), anchoring(self.columns)

    def over(self, cells: Region) -> Region:
        """Everything that these formula cells read."""
        sheet, rows, columns, _ = self
        if rows[0] is rows[1] and columns[0] is columns[1]:
            return cell_image(sheet, rows[0], columns[0], cells)
        return _image(sheet, rows, columns, cells)

    def readers(self, cells: Region, target: Region) -> Region | None:
        """Which of these formula cells read some of the target."""
        if not self.over(cells).overlaps(target):
            return None
        top, bottom = _reaching(self.rows, cells.top, cells.bottom, target.top, target.bottom)
        left, right = _reaching(self.columns, cells.left, cells.right, target.left, target.right)
        return Region(cells.sheet, top, left, bottom, right) if top <= bottom and left <= right else cells

    @property
    def uncertain(self) -> Read:
        sheet, rows, columns, certain = self
        return Read(sheet, rows, columns, False) if certain else self

    def transposed(self) -> Read:
        return Read(self.sheet, self.columns, self.rows, self.certain)


def anchoring(ends: Ends) -> Anchoring:
    first, last = ends
    if first.fixed == last.fixed:
        return Anchoring.FIXED if first.fixed else Anchoring.SLIDING
    return Anchoring.GROWING if first.fixed else Anchoring.SHRINKING


def cell_image(sheet: str, row: Coordinate, column: Coordinate, cells: Region) -> Region:
    """What some formula cells read through a reference to one cell, as most references are."""
    _, top, left, bottom, right = cells
    (down, row_fixed), (across, column_fixed) = row, column
    top, bottom = (down, down) if row_fixed else (top + down, bottom + down)
    left, right = (across, across) if column_fixed else (left + across, right + across)
    if top > 0 and left > 0 and bottom <= MAX_ROW and right <= MAX_COLUMN:
        return as_region((sheet, top, left, bottom, right))
    return _image(sheet, (row, row), (column, column), cells)


def _image(sheet: str, rows: Ends, columns: Ends, cells: Region) -> Region:
    _, top, left, bottom, right = cells
    top, bottom = sweep(rows, top, bottom, MAX_ROW)
    left, right = sweep(columns, left, right, MAX_COLUMN)
    return as_region((sheet, top, left, bottom, right))


def sweep(ends: Ends, first: int, last: int, size: int) -> tuple[int, int]:
    """The lines that formulas on lines `first` to `last` read. Past the sheet's edge a reference wraps round."""
    (a, a_fixed), (b, b_fixed) = ends
    low, high = (a, a) if a_fixed else (a + first, a + last)
    other_low, other_high = (b, b) if b_fixed else (b + first, b + last)
    if other_low < low:
        low = other_low
    if other_high > high:
        high = other_high
    if low >= 1 and high <= size:
        return low, high
    if (low - 1) // size == (high - 1) // size:
        return (low - 1) % size + 1, (high - 1) % size + 1
    return 1, size


def _reaching(ends: Ends, first: int, last: int, low: int, high: int) -> tuple[int, int]:
    """A line reads some of `low` to `high` when one end is at or past `low`, and one is at or before `high`."""
    starts = [(first if number >= low else last + 1) if fixed else low - number for number, fixed in ends]
    stops = [(last if number <= high else first - 1) if fixed else high - number for number, fixed in ends]
    return max(first, min(starts)), min(last, max(stops))
