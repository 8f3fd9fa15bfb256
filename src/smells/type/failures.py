"""The cells in which a certain error begins, as opposed to those that inherit it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from ...analysis.model import Model
from ...analysis.program import Block
from ...analysis.values import Segment
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import ErrorValue, Region, ast
from ...workbook.sheet import ERROR
from ..risk.dead_ends import dead_ends
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .saved import saved_at


@dataclass(frozen=True)
class Failure:
    """Cells of one block in which an error begins."""

    model: Model
    block: Block
    cells: Region
    value: Value

    def given(self, node: ast.Node) -> Value | None:
        """The one value of a part of the formula, in the first cell. None in a branch that is not taken."""
        return self._seen.get(id(node))

    @cached_property
    def read(self) -> tuple[Region, ...]:
        return tuple(link.image for link in self.model.links.of(self.block, self.cells))

    @cached_property
    def _seen(self) -> dict[int, Value]:
        evaluator = self.model.saved_values.evaluator(self.block, self.cells.first)
        evaluator.result()
        return evaluator.seen


def fails(value: Value) -> bool:
    return not value.kinds & k.PROPER and bool(value.kinds & k.ERRORS & ~k.OVERFLOW)


def erring(scope: Scope) -> list[tuple[Block, Segment]]:
    """The segments that must be errors, and those that may be and were saved as one, narrowed to that error.

    Without the formulas that a risk rule explains, and the cells whose saved result says otherwise.
    """
    model, values = scope.model, scope.model.saved_values
    showing = {sheet.name for sheet in model.workbook.sheets if ERROR in sheet.kinds.tobytes()}
    broken = {block for end in scope.shared(dead_ends) for block in end.blocks}
    found = []
    for block in scope.blocks:
        for cells, value in values.segments(block):
            if value.reasons and (cells.sheet in showing or not value.kinds & k.PROPER) and block not in broken:
                saved = saved_at(model, cells)
                if isinstance(saved, ErrorValue) and value.admits(saved):
                    found.append((block, Segment(cells, value.only(k.ERROR[saved] | k.PROPER))))
                elif saved is None and fails(value):
                    found.append((block, Segment(cells, value)))
    return found


def begun(scope: Scope) -> list[Failure]:
    """Those of `erring` that do not inherit their error."""
    model, found = scope.model, []
    for block, (cells, value) in scope.shared(erring):
        origins = [reason.region for reason in value.reasons if reason.region and reason.bits & k.ERRORS]
        own = next(filter(None, map(cells.intersection, origins)), None)
        inherited = any(not origin.overlaps(cells) and fails(model.saved_values.of(origin)) for origin in origins)
        if own and not inherited and scope.meets(own):
            found.append(Failure(model, block, own, value))
    return found


def failures(scope: Scope) -> list[Failure]:
    """Those of `begun` that are proved."""
    return [failure for failure in scope.shared(begun) if fails(failure.value)]


def once_a_formula(found: Iterable[tuple[Block, Violation]]) -> Iterator[Violation]:
    """The first violation of each severity among the copies of a formula on a sheet, with a count of the rest."""
    alike: dict[object, list[Violation]] = {}
    for block, violation in found:
        alike.setdefault((block.region.sheet, block.pattern, violation.severity), []).append(violation)
    for first, *rest in alike.values():
        more = counted(sum(violation.region.size for violation in rest), "more cell")
        yield replace(first, says=f"{first.says}; likewise {more} of this formula") if rest else first
