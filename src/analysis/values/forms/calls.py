"""Calling a function by its row in the table: coercion, errors and arrays are handled here, once."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, SINGLE, Cells
from ....domains.coercion import stored, to_boolean, to_number, to_text
from ....domains.functions import RULES, Family, Function, Role, function
from ....domains.value import Value
from ....formula import ast
from ...program import Unresolved
from ..evaluator import Evaluator, form
from ..operands import Evaluated, Operand, Span, options
from ..reading import Context, anything, as_value
from .lambdas import apply

_REFUSED = v.failure(k.VALUE | k.NA, "the function refuses a boolean, a range or an empty argument")
_COERCIONS: dict[Role, Callable[[Value], Value]] = {
    Role.NUMBER: to_number,
    Role.STRICT_NUMBER: lambda x: v.join(to_number(x), _REFUSED) if x.kinds & k.BOOLEAN else to_number(x),
    Role.STRICT_VALUE: lambda x: v.join(x, _REFUSED) if x.kinds & k.BOOLEAN else x,
    Role.TEXT: to_text,
    Role.BOOLEAN: to_boolean,
}


@form("call")
def call(evaluator: Evaluator, node: ast.Call | ast.Apply) -> Operand:
    if isinstance(node, ast.Apply):
        return _call_operand(evaluator, node.function, node.arguments)
    row = function(node.name) if node.prefix is None else None
    variable = bool(evaluator.scope) and node.name.casefold() in evaluator.scope
    if row is None:
        if variable or not isinstance(evaluator.resolver.name(node, evaluator.cells.sheet), Unresolved):
            return _call_operand(evaluator, ast.Name(node.name, node.prefix), node.arguments)
        return evaluator.lost("a data table" if node.name == "TABLE" else f"{node.name} is not a function of Excel")
    if variable:
        return evaluator.lost(f"{node.name} is both a function and a variable")
    if not row.accepts(len(node.arguments)):
        return anything(f"{node.name} does not take {len(node.arguments)} arguments")
    evaluator.random = evaluator.random or row.random
    code = evaluator.forms.get(node.name, by_row)
    if evaluator.plain and evaluator.context is Context.ARRAY and row.family not in (Family.MAP, Family.PREDICATE):
        return evaluator.within(Context.EITHER, lambda node: code(evaluator, node), node)
    return code(evaluator, node)


def _call_operand(evaluator: Evaluator, callee: ast.Node, arguments: tuple[ast.Node, ...]) -> Operand:
    return apply(evaluator, evaluator.evaluate(callee), [evaluator.ranged(argument) for argument in arguments])


def by_row(evaluator: Evaluator, node: ast.Call) -> Evaluated:
    row = function(node.name)
    assert row is not None
    return with_arguments(
        evaluator, row, node, [argument(evaluator, row, node, place) for place in range(len(node.arguments))]
    )


def argument(evaluator: Evaluator, row: Function, node: ast.Call, place: int) -> Evaluated:
    """An argument as its role takes it: `Cells` for a range, and for a single value that is an array."""
    role, given = row.role(place), node.arguments[place]
    if role.strict:
        operand = evaluator.ranged(given)
        found = evaluator.single(operand)
        ranges = any(isinstance(option, Span) and option.shape != SINGLE for option in options(operand))
        if isinstance(found, Cells) and ranges:
            return Cells.filled(v.join(found.value, _REFUSED), found.shape.join(SINGLE))
        return v.join(as_value(found), _REFUSED) if ranges or isinstance(given, ast.Missing) else found
    if role.single:
        return evaluator.scalar(given)
    operand = evaluator.ranged(given, role in (Role.ARRAY, Role.ELEMENTS))
    if role is Role.REFERENCE:
        places = [o for o in options(operand) if isinstance(o, Span)]
        if len(places) == len(options(operand)):
            return Cells.filled(v.NOTHING, places[0].shape if len(places) == 1 else ANY_SHAPE)
    return evaluator.gather(operand, role is Role.NUMBERS)


def with_arguments(evaluator: Evaluator, row: Function, node: ast.Call, arguments: list[Evaluated]) -> Evaluated:
    """Map over the single arguments that are arrays."""
    roles = [row.role(place) for place in range(len(arguments))]
    singles = [place for place, role in enumerate(roles) if role.single]
    ruled = not any([type(node.arguments[place]) is ast.Missing for place in singles])  # it may mean 0, or the default

    def on(*values: Value) -> Evaluated:
        given = list(arguments)
        for place, value in zip(singles, values, strict=True):
            given[place] = value
        result = _transfer(row, roles, given, ruled)
        if added := evaluator.added:
            described = added.call(row.name, given, as_value(result))
            return Cells.filled(described, result.shape, result.nested) if isinstance(result, Cells) else described
        return result

    result = evaluator.mapped(
        on,
        [arguments[place] for place in singles],
        sure=not evaluator.plain or not singles or evaluator.context is Context.ARRAY,
    )
    if any([isinstance(given, Cells) and given.nested for given in arguments]):
        return Cells.filled(as_value(result), ANY_SHAPE, row.array)
    return result


def _transfer(row: Function, roles: Sequence[Role], arguments: Sequence[Evaluated], ruled: bool) -> Evaluated:
    carried, fails = v.NOTHING, False
    taken: list[Evaluated] = []
    for role, given in zip(roles, arguments, strict=True):
        if isinstance(given, Cells):
            kept = k.MARKS if role.absorbs else k.CARRIED
            carried = v.carry(carried, *[part.value.only(kept) for part in given.parts if part.value.kinds & kept])
        elif role.absorbs:
            carried = v.carry(carried, given.only(k.MARKS))
        else:
            given = _COERCIONS[role](given) if role in _COERCIONS else given
            if given.kinds & k.CARRIED:
                carried, given = v.carry(carried, given), given.only(k.PROPER)
            fails = fails or not given.kinds & k.PROPER
        taken.append(given)
    if fails:  # some functions check one argument before they look at the next
        return v.join(carried, row.result.only(k.ERRORS & ~k.OVERFLOW)) if len(taken) > 1 and carried.kinds else carried
    rule = RULES.get(row.name) if ruled else None
    result = rule(*taken) if rule else _default(row, taken)
    if isinstance(result, Cells):
        shape = result.shape.join(SINGLE) if carried.kinds & k.ERRORS else result.shape
        return Cells.filled(v.join(carried, result.value), shape, result.nested) if carried.kinds else result
    return v.join(carried, result)


def _default(row: Function, arguments: Sequence[Evaluated]) -> Evaluated:
    value = row.result
    if row.passes:
        held = v.join_all(map(as_value, arguments)).only(row.passes)
        value = v.join(v.join(held, stored(held)), value)
    return Cells.filled(value, ANY_SHAPE, bool(value.kinds & k.UNKNOWN)) if row.array else value
