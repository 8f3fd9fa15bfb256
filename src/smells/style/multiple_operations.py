"""A formula does many things at once.

A long formula is hard to read and to check. Split it over cells whose labels say what each step is.

The metric is the number of function calls and operators, as written. Parentheses, a leading `+`, the sign or `%` of
a written number and the operators that join references do not count. A formula is reported once for each sheet.

## Example

```toml
[Quote]
A1 = [["Qty", 4], ["Price", 9.5], ["Discount", 0.1], ["Tax", 0.2], ["Due", "=ROUND(B1*B2*(1-B3)*(1+B4),2)"]]
```

```text
Quote!B5 (Due) has 6 operations (moderate risk)
```
"""

from __future__ import annotations

from ..inventory import Inventory
from .measured import FormulaRule
from .metrics import operations


class MultipleOperations(FormulaRule):
    noun = "operation"
    low: int = 4
    moderate: int = 5
    high: int = 9

    def measure(self, parts: Inventory) -> int:
        return operations(parts)
