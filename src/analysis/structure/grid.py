"""A sheet in the product of the structure domains, as runs of equal elements along either axis."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domains.kit import StructureDomain, StyledCell
from ...domains.pattern import PATTERNS, Pattern
from ...domains.type import TYPES, Type
from ...formula import Region
from ...lattice import Product
from ...workbook.sheet import CONSTANT, ROW_BITS, Sheet
from ..program import Program
from ..program.blocks import runs
from .cell_types import TYPE_CODES
from .shapes import Axis

_POSITION = (1 << ROW_BITS) - 1

Element = tuple[Any, ...]
"""Type, pattern, and an element of each added domain."""


class Run(NamedTuple):
    """Neighbouring cells of one line that no domain tells apart."""

    start: int
    end: int
    type: Type
    pattern: Pattern | None
    element: Element
    """What must join below top within a range. A formula's type is left out: its pattern holds it together."""


class Grid:
    def __init__(
        self, sheet: Sheet, program: Program, types: NDArray[np.uint8], domains: Sequence[StructureDomain[Any]]
    ) -> None:
        self.sheet = sheet
        self.workbook = program.workbook
        self.types = types
        """For each cell, an index into `TYPE_CODES`."""
        self.patterns = program.pattern_numbers[sheet.name]
        self.lattice = Product(TYPES, PATTERNS, *(domain.lattice for domain in domains))
        self._program = program
        self._marks, self._added = self._mark(domains)
        self._lines: dict[Axis, tuple[Sequence[int], Sequence[int], Sequence[int]]] = {}
        self._descriptions: dict[int, tuple[Type, Pattern | None, Element]] = {}

    def join(self, a: Element, b: Element) -> Element | None:
        """The join, or None where it is no longer homogeneous."""
        if a is b:
            return a
        joined = self.lattice.join(a, b)
        return None if any(map(_same, joined, self.lattice.top)) else joined

    def lines(self, axis: Axis, region: Region) -> list[int]:
        """The columns, or rows, in which the region has cells."""
        positions = self.sheet.columns if axis is Axis.DOWN else self.sheet.rows
        lines: list[int] = np.unique(positions[self.sheet.select(region)]).tolist()
        return lines

    def runs(self, axis: Axis, line: int, start: int, end: int) -> list[Run]:
        """The runs of one column or row, clipped to the positions from `start` to `end`."""
        starts, ends, codes = self._lines.get(axis) or self._lines.setdefault(axis, self._encode(axis))
        first = bisect_left(ends, line << ROW_BITS | start)
        known = self._descriptions
        return [
            Run(
                max(starts[at] & _POSITION, start),
                min(ends[at] & _POSITION, end),
                *(known.get(codes[at]) or self._describe(codes[at])),
            )
            for at in range(first, bisect_left(starts, line << ROW_BITS | end + 1, first))
        ]

    def region(self, axis: Axis, line: int, start: int, end: int) -> Region:
        name = self.sheet.name
        return Region(name, start, line, end, line) if axis is Axis.DOWN else Region(name, line, start, line, end)

    def _encode(self, axis: Axis) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        keys = self.sheet.keys
        codes = ((self.patterns.astype(np.int64) - CONSTANT) * len(self._added) + self._marks) * len(TYPE_CODES)
        codes += self.types
        if not len(keys):
            return (), (), ()
        if axis is Axis.ACROSS:
            order = self.sheet.rows.argsort(kind="stable")
            keys, codes = (self.sheet.rows.astype(np.int64) << ROW_BITS | self.sheet.columns)[order], codes[order]
        first, last = runs((np.diff(keys) != 1) | (codes[1:] != codes[:-1]))
        return keys[first].data, keys[last].data, codes[first].data

    def _describe(self, code: int) -> tuple[Type, Pattern | None, Element]:
        rest, type_code = divmod(code, len(TYPE_CODES))
        number, mark = divmod(rest, len(self._added))
        pattern = self._program.patterns.all[number + CONSTANT] if number else None
        cell_type = TYPE_CODES[type_code]
        element = (TYPES.bottom if pattern else cell_type, pattern, *self._added[mark])
        return self._descriptions.setdefault(code, (cell_type, pattern, element))

    def _mark(self, domains: Sequence[StructureDomain[Any]]) -> tuple[NDArray[np.int64] | int, list[Element]]:
        """Each cell's index into the distinct elements of the added domains, and those elements."""
        if not domains or not len(self.sheet):
            return 0, [()]
        sheet, styles = self.sheet, self.workbook.styles
        cells = (
            StyledCell(Region.cell(sheet.name, row, column), sheet.value(index), styles[style])
            for index, (row, column, style) in enumerate(np.stack([sheet.rows, sheet.columns, sheet.styles]).T.tolist())
        )
        distinct: dict[Element, int] = {}
        marks = [distinct.setdefault(tuple(domain.of(cell) for domain in domains), len(distinct)) for cell in cells]
        return np.array(marks), list(distinct)


def _same(a: object, b: object) -> bool:
    return a is b or a == b
