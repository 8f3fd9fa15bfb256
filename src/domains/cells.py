"""The abstract value of a range or an array: how many of its cells hold what, and its shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import Struct

from ..formula import MAX_COLUMN, MAX_ROW
from . import kinds as k
from . import value as v
from .interval import Interval
from .value import Value


class Size(Struct, frozen=True):
    fewest: int
    most: int

    @property
    def exact(self) -> int | None:
        return self.most if self.fewest == self.most else None

    def capped(self, most: int) -> Size:
        return self if self.most <= most else Size(min(self.fewest, most), most)

    def join(self, other: Size) -> Size:
        return Size(min(self.fewest, other.fewest), max(self.most, other.most))


ONE = Size(1, 1)


class Shape(Struct, frozen=True):
    rows: Size
    columns: Size

    @classmethod
    def exactly(cls, rows: int, columns: int) -> Shape:
        return cls(Size(rows, rows), Size(columns, columns))

    @property
    def sides(self) -> tuple[Size, Size]:
        return self.rows, self.columns

    @property
    def size(self) -> Size:
        return Size(self.rows.fewest * self.columns.fewest, self.rows.most * self.columns.most)

    def join(self, other: Shape) -> Shape:
        return self if self == other else Shape(self.rows.join(other.rows), self.columns.join(other.columns))


SINGLE = Shape(ONE, ONE)
ANY_SHAPE = Shape(Size(1, MAX_ROW), Size(1, MAX_ROW))
SHEET = Shape(Size(1, MAX_ROW), Size(1, MAX_COLUMN))


class Part(Struct, frozen=True):
    """From `fewest` to `most` of the cells hold something in `value`."""

    value: Value
    fewest: int
    most: int


class Cells(Struct, frozen=True):
    """Every cell is counted in one of the parts."""

    parts: Sequence[Part]
    shape: Shape
    nested: bool = False
    """Whether its elements may be references, so that a function of a range gives an array of results."""

    @classmethod
    def filled(cls, value: Value, shape: Shape, nested: bool = False) -> Cells:
        size = shape.size
        return cls((Part(value, size.fewest, size.most),), shape, nested)

    @property
    def value(self) -> Value:
        """What any one cell can hold."""
        return self.parts[0].value if len(self.parts) == 1 else v.join_all([part.value for part in self.parts])

    def numbers(self) -> list[tuple[Interval, int, int]]:
        """Its numbers, with the fewest and most of each, provided that no cell holds an error."""
        return [
            (part.value.number, part.fewest if part.value.kinds & k.PROPER == k.NUMBER else 0, part.most)
            for part in self.parts
            if part.value.number
        ]

    def how_many(self, kinds: int) -> Size:
        """How many cells are of these kinds."""
        others = (k.PROPER | k.ERRORS) & ~kinds
        fewest = sum(part.fewest for part in self.parts if not part.value.kinds & others)
        most = sum(part.most for part in self.parts if part.value.kinds & kinds)
        return Size(min(fewest, most), most)


def either(choices: Sequence[Cells]) -> Cells:
    """One of several ranges or arrays."""
    if len(choices) == 1:
        return choices[0]
    shape, value, nested = choices[0].shape, v.NOTHING, False
    fewest, most = shape.size.fewest, 0
    for choice in choices:
        count, surely_some = 0, False
        for part in choice.parts:
            count, surely_some = count + part.most, surely_some or part.fewest > 0
        fewest, most = min(fewest, choice.shape.size.fewest, count) * surely_some, max(most, count)
        shape, value, nested = shape.join(choice.shape), v.join(value, choice.value), nested or choice.nested
    return Cells((Part(value, fewest, most),), shape, nested)


def broadcast(shapes: Iterable[Shape]) -> tuple[Shape, bool]:
    """The shape of an operation on arrays, and whether a smaller one may be padded with #N/A to fit it."""
    sizes, padded = [], False
    for along in zip(*[shape.sides for shape in shapes], strict=True):
        long = [size for size in along if size.most > 1]
        padded = padded or (
            len(long) > 1 and len({end for size in long for end in (max(size.fewest, 2), size.most)}) > 1
        )
        sizes.append(Size(max(size.fewest for size in along), max(size.most for size in along)))
    return Shape(*sizes), padded
