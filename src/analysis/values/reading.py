"""From operands to values: reading references, implicit intersection, and mapping over arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum

from ...domains import kinds as k
from ...domains import value as v
from ...domains.cells import ANY_SHAPE, ONE, SINGLE, Cells, Part, Shape, Size, broadcast, either
from ...domains.coercion import to_number
from ...domains.value import Value
from ...formula import Region
from .operands import Areas, Closure, Either, Evaluated, Operand, Span, one_of, options
from .store import Store, by_signature

NO_INTERSECTION = v.failure(k.VALUE, "a range is used as one value, and may not cross the formula's row or column")
PADDING = v.failure(k.NA, "arrays of different sizes are padded")
_SEVERAL_AREAS = v.failure(k.VALUE | k.REF, "several areas are used where one is wanted")
_NOT_CALLED = v.failure(k.CALC | k.VALUE, "a LAMBDA is used without being called")


class Context(Enum):
    """What a range means where one value is wanted."""

    SINGLE = "the cell in the formula's own row or column"
    ARRAY = "each of its cells in turn"
    EITHER = "one or the other: Excel's rules here are not worth guessing at"


INTERSECTING, MAPPING, UNSURE = Context  # a global is several times quicker to look up than a member

ROWS, COLUMNS = 1, 2
"""The two sides of a formula's own place, as bits."""


class Reading:
    """The part of the evaluator that knows about cells, and not about syntax."""

    looked_at = 0
    """The sides of its own place on which what it has worked out depends."""

    def __init__(self, store: Store, place: Region, context: Context) -> None:
        self.store = store
        self.added = store.inputs.added
        self.sheet = place.sheet
        self.place = place
        """`cells`, for code that notes in `looked_at` just which sides it uses."""
        self.context = context
        self.regions_read: list[Region] = []

    @property
    def cells(self) -> Region:
        """The formula cells being evaluated. A result must hold for each of them."""
        self.looked_at = ROWS | COLUMNS
        return self.place

    def read(self, region: Region) -> Value:
        self.regions_read.append(region)
        return self.store.value(region)

    def single(self, operand: Operand) -> Evaluated:
        """An operand where one value is wanted. It stays an array where the formula may map over it."""
        if type(operand) is Value:
            return operand
        if type(operand) is Span:
            hull, shape, guarded = operand.hull, operand.shape, operand.guarded
            if shape == SINGLE:
                return guarded or self.read(hull)
            if self.context is INTERSECTING:
                return guarded or self.single(self.intersect(operand))
            if self.context is MAPPING:
                return self.contents(operand)
            value = v.join_all([self.read(hull), *(o for o in options(self.intersect(operand)) if type(o) is Value)])
            return Cells.filled(value, shape.join(SINGLE))
        if type(operand) is Either:
            found = [self.single(choice) for choice in operand.options]
            values = [one for one in found if type(one) is Value]
            return v.join_all(values) if len(values) == len(found) else either([as_cells(one) for one in found])
        if type(operand) is Cells:
            return operand
        return _SEVERAL_AREAS if type(operand) is Areas else _NOT_CALLED

    def intersect(self, span: Span) -> Operand:
        """Implicit intersection."""
        hull, shape, core = span.hull, span.shape, span.core
        _, top, left, bottom, right = self.place
        self.looked_at |= ROWS * (shape.rows.most > 1) | COLUMNS * (shape.columns.most > 1)
        if shape.rows.most == 1:
            top, bottom = hull.top, hull.bottom
        if shape.columns.most == 1:
            left, right = hull.left, hull.right
        rows_cross = shape.rows.most == 1 or (core and core.top <= top and bottom <= core.bottom)
        columns_cross = shape.columns.most == 1 or (core and core.left <= left and right <= core.right)
        if shape.rows.fewest == 1:
            top, bottom = hull.top, hull.bottom
        if shape.columns.fewest == 1:
            left, right = hull.left, hull.right
        crossing = hull.intersection(Region(hull.sheet, top, left, bottom, right))
        if crossing is None:
            return NO_INTERSECTION
        return one_of([Span(crossing, SINGLE), *([] if rows_cross and columns_cross else [NO_INTERSECTION])])

    def contents(self, span: Span) -> Cells:
        hull, shape, core, guarded = span.hull, span.shape, span.core, span.guarded
        if guarded and shape == SINGLE:
            return Cells.filled(guarded, SINGLE)
        self.regions_read.append(hull)
        shares = self.store.shares(hull)
        rows, columns = shape.rows, shape.columns
        fewest, most, size = rows.fewest * columns.fewest, rows.most * columns.most, hull.size
        if fewest == size:
            return Cells([Part(value, count, count) for value, count in shares], shape)
        if len(shares) == 1:
            return Cells([Part(value, min(count, fewest), min(count, most)) for value, count in shares], shape)
        held = by_signature(self.store.shares(core)) if core else {}
        return Cells(
            [
                Part(value, max(held[key][1] if key in held else 0, fewest - (size - count)), min(count, most))
                for key, (value, count) in by_signature(shares).items()
            ],
            shape,
        )

    def gather(self, operand: Operand, numeric: bool = False) -> Cells:
        """An operand where a range is wanted. With `numeric`, a value given directly is taken as a number."""
        match operand:
            case Span():
                return self.contents(operand)
            case Value():
                if not numeric or not operand.kinds & (k.PROPER & ~k.NUMBER):
                    return Cells.filled(operand, SINGLE)
                number = to_number(operand)
                if self.added:
                    number = self.added.converted(operand, number)
                return Cells.filled(v.join(number, operand), SINGLE)  # Excel skips some, as if from a range
            case Areas(spans):
                parts = [part for span in spans for part in self.contents(span).parts]
                count = Size(1, sum(part.most for part in parts))
                return Cells([*parts, *([] if numeric else [Part(_SEVERAL_AREAS, 0, 1)])], Shape(count, count))
            case Either(choices):
                *others, last = choices
                if type(last) is Value and not last.kinds & ~k.MARKS:  # no choice, but a note on the others
                    held = either([self.gather(choice, numeric) for choice in others])
                    return Cells([*held.parts, Part(last, 0, 0)], held.shape, held.nested)
                return either([self.gather(choice, numeric) for choice in choices])
            case Closure():
                return Cells.filled(_NOT_CALLED, SINGLE)
        return operand

    def mapped(self, apply: Callable[..., Evaluated], operands: Sequence[Evaluated], sure: bool = True) -> Evaluated:
        """A function of single values over operands that may be arrays. Unless `sure`, it may take just one of each."""
        arrays = [operand for operand in operands if type(operand) is Cells]
        if not arrays:
            return apply(*operands)
        shape, padded = broadcast([array.shape for array in arrays])
        padding = PADDING if padded else v.NOTHING
        result = apply(*[v.join(one.value, padding) if isinstance(one, Cells) else one for one in operands])
        if isinstance(result, Cells):
            return Cells.filled(v.join(v.join(result.value, padding), NO_INTERSECTION), ANY_SHAPE, result.nested)
        return Cells.filled(v.join(result, padding), shape if sure else shape.join(Shape(ONE, ONE)))


def as_cells(evaluated: Evaluated) -> Cells:
    return evaluated if isinstance(evaluated, Cells) else Cells.filled(evaluated, SINGLE)


def as_value(evaluated: Evaluated) -> Value:
    return evaluated if isinstance(evaluated, Value) else evaluated.value


def anything(cause: str) -> Cells:
    """The top of operands: any value, array or reference."""
    return Cells.filled(v.unknown(cause), ANY_SHAPE, nested=True)
