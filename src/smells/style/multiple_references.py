"""A formula reads many places.

Each reference is somewhere that a reader must go and look. Put the inputs together so that one range covers them, or
split the formula.

The metric is the number of different cells, ranges, defined names and table references written in the formula. A
range counts once whatever its size, and the variables of LET and LAMBDA do not count. A formula is reported once for
each sheet.

## Example

```toml
[Costs]
A1 = [["Rent", 900], ["Power", 120], ["Water", 40], ["Phone", 35], ["Total", "=B1+B2+B3+B4"]]
```

```text
Costs!B5 (Total) has 4 references (moderate risk)
```

```toml
[Costs]
B5 = "=SUM(B1:B4)"
```
"""

from __future__ import annotations

from ..inventory import Inventory
from .measured import FormulaRule
from .metrics import references


class MultipleReferences(FormulaRule):
    noun = "reference"
    low: int = 3
    moderate: int = 4
    high: int = 6

    def measure(self, parts: Inventory) -> int:
        return references(parts)
