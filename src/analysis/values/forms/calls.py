"""Calling a function by its row in the table: each argument is taken as its role says, and arrays are mapped over."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, SINGLE, Cells
from ....domains.functions import Family, Function, Role, function, transfer
from ....domains.functions.calling import REFUSED
from ....domains.functions.rules.results import may_be_single
from ....domains.value import Value
from ....formula import ast
from ...program import Unresolved
from ..evaluator import Evaluator, form
from ..operands import Evaluated, Operand, Span, one_of, options
from ..reading import MAPPING, UNSURE, anything, as_value
from .lambdas import apply

_ELEMENTWISE = Family.MAP, Family.PREDICATE
_ARRAYS = Role.ARRAY, Role.ELEMENTS
_REFERENCE, _NUMBERS = Role.REFERENCE, Role.NUMBERS


@form("call")
def call(evaluator: Evaluator, node: ast.Call | ast.Apply) -> Operand:
    if type(node) is ast.Apply:
        return _call_operand(evaluator, node.function, node.arguments)
    assert isinstance(node, ast.Call)
    row = function(node.name) if node.prefix is None else None
    variable = evaluator.scope and node.name.casefold() in evaluator.scope
    if row is None:
        if variable or not isinstance(evaluator.resolver.name(node, evaluator.sheet), Unresolved):
            return _call_operand(evaluator, ast.Name(node.name, node.prefix), node.arguments)
        return evaluator.lost("a data table" if node.name == "TABLE" else f"{node.name} is not a function of Excel")
    if variable:
        return evaluator.lost(f"{node.name} is both a function and a variable")
    if not row.accepts(len(node.arguments)):
        return anything(f"{node.name} does not take {len(node.arguments)} arguments")
    if row.random:
        evaluator.random = True
    code = evaluator.forms.get(node.name, by_row)
    if evaluator.context is MAPPING and evaluator.plain and row.family not in _ELEMENTWISE:
        return evaluator.within(UNSURE, partial(code, evaluator), node)
    return code(evaluator, node)


def _call_operand(evaluator: Evaluator, callee: ast.Node, arguments: tuple[ast.Node, ...]) -> Operand:
    return apply(evaluator, evaluator.evaluate(callee), [evaluator.ranged(argument) for argument in arguments])


def row_of(node: ast.Call) -> Function:
    """The row of a call that has reached its form."""
    row = function(node.name)
    assert row is not None
    return row


def by_row(evaluator: Evaluator, node: ast.Call) -> Evaluated:
    roles = row_of(node).roles(len(node.arguments))
    given = [argument(evaluator, role, one) for role, one in zip(roles, node.arguments, strict=True)]
    return with_arguments(evaluator, node, given)


def argument(evaluator: Evaluator, role: Role, given: ast.Node) -> Evaluated:
    """An argument as its role takes it: `Cells` for a range, and for a single value that is an array."""
    if role.strict:
        operand = evaluator.ranged(given)
        found = evaluator.single(operand)
        ranges = any(isinstance(option, Span) and option.shape != SINGLE for option in options(operand))
        if isinstance(found, Cells) and ranges:
            return Cells.filled(v.join(found.value, REFUSED), found.shape.join(SINGLE))
        return v.join(as_value(found), REFUSED) if ranges or isinstance(given, ast.Missing) else found
    if role.single:
        return evaluator.scalar(given)
    operand = evaluator.ranged(given, role in _ARRAYS)
    if role is _REFERENCE:
        places = [o for o in options(operand) if isinstance(o, Span)]
        if len(places) == len(options(operand)):
            return Cells.filled(v.NOTHING, places[0].shape if len(places) == 1 else ANY_SHAPE)
    if role is not _NUMBERS or type(operand) is Span:
        return evaluator.gather(operand)
    return evaluator.gather(one_of(_perhaps_direct(operand)), numeric=True)


def _perhaps_direct(operand: Operand) -> Iterator[Operand]:
    """What may be an array of one element may be just that value, which is coerced where an element is skipped."""
    for option in options(operand):
        yield option
        if isinstance(option, Cells) and may_be_single(option):
            yield option.value.only(k.TEXT | k.BOOLEAN)


def with_arguments(evaluator: Evaluator, node: ast.Call, arguments: list[Evaluated]) -> Evaluated:
    """Map over the single arguments that are arrays."""
    row = row_of(node)
    empty, arrays, nested = [], [], False
    for place, given in enumerate(arguments):
        if type(given) is Cells:
            nested = nested or given.nested
            if row.role(place).single:
                arrays.append(place)
        if type(node.arguments[place]) is ast.Missing and row.required <= place < len(row.parameters):
            empty.append(place)
    if arrays:
        sure = not evaluator.plain or evaluator.context is MAPPING

        def on(*values: Value) -> Evaluated:
            elements = dict(zip(arrays, values, strict=True))
            return _called(evaluator, row, [elements.get(*pair) for pair in enumerate(arguments)], empty)

        result = evaluator.mapped(on, [arguments[place] for place in arrays], sure)
    else:
        result = _called(evaluator, row, arguments, empty)
    return Cells.filled(as_value(result), ANY_SHAPE, row.array) if nested else result


def _called(evaluator: Evaluator, row: Function, arguments: list[Evaluated], empty: list[int]) -> Evaluated:
    result = transfer(row, arguments, empty, evaluator.store.program.workbook.date1904)
    if evaluator.added:
        described = evaluator.added.call(row.name, arguments, as_value(result))
        return Cells.filled(described, result.shape, result.nested) if isinstance(result, Cells) else described
    return result


def or_errors(result: Evaluated, errors: Value) -> Evaluated:
    """A result, or one error in its place."""
    if not errors.kinds:
        return result
    if isinstance(result, Cells):
        return Cells.filled(v.join(errors, result.value), result.shape.join(SINGLE), result.nested)
    return v.join(errors, result)
