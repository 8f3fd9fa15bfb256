"""Rectangles of cells, and their A1 spelling."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

MAX_ROW = 1_048_576
MAX_COLUMN = 16_384

_BARE_SHEET = re.compile(r"(?![A-Z]{1,3}\d+$|(?:R\d*)?(?:C\d*)?$|TRUE$|FALSE$)[^\W\d][\w.]*", re.IGNORECASE)
_CORNER = r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?"
_RANGE = re.compile(rf"\s*{_CORNER}(?::(?=.){_CORNER})?\s*")


@cache
def column_letters(column: int) -> str:
    """1 is A, 27 is AA."""
    return column_letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column > 0 else ""


@cache
def column_number(letters: str) -> int:
    """A is 1, AA is 27, in either case."""
    return column_number(letters[:-1]) * 26 + (ord(letters[-1]) & 31) if letters else 0


@lru_cache(maxsize=1024)
def quote_sheet(name: str) -> str:
    """A sheet's name as it stands before the `!`."""
    return name if _BARE_SHEET.fullmatch(name) else "'" + name.replace("'", "''") + "'"


def unquoted(name: str) -> str:
    """A sheet's name, or another that a formula may quote, without its quotes."""
    return name[1:-1].replace("''", "'") if name.startswith("'") and name.endswith("'") else name


class Region(NamedTuple):
    """A rectangle on one sheet, counted from 1, inclusive.

    A tuple, because regions are made and hashed in every inner loop.
    """

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def cell(cls, sheet: str, row: int, column: int) -> Region:
        return as_region((sheet, row, column, row, column))

    @classmethod
    def whole(cls, sheet: str) -> Region:
        return cls(sheet, 1, 1, MAX_ROW, MAX_COLUMN)

    @classmethod
    def from_a1(cls, sheet: str, text: str) -> Region:
        """Read `B2`, `B2:C9`, `B:C` or `2:9`. Raises ValueError on anything else."""
        if match := _RANGE.fullmatch(text):
            left, top, right, bottom = match.groups()
            if right is bottom is None and left and top:
                right, bottom = left, top
            if (left or top) and (left is None) is (right is None) and (top is None) is (bottom is None):
                top, bottom = (int(top), int(bottom)) if top else (1, MAX_ROW)
                left, right = (column_number(left), column_number(right)) if left else (1, MAX_COLUMN)
                if top > bottom:
                    top, bottom = bottom, top
                if left > right:
                    left, right = right, left
                if top >= 1 and bottom <= MAX_ROW and right <= MAX_COLUMN:
                    return as_region((sheet, top, left, bottom, right))
        raise ValueError(f"{text!r} is not an A1 range")

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        _, top, left, bottom, right = self
        return (bottom - top + 1) * (right - left + 1)

    @property
    def first(self) -> Region:
        """The top-left cell."""
        sheet, top, left, _, _ = self
        return as_region((sheet, top, left, top, left))

    @property
    def a1(self) -> str:
        """The address without its sheet."""
        _, top, left, bottom, right = self
        all_rows, all_columns = bottom - top + 1 == MAX_ROW, right - left + 1 == MAX_COLUMN
        if all_rows != all_columns:
            return f"{column_letters(left)}:{column_letters(right)}" if all_rows else f"{top}:{bottom}"
        first = f"{column_letters(left)}{top}"
        return first if top == bottom and left == right else f"{first}:{column_letters(right)}{bottom}"

    def __str__(self) -> str:
        return f"{quote_sheet(self.sheet)}!{self.a1}"

    def contains(self, other: Region) -> bool:
        return (
            self.top <= other.top
            and other.bottom <= self.bottom
            and self.left <= other.left
            and other.right <= self.right
            and self.sheet == other.sheet
        )

    def overlaps(self, other: Region) -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
            and self.sheet == other.sheet
        )

    def intersection(self, other: Region) -> Region | None:
        if not self.overlaps(other):
            return None
        sheet, top, left, bottom, right = self
        _, top2, left2, bottom2, right2 = other
        return as_region((sheet, max(top, top2), max(left, left2), min(bottom, bottom2), min(right, right2)))

    def hull(self, other: Region) -> Region:
        """The smallest region that holds both, on this one's sheet."""
        sheet, top, left, bottom, right = self
        _, top2, left2, bottom2, right2 = other
        return as_region((sheet, min(top, top2), min(left, left2), max(bottom, bottom2), max(right, right2)))

    def without(self, other: Region) -> list[Region]:
        """What is left once `other` is cut out, as at most four disjoint regions."""
        hole = self.intersection(other)
        if hole is None:
            return [self]
        sheet, top, left, bottom, right = self
        sides = (
            Region(sheet, top, left, hole.top - 1, right),
            Region(sheet, hole.top, left, hole.bottom, hole.left - 1),
            Region(sheet, hole.top, hole.right + 1, hole.bottom, right),
            Region(sheet, hole.bottom + 1, left, bottom, right),
        )
        return [side for side in sides if side.top <= side.bottom and side.left <= side.right]

    def shifted(self, rows: int, columns: int) -> Region:
        return Region(self.sheet, self.top + rows, self.left + columns, self.bottom + rows, self.right + columns)

    def transposed(self) -> Region:
        """Rows for columns, so that code written for one axis serves the other."""
        sheet, top, left, bottom, right = self
        return as_region((sheet, left, top, right, bottom))

    def cells(self) -> Iterator[Region]:
        """Every cell, in reading order."""
        for row in range(self.top, self.bottom + 1):
            for column in range(self.left, self.right + 1):
                yield as_region((self.sheet, row, column, row, column))


as_region: Callable[[tuple[str, int, int, int, int]], Region] = partial(tuple.__new__, Region)
"""For inner loops: it runs no Python, where calling the class does."""
