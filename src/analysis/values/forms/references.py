"""The operators on references, and the functions that ask where one is."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, ONE, SHEET, SINGLE, Cells, Shape, Size
from ....domains.value import Value
from ....formula import MAX_COLUMN, MAX_ROW, ast
from ....workbook.sheet import Entry
from ..evaluator import Evaluator, form
from ..operands import Areas, Operand, Span, one_of, options
from ..reading import INTERSECTING, MAPPING, anything, as_value

NOT_A_REFERENCE = v.failure(k.VALUE, "a reference is wanted, and this may not be one")
_DISJOINT = v.failure(k.NULL, "the ranges may not cross")
_NO_SPILL = v.failure(k.REF, "the cell may not hold a spilled array")

MOST_ALTERNATIVES = 256
"""References that one expression may stand for."""


def over_spans(evaluator: Evaluator, operand: Operand, apply: Callable[[Span], Operand]) -> Operand:
    """Something that only a plain reference can give."""
    results: list[Operand] = []
    for option in options(operand):
        if isinstance(option, Span):
            results.append(apply(option))
        elif isinstance(option, Value):
            results.append(v.carry(NOT_A_REFERENCE if option.kinds & k.PROPER else v.NOTHING, option))
        elif isinstance(option, Cells) and not option.nested:
            results.append(v.carry(NOT_A_REFERENCE, option.value))
        else:
            results.append(evaluator.lost("a reference is made from one that is not known"))
    return one_of(results)


def _combine(pair: Callable[[Span, Span], Operand], evaluator: Evaluator, node: ast.Operation) -> Operand:
    result = evaluator.ranged(node.operands[0])
    for operand in node.operands[1:]:
        right = evaluator.ranged(operand)
        if len(options(result)) * len(options(right)) > MOST_ALTERNATIVES:
            return evaluator.lost("a range may have too many different ends")
        errors = [option.only(k.CARRIED) for option in options(right) if isinstance(option, Value)]
        paired = over_spans(evaluator, result, lambda a, b=right: over_spans(evaluator, b, partial(pair, a)))  # type: ignore[misc]
        result = one_of([paired, *errors])
    return result


def _range(a: Span, b: Span) -> Operand:
    if a.hull.sheet != b.hull.sheet:
        return v.failure(k.VALUE | k.REF, "the ends of a range are on different sheets")
    hull = a.hull.hull(b.hull)
    cores = [span.core or span.hull for span in (a, b) if span.core or span.hull.size == 1]
    core = cores[0].hull(cores[-1]) if cores else None
    rows = max(a.shape.rows.fewest, b.shape.rows.fewest, core.height if core else 1)
    columns = max(a.shape.columns.fewest, b.shape.columns.fewest, core.width if core else 1)
    return Span(hull, Shape(Size(rows, hull.height), Size(columns, hull.width)), core)


def _intersection(a: Span, b: Span) -> Operand:
    if a.hull.sheet != b.hull.sheet:
        return v.failure(k.VALUE | k.NULL, "ranges on different sheets do not cross")
    common = a.hull.intersection(b.hull)
    if common is None:
        return _DISJOINT
    if a.shape.size.fewest == a.hull.size and b.shape.size.fewest == b.hull.size:
        return Span.exactly(common)
    rows, columns = (
        Size(1, min(one.most, other.most)) for one, other in zip(a.shape.sides, b.shape.sides, strict=True)
    )
    return one_of([Span.within(common, rows, columns), _DISJOINT])


@form(":")
def _between(evaluator: Evaluator, node: ast.Operation) -> Operand:
    """Where values decide an end, they decide the cells between the ends too."""
    return evaluator.noted(_combine(_range, evaluator, node))


form(" ")(partial(_combine, _intersection))


@form(",")
def _union(evaluator: Evaluator, node: ast.Operation) -> Operand:
    operands = [evaluator.ranged(operand) for operand in node.operands]
    spans = [o.spans if isinstance(o, Areas) else (o,) if isinstance(o, Span) else () for o in operands]
    if all(spans) and len({span.hull.sheet for group in spans for span in group}) == 1:
        return Areas(tuple(span for group in spans for span in group))
    held = v.join_all(evaluator.gather(operand).value for operand in operands)
    return Cells.filled(v.join(held, NOT_A_REFERENCE), ANY_SHAPE, nested=True)


@form("+")
def _plus(evaluator: Evaluator, node: ast.Unary) -> Operand:
    """It coerces nothing, but what was a reference is now a value."""
    return evaluator.scalar(node.operand)


@form("@")
def _at(evaluator: Evaluator, node: ast.Unary) -> Operand:
    found = options(evaluator.evaluate(node.operand))
    return one_of(
        evaluator.intersect(o) if isinstance(o, Span) else o.value if isinstance(o, Cells) else o for o in found
    )


@form("#")
def _spill(evaluator: Evaluator, node: ast.Unary) -> Operand:
    def spilled(span: Span) -> Operand:
        if span.hull.size > 1:
            return evaluator.lost("the cell whose spill is read differs from row to row")
        extent = evaluator.resolver.spill(span.hull)
        if extent is None:
            return one_of([span, _NO_SPILL])
        held, store = evaluator.read(extent), evaluator.store
        failed = _NO_SPILL if held.kinds & k.ERRORS else v.NOTHING
        if held.kinds & k.SPILL and store.resizes(store.program.blocks_in(span.hull)[0]):
            evaluator.noted(Span.exactly(extent))
            return one_of([Cells.filled(held, SHEET, nested=True), failed])
        return one_of([Span.exactly(extent), failed])

    return evaluator.noted(over_spans(evaluator, evaluator.ranged(node.operand), spilled))


def _position(down: bool, evaluator: Evaluator, node: ast.Call) -> Operand:
    """ROW and COLUMN."""

    def numbers(span: Span) -> Operand:
        span = span if down else span.transposed()
        hull, shape = span.hull, span.shape
        value = v.number(interval.between(float(hull.top), float(hull.bottom), whole=True))
        if shape.rows == ONE or evaluator.context is INTERSECTING:
            return value
        size = shape.rows if evaluator.context is MAPPING else shape.rows.join(ONE)
        return Cells.filled(value, Shape(size, ONE) if down else Shape(ONE, size))

    if not node.arguments or isinstance(node.arguments[0], ast.Missing):
        if evaluator.spans and evaluator.pattern.entry is not Entry.DYNAMIC:
            return numbers(Span.exactly(evaluator.extent))
        return numbers(Span(evaluator.cells, SINGLE))
    operand = evaluator.ranged(node.arguments[0])
    if any(isinstance(option, Cells | Areas) for option in options(operand)):
        value = v.number(interval.between(1.0, float(MAX_ROW if down else MAX_COLUMN), whole=True))
        return Cells.filled(v.carry(v.join(value, NOT_A_REFERENCE), evaluator.gather(operand).value), ANY_SHAPE)
    return over_spans(evaluator, operand, numbers)


def _extent(down: bool, evaluator: Evaluator, node: ast.Call) -> Operand:
    """ROWS and COLUMNS."""
    results: list[Operand] = []
    for option in options(evaluator.ranged(node.arguments[0], array=True)):
        if isinstance(option, Cells) and option.nested:
            return anything("the size of a reference that is not known")
        shape = option.shape if isinstance(option, Span | Cells) else SINGLE
        size = shape.rows if down else shape.columns
        results.append(v.number(interval.between(float(size.fewest), float(size.most), whole=True)))
        if not isinstance(option, Span) and shape.size.fewest == 1:
            results.append(as_value(evaluator.single(option)).only(k.CARRIED))
    return one_of(results)


form("ROW")(partial(_position, True))
form("COLUMN")(partial(_position, False))
form("ROWS")(partial(_extent, True))
form("COLUMNS")(partial(_extent, False))
