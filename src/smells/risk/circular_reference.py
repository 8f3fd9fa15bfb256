"""A formula depends on its own result.

Excel cannot calculate it, and leaves 0 or an old value there and in all that depends on it. A running total is not
circular, and nor is `ROW($A$3)` in A3, which reads no value.

Where the workbook turns iterative calculation on, the cycle is taken to be meant, and is only info.

## Example

```toml
[Costs]
A1 = [["Rent", 900], ["Power", 120], ["Total", "=SUM(B1:B3)"]]
```

```text
Costs!B3 (Total) depends on itself
```

```toml
[Costs]
B3 = "=SUM(B1:B2)"
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from .cycles import cycles


class CircularReference(Rule):
    category = Category.RISK
    severity = Severity.ERROR

    def check(self, scope: Scope) -> Iterator[Violation]:
        for region, through in cycles(scope, certain=True):
            if scope.model.workbook.iterative:
                yield Violation(region, f"depends on itself{through}, and is found by iteration", None, Severity.INFO)
            else:
                yield Violation(region, f"depends on itself{through}")
