"""A total counts a subtotal as well as the cells that make it up.

The usual cause is a SUM dragged over a whole column, subtotals and all. A total that is halved, one that subtracts
the subtotal again, and SUBTOTAL over other SUBTOTALs are all right and are not reported.

## Example

```toml
[Costs]
A1 = [["Item", "Cost"], ["Rent", 1200], ["Power", 340], ["Premises", "=SUM(B2:B3)"], ["Travel", 900]]
A6 = [["Total", "=SUM(B2:B5)"]]
```

```text
Costs!B6 (Total, Cost) adds the subtotal B4 and also its parts B2:B3
  fix: =SUM(B4:B5)
```
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from ...analysis.program import Block, Program
from ...formula import Region, ast
from ..evidence.spans import read_of
from ..evidence.sums import Sum, as_sum
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from

MOST_ARGUMENTS = 12
"""A fix with more ranges than this is no improvement, and is not offered."""


class DoubleCounting(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        sums = _Sums(scope.model.program)
        for block in scope.blocks:
            form = sums.form(block)
            if form is None or (len(form.added) == 1 and len(form.added[0].rows) == 1 == len(form.added[0].columns)):
                continue
            home = block.region.first
            added = sums.regions(form.added, home)
            twice = [found for region in added for found in sums.subtotals(block, region, added)]
            if twice and not form.subtracted:
                subtotal, parts = twice[0]
                named = ", ".join(seen_from(part, home) for part in sorted(parts)[:3]) + ", ..." * (len(parts) > 3)
                says = f"adds the subtotal {seen_from(subtotal, home)} and also its parts {named}"
                fix = _without(block, form, added, [part for _, parts in twice for part in parts])
                yield Violation(block.region, says, fix, quotes=(subtotal,))


class _Sums:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._forms: dict[int, Sum | None] = {}

    def form(self, block: Block) -> Sum | None:
        pattern = block.pattern
        if pattern is None or pattern.tree is None or block.spans:
            return None
        if pattern.number not in self._forms:
            self._forms[pattern.number] = as_sum(pattern.tree)
        return self._forms[pattern.number]

    def regions(self, nodes: list[ast.Reference], cell: Region) -> list[Region]:
        return [read.over(cell) for node in nodes if (read := read_of(self._program, node, cell.sheet))]

    def subtotals(self, total: Block, region: Region, added: list[Region]) -> Iterator[tuple[Region, list[Region]]]:
        """The sums in a region, all of whose parts are among those added."""
        for block in self._program.blocks_in(region):
            form = self.form(block)
            if form is None or form.subtracted or block is total or (_skips(total) and _skips(block)):
                continue
            cell = (block.region.intersection(region) or region).first
            parts = self.regions(form.added, cell)
            if sum(part.size for part in parts) > 1 and all(_is_among(part, added) for part in parts):
                yield cell, parts


def _skips(block: Block) -> bool:
    return block.pattern is not None and "SUBTOTAL" in block.pattern.functions


def _is_among(part: Region, added: list[Region]) -> bool:
    return any(region.contains(part) for region in added)


def _without(block: Block, form: Sum, added: list[Region], parts: list[Region]) -> str | None:
    """A sum of what is left. It is relative, so it is offered only for a formula that was."""
    if _skips(block) or any(node.prefix or any(end.fixed for end in node.rows + node.columns) for node in form.added):
        return None
    if len(parts) > MOST_ARGUMENTS:
        return None
    left = reduce(lambda kept, part: [rest for region in kept for rest in region.without(part)], parts, added)
    return f"=SUM({','.join(region.a1 for region in sorted(left))})" if 0 < len(left) <= MOST_ARGUMENTS else None
