"""The cells in which a certain error begins, as opposed to those that inherit it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...analysis.program import Block
from ...analysis.values.evaluator import Evaluator
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import Region, ast
from ..inventory import Inventories
from ..risk.dead_ends import dead_ends
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .saved import worked


class Failure(NamedTuple):
    block: Block
    cells: Region
    value: Value
    evaluator: Evaluator
    """It has been run on the cells."""

    def given(self, node: ast.Node) -> Value | None:
        """The one value of a part of the formula. None in a branch that is not taken."""
        return self.evaluator.seen.get(id(node))


def fails(value: Value) -> bool:
    return bool(value.kinds & k.ERRORS & ~k.OVERFLOW) and not value.kinds & k.PROPER


def failures(scope: Scope) -> list[Failure]:
    """Without those of formulas that a risk rule explains, and those that a saved result contradicts."""
    model, values = scope.model, scope.model.saved_values
    found = []
    failing = [(b, part) for b in scope.blocks for part in values.segments(b) if not part.value.kinds & k.PROPER]
    broken = {block for end in scope.shared(dead_ends) for block in end.blocks} if failing else set()
    for block, (cells, value) in failing:
        if not fails(value) or block in broken or not scope.meets(cells) or worked(model, cells):
            continue
        if any(reason.region and reason.region.overlaps(block.region) for reason in value.reasons):
            evaluator = values.evaluator(block, cells)
            if fails(result := evaluator.result()) and not any(fails(values.of(r)) for r in evaluator.regions_read):
                found.append(Failure(block, cells, result, evaluator))
    return found


def operations(scope: Scope, failure: Failure) -> list[ast.Operation]:
    return scope.shared(Inventories)[failure.block.pattern].operations if failure.block.pattern else []


def once_a_formula(found: Iterable[tuple[Block, Violation]]) -> Iterator[Violation]:
    """The first violation of each severity among the copies of a formula on a sheet, with a count of the rest."""
    alike: dict[object, list[Violation]] = {}
    for block, violation in found:
        alike.setdefault((block.region.sheet, block.pattern, violation.severity), []).append(violation)
    for first, *rest in alike.values():
        more = counted(sum(violation.region.size for violation in rest), "more cell")
        yield first._replace(says=f"{first.says}; likewise {more} of this formula") if rest else first
