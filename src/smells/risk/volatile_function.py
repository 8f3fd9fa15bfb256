"""A formula calls a volatile function.

Excel recalculates it, and all that depends on it, after every edit. TODAY, NOW and RAND also give another answer each
time the file is opened, and INDIRECT and OFFSET hide what they read from Excel's own tracing; INDEX can often replace
them. The formulas of one sheet that call one function are reported together.

## Example

```toml
[Invoices]
A1 = [["Invoice", "Due", "Days late"], ["K-17", 2024-03-01], ["K-18", 2024-03-08]]
"C2:C3" = "=TODAY()-B2"
```

```text
Invoices!C2:C3 (Days late) calls the volatile function TODAY
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...domains.functions import function
from ..finding import Category, Severity
from ..inventory import Inventories
from ..rule import Rule, Violation
from ..scope import Scope
from .repeats import once_a_sheet


class VolatileFunction(Rule):
    category = Category.RISK
    severity = Severity.INFO

    def check(self, scope: Scope) -> Iterator[Violation]:
        inventories = scope.shared(Inventories)
        for name in inventories.calls:
            if (row := function(name)) and row.volatile:
                says = f"calls the volatile function {name}"
                patterns = {pattern: None for pattern, _ in inventories.calls[name]}
                causes = (([block], says) for pattern in patterns for block in inventories.blocks[pattern])
                yield from (Violation(blocks[0].region, said) for blocks, said in once_a_sheet(causes))
