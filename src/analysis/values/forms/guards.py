"""What a condition proves of its own operands in each branch."""

from __future__ import annotations

from collections.abc import Mapping

from ....domains import interval
from ....domains import kinds as k
from ....domains.functions.rules.logic import TESTS
from ....domains.operators import EQUAL, GREATER, LESS, ORDERS, given_order, mirrored
from ....domains.value import Value
from ....formula import ast
from ..evaluator import Evaluator

Guards = tuple[tuple[ast.Node, Value], ...]


def bears_on(condition: ast.Node, branch: ast.Node) -> bool:
    """Whether what a condition proves can matter in a branch. A bare reference is the common case where it cannot."""
    if type(branch) is not ast.Reference:
        return True
    return type(condition) is not ast.Operation or any(
        operand == branch or type(operand) is ast.Group for operand in condition.operands
    )


def given(evaluator: Evaluator, condition: ast.Node, outcome: bool) -> Guards:
    """The guards in force once a condition, which has just been evaluated, has come out one way."""
    if evaluator.random:  # RAND() in a branch is not the RAND() that was tested
        return evaluator.guards
    return _narrowed(evaluator.seen, evaluator.guards, condition, outcome, whole=True)


def _narrowed(seen: Mapping[int, Value], guards: Guards, condition: ast.Node, outcome: bool, whole: bool) -> Guards:
    def known(node: ast.Node) -> Value | None:
        subject, value = ast.ungrouped(node), seen.get(id(node))
        return value and next((narrower for other, narrower in guards if other == subject), value)

    match ast.ungrouped(condition):
        case ast.Operation((operator,), (left, right)) if operator in ORDERS:
            orders = ORDERS[operator] if outcome else (LESS | EQUAL | GREATER) & ~ORDERS[operator]
            for one, how, other in ((left, orders, right), (right, mirrored(orders), left)):
                if not isinstance(one, ast.Literal) and (a := known(one)) and (b := known(other)):
                    guards = ((ast.ungrouped(one), given_order(a, how, b)), *guards)
        case ast.Call(name, (operand,)) if name in TESTS:
            if value := known(operand):
                return ((ast.ungrouped(operand), value.only(TESTS[name] if outcome else ~TESTS[name])), *guards)
        case ast.Call("NOT", (operand,)):
            return _narrowed(seen, guards, operand, not outcome, whole)
        case ast.Call("AND" | "OR" as name, operands):
            for operand in operands if outcome == (name == "AND") else ():
                guards = _narrowed(seen, guards, operand, outcome, whole=False)
        case subject if whole and (value := known(condition)):  # AND and OR skip text and blanks, so they prove less
            value = value.only(k.FILLED_TEXT | k.NUMBER | (k.TRUE if outcome else k.FALSE | k.BLANK))
            if numbers := value.number:
                value = value.narrowed(interval.clip(numbers, zero=False) if outcome else interval.clip(numbers, 0, 0))
            return ((subject, value), *guards)
    return guards
