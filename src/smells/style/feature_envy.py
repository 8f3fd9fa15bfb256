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
        for _, blocks in scope.shared(Inventories).copies:
            if blocks[0] in coupling.outward:
                metric, block = max([(_envy(coupling, block), block) for block in blocks], key=lambda pair: pair[0])
                if metric >= self.low:
                    says = f"reads {counted(metric, 'cell')} of other sheets{elsewhere(blocks)}"
                    yield self.violation(block.region, says, metric)


def _envy(coupling: Coupling, block: Block) -> int:
    crossings, cells = coupling.outward.get(block, ()), block.origin(block.region)
    if cells.size == 1:
        return sum([crossing.links for crossing in crossings])
    corners = cells.first, Region.cell(cells.sheet, cells.bottom, cells.right)
    return max([sum([coupling.count(crossing.read, corner) for crossing in crossings]) for corner in corners])
