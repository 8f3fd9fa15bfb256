"""The calls whose results the pieces of one block have in common.

A block with computed references may be cut into a grid of single cells, though the text given to its INDIRECT changes
only from column to column. The evaluator notes which sides of its own place each call looks at. Another piece that
agrees on those sides would take the same steps over the same finished values, so it is given the same result.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...domains.value import Value
from ...formula import Region, ast
from .operands import Operand
from .reading import COLUMNS, ROWS

if TYPE_CHECKING:
    from .evaluator import Evaluator


class _Result(NamedTuple):
    """An operand, and what else its call left in the evaluator."""

    operand: Operand
    computed: list[Region]
    seen: dict[int, Value]
    node: ast.Node
    """Kept alive, so that no other takes its `id`."""


class SharedCalls:
    def __init__(self) -> None:
        self._sides: dict[int, int] = {}
        self._results: dict[tuple[object, ...], _Result] = {}

    def call(self, evaluator: Evaluator, node: ast.Node, evaluate: Callable[[Evaluator, ast.Node], Operand]) -> Operand:
        """For a call that no guard or variable reaches."""
        sides = self._sides.get(id(node), 0)
        if sides == ROWS | COLUMNS:
            return evaluate(evaluator, node)
        if known := self._results.get(_key(evaluator, node, sides)):
            evaluator.looked_at |= sides
            evaluator.computed += known.computed
            evaluator.seen.update(known.seen)
            return known.operand
        missed = evaluator.store.draft.missed
        looked_at, seen, computed, early = evaluator.looked_at, evaluator.seen, len(evaluator.computed), len(missed)
        evaluator.looked_at, evaluator.seen = 0, {}
        operand = evaluate(evaluator, node)
        sides = self._sides[id(node)] = sides | evaluator.looked_at
        if len(missed) == early and not evaluator.random:
            result = _Result(operand, evaluator.computed[computed:], evaluator.seen, node)
            self._results[_key(evaluator, node, sides)] = result
        seen.update(evaluator.seen)
        evaluator.looked_at, evaluator.seen = looked_at | sides, seen
        return operand


def _key(evaluator: Evaluator, node: ast.Node, sides: int) -> tuple[object, ...]:
    _, top, left, bottom, right = evaluator.place
    return id(node), id(evaluator.context), sides & ROWS and (top, bottom), sides & COLUMNS and (left, right)
