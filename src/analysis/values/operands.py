"""What an expression can stand for before anything asks for its value."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct

from ...domains import value as v
from ...domains.cells import ONE, SINGLE, Cells, Shape, Size
from ...domains.value import Value
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ..program import Read
from ..program.reads import Ends


class Span(Struct, frozen=True):
    """A reference of some `shape` that lies somewhere in `hull`. It may differ from cell to cell of a block."""

    hull: Region
    shape: Shape
    core: Region | None = None
    """Cells that it always holds."""
    guarded: Value | None = None
    """Its one value, where a guard has narrowed that."""

    @classmethod
    def exactly(cls, region: Region) -> Span:
        return cls(region, Shape.exactly(region.height, region.width), region)

    @classmethod
    def within(cls, hull: Region, rows: Size, columns: Size) -> Span:
        _, top, left, bottom, right = hull
        height, width = bottom - top + 1, right - left + 1
        shape = Shape(rows.capped(height), columns.capped(width))
        return cls(hull, shape, hull if rows.fewest >= height and columns.fewest >= width else None)

    @classmethod
    def of(cls, read: Read, cells: Region) -> Span:
        """What a read is for some formula cells."""
        sheet, rows, columns, _ = read
        hull = read.over(cells)
        if rows[0] == rows[1] and columns[0] == columns[1]:
            return cls(hull, SINGLE)
        shape = Shape(
            _size(rows, cells.top, cells.bottom, MAX_ROW), _size(columns, cells.left, cells.right, MAX_COLUMN)
        )
        if shape.rows.fewest * shape.columns.fewest == hull.size:
            return cls(hull, shape, hull)
        last = Region.cell(sheet, cells.bottom, cells.right)
        wrapped = (
            shape.rows.most == MAX_ROW != shape.rows.fewest or shape.columns.most == MAX_COLUMN != shape.columns.fewest
        )
        return cls(hull, shape, None if wrapped else read.over(cells.first).intersection(read.over(last)))

    def transposed(self) -> Span:
        return Span(
            self.hull.transposed(), Shape(self.shape.columns, self.shape.rows), self.core and self.core.transposed()
        )


@lru_cache(maxsize=1 << 14)
def fixed_span(read: Read) -> Span:
    """`Span.of` for a read whose ends are all fixed."""
    hull = read.over(Region.cell(read.sheet, 1, 1))
    return Span(hull, SINGLE, hull) if hull.size == 1 else Span.exactly(hull)


def _size(ends: Ends, first: int, last: int, limit: int) -> Size:
    start, end = ends
    if start == end:
        return ONE
    places = start.at(first), end.at(first), start.at(last), end.at(last)
    if min(places) < 1 or max(places) > limit:
        return Size(1, limit)
    one, other = places[1] - places[0], places[3] - places[2]
    return Size(min(abs(one), abs(other)) + 1 if one * other > 0 else 1, max(abs(one), abs(other)) + 1)


class Areas(Struct, frozen=True):
    """Several references at once: a union, or one range on several sheets."""

    spans: tuple[Span, ...]


class Closure(Struct, frozen=True):
    """A LAMBDA, with the variables that it can see."""

    parameters: tuple[str, ...]
    body: ast.Node
    scope: Mapping[str, Operand]


class Either(Struct, frozen=True):
    """One of several operands. Make one with `one_of`, which joins its values into the last option."""

    options: tuple[Value | Cells | Span | Areas | Closure, ...]


Operand = Value | Cells | Span | Areas | Closure | Either
Evaluated = Value | Cells


def one_of(operands: Iterable[Operand]) -> Operand:
    value = v.NOTHING
    others: list[Value | Cells | Span | Areas | Closure] = []
    for operand in operands:
        if type(operand) is Value:
            if operand is not v.NOTHING:
                value = v.join(value, operand)
        elif type(operand) is Either:
            others += operand.options
            if type(last := others[-1]) is Value:
                value = v.join(value, last)
                others.pop()
        else:
            others.append(operand)  # type: ignore[arg-type]
    if value.kinds or not others:
        others.append(value)
    return others[0] if len(others) == 1 else Either(tuple(others))


def options(operand: Operand) -> tuple[Value | Cells | Span | Areas | Closure, ...]:
    return operand.options if type(operand) is Either else (operand,)  # type: ignore[return-value]
