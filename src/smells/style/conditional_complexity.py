"""A formula has many conditions.

Nested conditions are hard to follow, and it is easy to leave a case out. A lookup table shows the cases on the sheet.

The metric is the number of calls of IF, IFERROR and IFNA, plus the cases of each IFS and SWITCH (a default is not a
case). A formula is reported once for each sheet.

## Example

```toml
[Marks]
A1 = [["Score", 71], ["Grade", '=IF(B1>=90,"A",IF(B1>=75,"B",IF(B1>=60,"C","F")))']]
```

```text
Marks!B2 (Grade) has 3 conditionals (moderate risk)
```
"""

from __future__ import annotations

from ..inventory import Inventory
from .measured import FormulaRule
from .metrics import conditionals


class ConditionalComplexity(FormulaRule):
    noun = "conditional"
    low: int = 2
    moderate: int = 3
    high: int = 4

    def measure(self, parts: Inventory) -> int:
        return conditionals(parts)
