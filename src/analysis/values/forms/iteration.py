"""MAP, REDUCE and the other functions that call a LAMBDA for each element. One abstract call stands for them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, ONE, SINGLE, Cells, Shape
from ....domains.coercion import to_number
from ....domains.functions import function
from ....domains.functions.rules.arrays import sized
from ....domains.functions.rules.results import copied, wholes
from ....domains.value import VALUES, Value
from ....formula import MAX_ROW, ast
from ....lattice import solve
from ...program import Unresolved
from ..evaluator import Evaluator, form
from ..operands import Closure, Operand, Span, one_of, options
from ..reading import PADDING, anything, as_value
from .lambdas import apply

_NESTED = v.failure(k.CALC | k.VALUE, "the LAMBDA may give an array where one value is wanted")
_NO_SIZE = v.failure(k.VALUE | k.CALC | k.NUM, "the size of the array may be out of range")


def _callee(evaluator: Evaluator, node: ast.Node, count: int) -> Operand:
    """A LAMBDA, or the bare name of a function, as in `BYROW(A1:C9,SUM)`."""
    if (
        isinstance(node, ast.Name)
        and function(node.name.upper())
        and node.name.casefold() not in evaluator.scope
        and evaluator.resolver.name(node, evaluator.sheet) is Unresolved.NO_NAME
    ):
        return _calling(node.name.upper(), count)
    return evaluator.ranged(node)


@cache
def _calling(name: str, count: int) -> Closure:
    parameters = tuple(f"argument {place}" for place in range(count))
    return Closure(parameters, ast.Call(name, tuple(map(ast.Name, parameters))), {})


def _pieces(evaluator: Evaluator, node: ast.Node, piece: Callable[[Shape], Shape]) -> tuple[Operand, Shape]:
    """Any element, row or column of an array, and the array's shape. Those of a range are references."""
    operand = evaluator.ranged(node, array=True)
    found: list[Operand] = []
    for option in options(operand):
        if isinstance(option, Span):
            found.append(Span.within(option.hull, *piece(option.shape).sides))
        else:
            cells = evaluator.gather(option)
            shape = piece(cells.shape)
            found.append(
                copied(cells)
                if shape == SINGLE and not cells.nested
                else Cells.filled(copied(cells), shape, cells.nested)
            )
    return one_of(found), evaluator.gather(operand).shape


def _element(evaluator: Evaluator, result: Operand) -> Value:
    cells = evaluator.gather(result)
    return copied(cells) if cells.shape == SINGLE else v.join(copied(cells), _NESTED)


def _collected(evaluator: Evaluator, value: Value, shape: Shape, sources: Sequence[Operand]) -> Operand:
    """The array of results. Where an array is an error, or the call is faulty, one error may stand for the whole."""
    errors = [evaluator.gather(source).value for source in sources] if shape.size.fewest == 1 else []
    value = v.carry(value, *errors)
    return Cells.filled(value, shape.join(SINGLE) if value.kinds & (k.CALC | k.VALUE | k.NAME) else shape)


@form("MAP")
def _map(evaluator: Evaluator, node: ast.Call) -> Operand:
    elements, shapes = zip(*(_pieces(evaluator, given, lambda _: SINGLE) for given in node.arguments[:-1]), strict=True)
    shape = shapes[0]
    if len(shapes) > 1 and not (shape.size.exact and all(other == shape for other in shapes)):
        elements, shape = tuple(one_of([element, PADDING]) for element in elements), ANY_SHAPE
    value = _element(evaluator, apply(evaluator, _callee(evaluator, node.arguments[-1], len(elements)), elements))
    return _collected(evaluator, v.join(value, _NO_SIZE) if shape is ANY_SHAPE else value, shape, elements)


def _by_line(down: bool, evaluator: Evaluator, node: ast.Call) -> Operand:
    if len(node.arguments) < 2:
        return v.failure(k.CALC | k.VALUE, "there is no LAMBDA to call")
    line, shape = _pieces(evaluator, node.arguments[0], lambda s: Shape(ONE, s.columns) if down else Shape(s.rows, ONE))
    value = _element(evaluator, apply(evaluator, _callee(evaluator, node.arguments[1], 1), [line]))
    return _collected(evaluator, value, Shape(shape.rows, ONE) if down else Shape(ONE, shape.columns), [line])


form("BYROW")(partial(_by_line, True))
form("BYCOL")(partial(_by_line, False))


@form("MAKEARRAY")
def _make_array(evaluator: Evaluator, node: ast.Call) -> Operand:
    given = [evaluator.scalar(argument) for argument in node.arguments[:2]]
    counts = [to_number(as_value(count)) for count in given]
    rows, columns = (count.number or interval.ZERO for count in counts)
    shape = None if any(isinstance(count, Cells) for count in given) else sized(rows, columns)
    places = [wholes(1, min(max(interval.truncated(count).high, 1), MAX_ROW)) for count in (rows, columns)]
    value = _element(evaluator, apply(evaluator, _callee(evaluator, node.arguments[2], 2), places))
    errors = v.carry(v.NOTHING if shape else _NO_SIZE, *counts)
    return one_of([_collected(evaluator, value, shape or ANY_SHAPE, ()), errors])


def _accumulate(keeps_steps: bool, evaluator: Evaluator, node: ast.Call) -> Operand:
    """REDUCE and SCAN. With no first value, the first element is that."""
    start, source, step = (ast.Missing(), *node.arguments)[-3:]
    element, shape = _pieces(evaluator, source, lambda _: SINGLE)
    seed = one_of([element, v.BLANK]) if isinstance(start, ast.Missing) else evaluator.ranged(start)
    callee = _callee(evaluator, step, 2)
    first = apply(evaluator, callee, [seed, element])
    if isinstance(start, ast.Missing):
        first = one_of([first, element])
    steps = _repeated(evaluator, first, lambda total: apply(evaluator, callee, [total, element]))
    steps = one_of([steps, evaluator.gather(seed).value.only(k.CARRIED)])
    if keeps_steps:
        return _collected(evaluator, _element(evaluator, steps), shape, [element])
    return one_of([steps, evaluator.gather(element).value.only(k.CARRIED if shape.size.fewest == 1 else 0)])


def _repeated(evaluator: Evaluator, first: Operand, step: Callable[[Operand], Operand]) -> Operand:
    """All that any number of further steps can give: single values if they stay so, and else arrays of any shape."""
    results = [evaluator.gather(first)]
    places = any(isinstance(option, Span) for option in options(first))
    for shape in (SINGLE, ANY_SHAPE):

        def total(value: Value, shape: Shape = shape) -> Operand:
            return value if shape == SINGLE and not places else Cells.filled(value, shape, places)

        def rule(_rule: None, read: Callable[[None], Value]) -> list[tuple[None, Value]]:
            nonlocal places
            result = step(total(v.join(results[0].value, read(None))))
            places = places or any(
                not isinstance(o, Value | Cells) or (isinstance(o, Cells) and o.nested) for o in options(result)
            )
            results.append(evaluator.gather(result))
            return [(None, v.join(results[0].value, copied(results[-1])))]

        were_places = places
        value = solve(VALUES, [None], rule, widen_after=1).get(None, v.NOTHING)
        if places == were_places and (shape != SINGLE or all(cells.shape == SINGLE for cells in results)):
            return total(value)
    return anything("the running result may be a reference")


form("REDUCE")(partial(_accumulate, False))
form("SCAN")(partial(_accumulate, True))
