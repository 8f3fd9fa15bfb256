"""A formula reads many cells of other sheets.

It may belong on the sheet that it reads, where its inputs can be seen beside it.

The metric is the number of links from one formula cell to other sheets. A link joins a formula cell to one cell that
a reference covers: `Data!A1:A10` is ten links. Names and table references count as the ranges that they stand for, a
range ends at its sheet's last used row and column, a reference written twice counts once, and what INDIRECT or OFFSET
computes does not count. An array formula is one formula cell. A block is measured at its first and last cells and
given the greater, and a formula is reported once for each sheet.

## Example

```toml
[Report]
A1 = [["Margin", "=(Data!B1-Data!B2-Data!B3)/Data!B1"]]

[Data]
A1 = [["Sales", 900], ["Materials", 400], ["Wages", 300]]
```

```text
Report!B1 (Margin) reads 3 cells of other sheets (low risk)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Block
from ...analysis.program.reads import Ends
from ...formula import Region
from ..inventory import Inventories, elsewhere
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .coupling import Coupling
from .measured import MeasuredRule


class FeatureEnvy(MeasuredRule):
    low: int = 3
    moderate: int = 5
    high: int = 7

    def check(self, scope: Scope) -> Iterator[Violation]:
        coupling = scope.shared(Coupling)
        for _, blocks, _ in scope.shared(Inventories).copies:
            if blocks[0] in coupling.outward:
                envies = [_envy(coupling, block) for block in blocks]
                if (metric := max(envies)) >= self.low:
                    says = f"reads {counted(metric, 'cell')} of other sheets{elsewhere(blocks)}"
                    yield self.violation(blocks[envies.index(metric)].region, says, metric)


def _envy(coupling: Coupling, block: Block) -> int:
    """The links of the block's first cell or of its last, whichever has more."""
    sheet, top, left, bottom, right = cells = block.origin(block.region)
    first = last = 0
    for crossing in coupling.outward.get(block, ()):
        read = crossing.read
        if _is_steady(read.rows, top, bottom) and _is_steady(read.columns, left, right):
            first += (each := crossing.links // cells.size)
            last += each
        else:
            first += coupling.count(read, cells.first)
            last += coupling.count(read, Region.cell(sheet, bottom, right))
    return max(first, last)


def _is_steady(ends: Ends, first: int, last: int) -> bool:
    """Whether the formulas on each of these lines read as many lines."""
    return first == last or ends[0] == ends[1] or (ends[0].fixed and ends[1].fixed)
