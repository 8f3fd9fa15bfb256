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

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from operator import itemgetter

from ...analysis.program import Anchoring, Block, Program, Read
from ...domains.pattern import Pattern
from ...formula import Region
from ..evidence.sums import only_adds, remainder
from ..finding import Category
from ..inventory import Inventories
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from

MOST_ARGUMENTS = 12
"""A fix with more ranges than this is no improvement, and is not offered."""
MOST_NAMED = 3
"""Parts of a subtotal that a message lists."""


class DoubleCounting(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        program, adds = scope.model.program, cache(only_adds)
        copies = scope.shared(Inventories).copies
        sums = [blocks for pattern, blocks, parts in copies if parts.references and adds(pattern)]
        for block in chain.from_iterable(sums):
            if not block.spans and (twice := list(_subtotals(program, block, adds))):
                home, (subtotal, parts) = block.region, twice[0]
                named = [seen_from(part, home) for part in sorted(parts)[:MOST_NAMED]]
                named += ["..."] * (len(parts) > MOST_NAMED)
                says = f"adds the subtotal {seen_from(subtotal, home)} and also its parts {', '.join(named)}"
                fix = _without(program, block, [part for _, parts in twice for part in parts])
                yield Violation(block.region, says, fix, quotes=(subtotal,))


def _added(program: Program, block: Block, cell: Region) -> list[Region]:
    return [image for _, image in program.images(block, cell)]


def _subtotals(
    program: Program, total: Block, adds: Callable[[Pattern], bool]
) -> Iterator[tuple[Region, list[Region]]]:
    """The sums among the cells added, all of whose parts are added too."""
    images = program.images(total)
    if len(images) < 3 and all(rows[0] == rows[1] and columns[0] == columns[1] for (_, rows, columns, _), _ in images):
        return
    inner = [
        (place, block)
        for place, (_, image) in enumerate(images)
        for block in program.blocks_in(image)
        if block.pattern and adds(block.pattern) and block is not total and _starts_among(program.images(block), images)
    ]
    added = _added(program, total, total.region.first) if inner else []
    for place, block in inner:
        if common := block.region.intersection(added[place]):
            cell = common.first
            summed = (read.over(cell) for read in program.precedents(block).reads)
            if all(any(other.contains(part) for other in added) for part in summed):
                parts = _added(program, block, cell)
                if sum(part.size for part in parts) > 1 and not (_skips(total) and _skips(block)):
                    yield cell, parts


def _starts_among(own: list[tuple[Read, Region]], others: list[tuple[Read, Region]]) -> bool:
    """A quick test, on whole blocks, which the sums that run across a total's list do not pass."""
    return not own or any(map(own[0][1].overlaps, map(itemgetter(1), others)))


def _skips(block: Block) -> bool:
    return block.pattern is not None and "SUBTOTAL" in block.pattern.functions


def _without(program: Program, block: Block, parts: list[Region]) -> str | None:
    """A sum of what is left. It has no anchors and no sheets, so it is offered only for a formula that had none."""
    plain = block.region.sheet, (Anchoring.SLIDING, Anchoring.SLIDING)
    if _skips(block) or len(parts) > MOST_ARGUMENTS:
        return None
    if any((read.sheet, read.anchoring) != plain for read in program.precedents(block).reads):
        return None
    left = remainder(_added(program, block, block.region.first), parts)
    return f"=SUM({','.join(region.a1 for region in sorted(left))})" if 0 < len(left) <= MOST_ARGUMENTS else None
