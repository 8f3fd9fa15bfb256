"""A result is many steps away from its inputs.

To check it, a reader must follow every step. Steps that mean nothing alone can be merged.

The metric is the number of cells on the longest path of references back from a cell, the input counted and the cell
itself not: it is 1 for `=A1*2` where A1 is a constant. What INDIRECT or OFFSET computes is not followed. A chain is
reported once, at its end: a block that no other formula reads. Of the ends that hold one formula on one sheet, only
the deepest is reported.

It is worked out for blocks and not for cells, so it is an upper bound where the cells of one block differ:

- A reference into a block reaches that block's deepest cell, unless the block is a recurrence or is filled along one.
- In a recurrence, such as a running balance, every step back by its shortest stride adds the longest path within one
  row or column, and the deepest input from outside is taken to enter at the start.
- In any other cycle of blocks, each block counts once.

## Example

```toml
[Pay]
A1 = [["Hours", 38], ["Gross", "=B1*20"], ["Taxed", "=B2*0.8"], ["Insured", "=B3-25"], ["Paid", "=ROUND(B4,2)"]]
```

```text
Pay!B5 (Paid) ends a chain of 4 cells (low risk)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ..inventory import Inventories
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .chains import Chains
from .measured import MeasuredRule


class LongCalculationChain(MeasuredRule):
    low: int = 4
    moderate: int = 5
    high: int = 7

    def check(self, scope: Scope) -> Iterator[Violation]:
        ends = {block: length for block, length in Chains(scope.model).ends().items() if length >= self.low}
        for _, blocks, _ in scope.shared(Inventories).copies:
            if not ends.keys().isdisjoint(blocks):
                block = max(filter(ends.__contains__, blocks), key=ends.__getitem__)
                yield self.violation(block.region, f"ends a chain of {counted(ends[block], 'cell')}", ends[block])
