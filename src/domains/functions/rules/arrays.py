"""Rules for functions that make or rearrange arrays: what any element can be, and the shape."""

from __future__ import annotations

from functools import partial

from ....formula import MAX_COLUMN, MAX_ROW
from ... import interval
from ... import kinds as k
from ... import value as v
from ...cells import ONE as ONE_LINE
from ...cells import SINGLE, Cells, Shape, Size
from ...coercion import to_number
from ...interval import Interval
from ...value import Value
from ..table import rule
from .results import ONE, among, any_of, array, copied, inside, may_be_single, risk, wholes

MOST_ELEMENTS = 10_000_000
"""Excel runs out of room for an array some way above this."""

_MISFIT = "the arrays may not fit each other"


def sized(rows: Interval, columns: Interval) -> Shape | None:
    """The shape that two numbers ask for, where it is sure to be possible."""
    if not (inside(rows, 1, MAX_ROW) and inside(columns, 1, MAX_COLUMN)) or rows.high * columns.high > MOST_ELEMENTS:
        return None
    return Shape(*(Size(max(int(x.low), 1), int(x.high)) for x in map(interval.truncated, (rows, columns))))


def _up_to(size: Size) -> Size:
    return Size(1, size.most)


@rule("SEQUENCE", defaults=True)
def _sequence(
    rows: Interval = ONE, columns: Interval = ONE, start: Interval = ONE, step: Interval = ONE
) -> Value | Cells:
    shape = sized(rows, columns)
    most = shape or Shape(*(Size(1, int(min(max(x.high + 1, 1), MAX_ROW))) for x in (rows, columns)))
    numbers = v.number(interval.total([(start, 1, 1), (step, 0, most.size.most - 1)]))
    return array(numbers, most, risk(not shape, k.VALUE | k.CALC | k.NUM, "the size of the array may be out of range"))


@rule("TRANSPOSE")
def _transpose(cells: Cells) -> Value | Cells:
    return array(copied(cells), Shape(cells.shape.columns, cells.shape.rows))


@rule("FILTER")
def _filter(cells: Cells, keep: Cells, otherwise: Cells | None = None) -> Value | Cells:
    rows, columns = cells.shape.sides
    down = rows.exact and keep.shape == Shape(rows, ONE_LINE)
    across = columns.exact and keep.shape == Shape(ONE_LINE, columns)
    shape = Shape(rows if across and not down else _up_to(rows), columns if down and not across else _up_to(columns))
    spare = copied(otherwise) if otherwise else v.BLANK
    return array(
        v.join(copied(cells), spare if otherwise else v.NOTHING),
        shape.join(otherwise.shape) if otherwise else shape,
        risk(spare.kinds & k.BLANK, k.CALC | (k.VALUE if otherwise else 0), "FILTER may keep nothing"),
        risk(not (down or across) or keep.value.kinds & k.TEXT, k.VALUE, "the condition may not fit the array"),
    )


@rule("UNIQUE", defaults=True)
def _unique(cells: Cells, by_column: Value = v.FALSE, only_once: Value = v.FALSE) -> Value | Cells:
    rows, columns = cells.shape.sides
    shape = Shape(
        _up_to(rows) if by_column.kinds & k.FALSE else rows, _up_to(columns) if by_column.kinds & k.TRUE else columns
    )
    return array(
        copied(cells), shape, risk(only_once.kinds & k.TRUE, k.CALC, "it may be that nothing occurs just once")
    )


def _one_among(argument: Cells | None, allowed: range | tuple[int, ...]) -> bool:
    """Whether an optional argument is left out, or is one of some numbers."""
    if argument is None:
        return True
    value = argument.value
    return argument.shape == SINGLE and value.kinds == k.NUMBER and among(value.number or ONE, allowed)


@rule("SORT", defaults=True)
def _sort(
    cells: Cells, index: Cells | None = None, order: Cells | None = None, by_column: Value = v.FALSE
) -> Value | Cells:
    sizes = zip(cells.shape.sides, (k.TRUE, k.FALSE), strict=True)
    keys = min(size.fewest for size, way in sizes if by_column.kinds & way)
    valid = _one_among(index, range(1, min(keys, MAX_COLUMN) + 1)) and _one_among(order, (-1, 1))
    return array(copied(cells), cells.shape, risk(not valid, k.VALUE, "the key or the order may not be valid"))


@rule("SORTBY")
def _sort_by(cells: Cells, *keys: Cells) -> Value | Cells:
    errors = v.join_all(key.value for key in keys).only(k.ERRORS)
    return array(copied(cells), cells.shape, errors, v.failure(k.VALUE, _MISFIT))


def _stack(down: bool, *arrays: Cells) -> Value | Cells:
    along, across = zip(*(cells.shape.sides[:: 1 if down else -1] for cells in arrays), strict=True)
    length = Size(sum(size.fewest for size in along), sum(size.most for size in along))
    width = Size(max(size.fewest for size in across), max(size.most for size in across))
    ragged = len(arrays) > 1 and any(size.fewest < width.most for size in across)
    value = any_of(*map(copied, arrays), risk(ragged, k.NA, "arrays of different sizes are padded"))
    absent = any(may_be_single(cells) and cells.value.kinds & k.BLANK for cells in arrays)
    return array(
        value,
        Shape(*(length, width)[:: 1 if down else -1]),
        risk(length.most > MAX_ROW, k.NUM | k.VALUE, "the array may be too large"),
        risk(absent, k.VALUE, "an array to stack may be left out"),
    )


rule("VSTACK")(partial(_stack, True))
rule("HSTACK")(partial(_stack, False))


def _flatten(
    down: bool, cells: Cells, skip: Interval = interval.ZERO, _by_column: Value = v.FALSE
) -> Value | Cells | None:
    if not inside(skip, 0, 3) or cells.shape.size.most > MAX_ROW:
        return None
    length = cells.shape.size if skip == interval.ZERO else _up_to(cells.shape.size)
    empty = risk(skip != interval.ZERO, k.CALC, "every element may be skipped")
    return array(copied(cells), Shape(*(length, ONE_LINE)[:: 1 if down else -1]), empty)


rule("TOCOL")(partial(_flatten, True))
rule("TOROW")(partial(_flatten, False))


def _choose(down: bool, cells: Cells, *indexes: Cells) -> Value | Cells:
    along, across = cells.shape.sides[:: 1 if down else -1]
    given = v.join_all(index.value for index in indexes)
    places = to_number(given).number or interval.ZERO
    valid = (
        given.kinds & k.PROPER == k.NUMBER
        and places.least >= 1
        and not places.zero
        and places.magnitude <= along.fewest
    )
    lists = all(1 in (index.shape.rows.most, index.shape.columns.most) for index in indexes)
    sizes = [index.shape.size for index in indexes]
    length = Size(sum(size.fewest for size in sizes), sum(size.most for size in sizes))
    outside = risk(not (valid and lists), k.VALUE, "an index may be outside the array")
    return array(copied(cells), Shape(*(length, across)[:: 1 if down else -1]), outside)


rule("CHOOSEROWS")(partial(_choose, True))
rule("CHOOSECOLS")(partial(_choose, False))


@rule("MMULT")
def _matrix_product(a: Cells, b: Cells) -> Value | Cells | None:
    left, right, inner = a.value, b.value, a.shape.columns
    if left.kinds & k.PROPER != k.NUMBER or right.kinds & k.PROPER != k.NUMBER or not (left.number and right.number):
        return None
    term = v.number(interval.multiply(left.number, right.number))
    numbers = v.carry(v.number(interval.total([(term.number or interval.ZERO, inner.fewest, inner.most)])), term)
    fits = inner.exact and inner == b.shape.rows
    return array(numbers, Shape(a.shape.rows, b.shape.columns), risk(not fits, k.VALUE, _MISFIT))


@rule("FREQUENCY")
def _frequency(data: Cells, bins: Cells) -> Value | Cells | None:
    if may_be_single(data) or (may_be_single(bins) and bins.value.kinds & k.PROPER != k.NUMBER):
        return None
    rows = Size(sum(fewest for _, fewest, _ in bins.numbers()) + 1, bins.shape.size.most + 1)
    return array(wholes(0, data.shape.size.most), Shape(rows, ONE_LINE))
