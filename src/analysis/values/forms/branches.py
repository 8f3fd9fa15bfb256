"""Functions that evaluate only some of their arguments, and so hide the errors of the rest."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import Cells
from ....domains.coercion import stored, to_boolean, to_number
from ....domains.operators import EQUAL, order
from ....domains.value import Value
from ....formula import ast
from ..evaluator import Evaluator, form
from ..operands import Evaluated, Operand, one_of
from ..reading import INTERSECTING, UNSURE, as_value
from .guards import bears_on, given

_NO_CHOICE = v.failure(k.VALUE, "the index of CHOOSE may be out of range")
_NO_CASE = v.failure(k.NA, "it may be that no case applies")
_FALSE = ast.Boolean(False)


def _branch(evaluator: Evaluator, node: ast.Node, condition: ast.Node | None = None, outcome: bool = True) -> Operand:
    if isinstance(node, ast.Missing):
        return _filled(evaluator, v.BLANK)
    if condition is None or isinstance(node, ast.Literal) or not bears_on(condition, node):
        return evaluator.evaluate(node)
    outer, evaluator.guards = evaluator.guards, given(evaluator, condition, outcome)
    operand = evaluator.evaluate(node)
    evaluator.guards = outer
    return operand


def _filled(evaluator: Evaluator, value: Value) -> Value:
    """A blank that passes through a branch may come out as 0, or stay as it is."""
    if not value.kinds & k.BLANK:
        return value
    filled = evaluator.added.filled(value) if evaluator.added else stored(value)
    return v.join(filled, value)


def _chosen(evaluator: Evaluator, tests: Sequence[Evaluated], outcomes: Sequence[Operand]) -> Operand:
    """One of the outcomes or, where a test is an array, one for each element."""
    if Cells not in map(type, tests):
        return one_of(outcomes)
    context = UNSURE if evaluator.context is INTERSECTING else evaluator.context
    outer, evaluator.context = evaluator.context, context
    values = [evaluator.single(outcome) for outcome in outcomes]
    evaluator.context = outer
    count = len(tests)
    return evaluator.mapped(
        lambda *each: _filled(evaluator, v.join_all(each[count:])), [*tests, *values], not evaluator.plain
    )


@form("IF")
def _if(evaluator: Evaluator, node: ast.Call) -> Operand:
    condition, then, otherwise = (*node.arguments, _FALSE)[:3]
    test = evaluator.scalar(condition)
    truth = to_boolean(as_value(test))
    array = type(test) is Cells
    guard = None if array else condition
    outcomes: list[Operand] = [truth.only(k.CARRIED)]
    if array or truth.kinds & k.TRUE:
        outcomes.append(_branch(evaluator, then, guard, True))
    if array or truth.kinds & k.FALSE:
        outcomes.append(_branch(evaluator, otherwise, guard, False))
    return _chosen(evaluator, [test], outcomes)


@form("IFS")
def _ifs(evaluator: Evaluator, node: ast.Call) -> Operand:
    outer = evaluator.guards
    tests: list[Evaluated] = []
    outcomes: list[Operand] = []
    passed: list[ast.Node] = []
    for condition, branch in zip(node.arguments[::2], node.arguments[1::2], strict=False):
        tests.append(evaluator.scalar(condition))
        truth, array = to_boolean(as_value(tests[-1])), any(type(test) is Cells for test in tests)
        outcomes.append(truth.only(k.CARRIED))
        if array or truth.kinds & k.TRUE:
            outcomes.append(_branch(evaluator, branch, None if array else condition))
        else:
            passed.append(branch)
        if not truth.kinds & k.FALSE and (not array or branch is node.arguments[-1]):
            break
        evaluator.guards = outer if array else given(evaluator, condition, False)
    else:
        outcomes.append(_NO_CASE)
    evaluator.guards = outer
    return _stretched(evaluator, _chosen(evaluator, tests, outcomes), passed + list(node.arguments[2 * len(tests) :]))


@form("SWITCH")
def _switch(evaluator: Evaluator, node: ast.Call) -> Operand:
    cases = node.arguments[1:]
    tests = [evaluator.scalar(test) for test in (node.arguments[0], *cases[:-1:2])]
    subject, array = as_value(tests[0]), any(type(test) is Cells for test in tests)
    outcomes: list[Operand] = [v.carry(v.NOTHING, *map(as_value, tests))]
    passed: list[ast.Node] = []
    for test, branch in zip(tests[1:], cases[1::2], strict=True):
        if array or subject.kinds & k.BLANK or order(subject, as_value(test)) & EQUAL:
            outcomes.append(_branch(evaluator, branch))
        else:
            passed.append(branch)
    outcomes.append(_branch(evaluator, cases[-1]) if len(cases) % 2 else _NO_CASE)
    return _stretched(evaluator, _chosen(evaluator, tests, outcomes), passed)


def _stretched(evaluator: Evaluator, result: Operand, passed: Sequence[ast.Node]) -> Operand:
    """Unlike IF, these two take the shape of an array even in an argument that they pass over."""
    others = [] if evaluator.context is INTERSECTING else [evaluator.scalar(node) for node in passed]
    arrays = [other for other in others if isinstance(other, Cells)]
    return one_of([result, _chosen(evaluator, arrays, [result])]) if arrays else result


@form("CHOOSE")
def _choose(evaluator: Evaluator, node: ast.Call) -> Operand:
    test, count = evaluator.scalar(node.arguments[0]), len(node.arguments) - 1
    index = to_number(as_value(test))
    outcomes: list[Operand] = [index.only(k.CARRIED)]
    if index.number:
        places = interval.truncated(index.number)
        if places.low < 1 or places.high > count:
            outcomes.append(_NO_CHOICE)
        wanted = [place for place in range(1, count + 1) if type(test) is Cells or places.admits(place)]
        outcomes += [_branch(evaluator, node.arguments[place]) for place in wanted]
    return _chosen(evaluator, [test], outcomes)


def _catch(errors: int, evaluator: Evaluator, node: ast.Call) -> Operand:
    tried = evaluator.scalar(node.arguments[0])
    value = as_value(tried)
    outcomes: list[Operand] = [_filled(evaluator, value.only(~errors))]
    if value.kinds & errors or type(tried) is Cells:
        fallback = _branch(evaluator, node.arguments[1])
        if type(tried) is not Cells:
            single = evaluator.single(fallback)
            blank = as_value(single).only(k.BLANK)
            return one_of([*outcomes, single, _filled(evaluator, blank)])
        outcomes.append(fallback)
    return _chosen(evaluator, [tried], outcomes)


form("IFERROR")(partial(_catch, k.ERRORS))
form("IFNA")(partial(_catch, k.NA))
