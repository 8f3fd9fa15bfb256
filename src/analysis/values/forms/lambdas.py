"""LET, LAMBDA, and calling one."""

from __future__ import annotations

from collections.abc import Sequence

from ....domains import kinds as k
from ....domains import value as v
from ....domains.functions import function
from ....domains.value import Value
from ....formula import ast
from ...program import Unresolved
from ...program.precedents import variable_name
from ..evaluator import Evaluator, form
from ..operands import Closure, Operand, one_of, options
from ..reading import anything

_NOT_A_FUNCTION = v.failure(k.VALUE | k.REF, "what is called may not be a LAMBDA of these arguments")


@form("LET")
def _let(evaluator: Evaluator, node: ast.Call) -> Operand:
    scope = dict(evaluator.scope)
    for declared, definition in zip(node.arguments[:-1:2], node.arguments[1::2], strict=False):
        name = variable_name(declared)
        if name is None or len(node.arguments) % 2 == 0:
            return anything("LET is not given names and values in pairs")
        scope = {**scope, name: evaluator.scoped(definition, scope)}
    return evaluator.scoped(node.arguments[-1], scope)


@form("LAMBDA")
def _lambda(evaluator: Evaluator, node: ast.Call) -> Operand:
    names = [name for name in map(variable_name, node.arguments[:-1]) if name is not None]
    if len(names) != len(node.arguments) - 1:
        return anything("a parameter of LAMBDA is not a name")
    return Closure(tuple(names), node.arguments[-1], evaluator.scope)


@form("name of a function")
def _function_name(evaluator: Evaluator, node: ast.Name) -> Operand:
    """As in `BYROW(A1:C9,SUM)`. Anywhere else the name is an error."""
    if function(node.name) is None or (node, Unresolved.NO_NAME) in evaluator.precedents.unresolved:
        return evaluator.located(Unresolved.NO_NAME)
    return anything(f"{node.name} is handed on as a function")


def apply(evaluator: Evaluator, callee: Operand, arguments: Sequence[Operand]) -> Operand:
    """A parameter that is left out is blank, and an error unless it was declared optional."""
    results: list[Operand] = []
    for option in options(callee):
        if isinstance(option, Closure):
            given = dict(zip(option.parameters, (*arguments, *[v.BLANK] * len(option.parameters)), strict=False))
            if len(arguments) != len(option.parameters):
                results.append(_NOT_A_FUNCTION)
            results.append(evaluator.expand(option.body, {**option.scope, **given}))
        elif isinstance(option, Value) and not option.kinds & k.UNKNOWN:
            results.append(v.carry(_NOT_A_FUNCTION, option))
        else:
            results.append(evaluator.lost("the function that is called is not known"))
    return one_of(results)
