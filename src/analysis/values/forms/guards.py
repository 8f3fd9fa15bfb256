"""What a condition proves of its own operands in each branch."""

from __future__ import annotations

from collections.abc import Iterator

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
    guards = evaluator.guards
    if evaluator.random:  # RAND() in a branch is not the RAND() that was tested
        return guards

    def known(node: ast.Node) -> Value | None:
        subject, seen = ast.ungrouped(node), evaluator.seen.get(id(node))
        return seen and next((value for other, value in guards if other == subject), seen)

    def narrowings(node: ast.Node, outcome: bool, whole: bool) -> Iterator[tuple[ast.Node, Value]]:
        match ast.ungrouped(node):
            case ast.Operation((operator,), (left, right)) if operator in ORDERS:
                orders = ORDERS[operator] if outcome else (LESS | EQUAL | GREATER) & ~ORDERS[operator]
                for one, how, other in ((left, orders, right), (right, mirrored(orders), left)):
                    if not isinstance(one, ast.Literal) and (a := known(one)) and (b := known(other)):
                        yield one, given_order(a, how, b)
            case ast.Call(name, (operand,)) if name in TESTS:
                if value := known(operand):
                    yield operand, value.only(TESTS[name] if outcome else ~TESTS[name])
            case ast.Call("NOT", (operand,)):
                yield from narrowings(operand, not outcome, whole)
            case ast.Call("AND" | "OR" as name, operands):
                for operand in operands if outcome == (name == "AND") else ():
                    yield from narrowings(operand, outcome, False)
            case _ if whole and (value := known(node)):  # AND and OR skip text and blanks, so they prove less
                kinds = k.FILLED_TEXT | k.NUMBER | (k.TRUE if outcome else k.FALSE | k.BLANK)
                value = value.only(kinds)
                numbers = value.number
                yield (
                    node,
                    value.narrowed(
                        numbers and (interval.clip(numbers, zero=False) if outcome else interval.clip(numbers, 0, 0))
                    ),
                )

    for subject, value in narrowings(condition, outcome, True):
        guards = ((ast.ungrouped(subject), value), *guards)
    return guards
