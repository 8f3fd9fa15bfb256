"""Which conditions are worth a second analysis, told from their shape alone."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ...analysis.program import Block, Program
from ...domains import value as v
from ...domains.functions import function
from ...domains.operators import EQUAL, GREATER, LESS, ORDERS, given_order, mirrored
from ...formula import ast
from ..inventory import Inventory, written_number
from .arguments import place

_BOUNDING = ("ABS", "MAX", "MIN", "MOD", "LEN", "MONTH", "WEEKDAY", "DAY", "HOUR", "SIGN")
"""Functions with a range of results that a condition can miss."""


class Case(NamedTuple):
    condition: ast.Node
    then: ast.Node
    otherwise: ast.Node | None


class Doubt(Enum):
    REPEATED = "an earlier case has the same condition"
    COVERED = "earlier cases may have taken all the numbers that would decide it one way"
    CHAINED = "it compares the result of a comparison"
    BOUNDED = "what it compares has a limited range"


def doubts(program: Program, block: Block, parts: Inventory) -> Iterator[tuple[Case, Doubt]]:
    failed: dict[int, tuple[ast.Node, ...]] = {}
    for call in parts.calls:  # parents come first, so what has failed on the way to a call is known
        if call.name not in ("IF", "IFS"):
            continue
        earlier = failed.get(id(call), ())
        for case in _cases(call):
            if doubt := _doubt(program, block, parts, ast.ungrouped(case.condition), earlier):
                yield case, doubt
            earlier += (ast.ungrouped(case.condition),)
            if case.otherwise:
                failed[id(ast.ungrouped(case.otherwise))] = earlier


def _cases(call: ast.Call) -> list[Case]:
    given = call.arguments
    if call.name == "IF":
        return [Case(given[0], given[1], given[2] if len(given) > 2 else None)] if len(given) > 1 else []
    return [Case(condition, then, None) for condition, then in zip(given[::2], given[1::2], strict=False)]


def _doubt(
    program: Program, block: Block, parts: Inventory, condition: ast.Node, earlier: tuple[ast.Node, ...]
) -> Doubt | None:
    if condition in earlier:
        random = any(row.random for call in parts.calls if (row := function(call.name)))
        return None if random or parts.variables else Doubt.REPEATED
    if type(condition) is not ast.Operation or condition.operators[0] not in ORDERS:
        return None
    if len(condition.operators) > 1:
        return None if isinstance(condition.operands[-1], ast.Boolean | ast.Group | ast.Call) else Doubt.CHAINED
    if not (test := _test(condition)):
        return None
    subject, orders, bound = test
    left = v.ANY_NUMBER
    for other in filter(None, map(_test, earlier)):
        if other.subject == subject:
            left = given_order(left, (LESS | EQUAL | GREATER) & ~other.orders, v.of(other.bound))
    if left is not v.ANY_NUMBER and not given_order(left, orders, v.of(bound)).kinds:
        return Doubt.COVERED
    return Doubt.BOUNDED if _is_bounded(program, block, subject) else None


class _Test(NamedTuple):
    subject: ast.Node
    orders: int
    bound: float


def _test(condition: ast.Node) -> _Test | None:
    """A comparison with a written number, turned so that the number is on the right."""
    match condition:
        case ast.Operation((operator,), (left, right)) if operator in ORDERS:
            if (bound := written_number(right)) is not None:
                return _Test(ast.ungrouped(left), ORDERS[operator], bound)
            if (bound := written_number(left)) is not None:
                return _Test(ast.ungrouped(right), mirrored(ORDERS[operator]), bound)
    return None


def _is_bounded(program: Program, block: Block, subject: ast.Node | None) -> bool:
    """Whether it is a call that bounds its result, or reads cells that are."""
    if type(subject) is ast.Reference and (read := place(program, block, subject)):
        image = read.over(block.origin(block.region))
        sources = program.blocks_in(image)
        whole = len(sources) == 1 and sources[0].region.contains(image)
        subject = sources[0].pattern.tree if whole and sources[0].pattern else None
    return type(subject) is ast.Call and subject.name in _BOUNDING
