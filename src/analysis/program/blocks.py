"""From cells to blocks: rectangles that hold one formula pattern."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ...domains.pattern import Pattern
from ...formula import FormulaError, Region, ast, parse
from ...formula.region import as_region
from ...workbook.sheet import CONSTANT, Entry, Sheet, Source


class Block(Struct, frozen=True, eq=False):
    """A rectangle of one pattern, or of constants where `pattern` is None."""

    region: Region
    pattern: Pattern | None
    spans: bool = False
    """Whether it is one array formula over the region, written for its first cell, and not a filled one."""

    def formula(self, row: int, column: int) -> str | None:
        """The A1 text of one of its cells."""
        if self.spans:
            row, column = self.region.top, self.region.left
        return self.pattern.a1(row, column) if self.pattern else None

    def origin(self, part: Region) -> Region:
        """The cells that the references of `part` count from."""
        return self.region.first if self.spans else part

    def __str__(self) -> str:
        return str(self.region)


class Patterns:
    """Every pattern of a workbook, once."""

    def __init__(self) -> None:
        self.all: list[Pattern] = []
        self._known: dict[tuple[ast.Node | str, Entry], Pattern] = {}
        self._written: dict[tuple[str, int, int, Entry], Pattern] = {}

    def copy(self) -> Patterns:
        """The same patterns, in a table that can grow apart."""
        other = Patterns()
        other.all, other._known = self.all.copy(), self._known.copy()
        return other

    def of(self, source: Source) -> Pattern:
        row, column = source.extent[1:3] if source.extent else (source.row, source.column)
        written = source.text, row, column, source.entry  # a sheet is often a copy of another
        pattern = self._written.get(written)
        if pattern is None:
            try:
                new = Pattern(len(self.all), source, parse(source.text, row, column))
            except FormulaError as error:
                new = Pattern(len(self.all), source, None, error.with_traceback(None))
            pattern = self._written[written] = self._known.setdefault((new.tree or source.text, source.entry), new)
            if pattern is new:
                self.all.append(new)
        return pattern


def find_blocks(sheet: Sheet, patterns: Patterns) -> tuple[list[Block], NDArray[np.int32]]:
    """A sheet's formula blocks in reading order, and each cell's pattern number or `CONSTANT`."""
    if not sheet.sources:
        return [], sheet.formulas
    found = [patterns.of(source) for source in sheet.sources]
    numbers = np.array([*(pattern.number for pattern in found), CONSTANT], dtype=np.int32)[sheet.formulas]
    spanning = np.array([*(bool(source.extent and source.extent.size > 1) for source in sheet.sources), False])
    # Two array formulas side by side stay two blocks, though their text be the same.
    labels = np.where(spanning[sheet.formulas], -2 - sheet.formulas, numbers)
    return [
        Block(region, patterns.all[label]) if label >= 0 else Block(region, found[-2 - label], spans=True)
        for region, label in rectangles(sheet, labels, labels != CONSTANT)
    ], numbers


def rectangles(
    sheet: Sheet, labels: NDArray[np.integer], chosen: NDArray[np.bool_ | np.intp]
) -> list[tuple[Region, int]]:
    """The chosen cells as rectangles of one label, in reading order: runs down columns, joined where they line up."""
    keys, labels = sheet.keys[chosen], labels[chosen]
    if not len(keys):
        return []
    starts, ends = runs((keys[1:] - keys[:-1] != 1) | (labels[1:] != labels[:-1]))
    rows = sheet.rows[chosen]
    strips = np.array([sheet.columns[chosen][starts], rows[starts], rows[ends], labels[starts]])
    column, top, bottom, label = strips = strips[:, np.lexsort(strips[:2])]
    starts, ends = runs((column[1:] - column[:-1] != 1) | (strips[1:, 1:] != strips[1:, :-1]).any(axis=0))
    boxes = np.array([top[starts], column[starts], bottom[starts], column[ends], label[starts]]).T.tolist()
    return [(as_region((sheet.name, top, left, bottom, right)), label) for top, left, bottom, right, label in boxes]


def runs(breaks: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and last index of each run, given whether each item and the next are in different runs."""
    (found,) = breaks.nonzero()
    ends = np.empty(len(found) + 2, np.intp)
    ends[0], ends[1:-1], ends[-1] = -1, found, len(breaks)
    return ends[:-1] + 1, ends[1:]
