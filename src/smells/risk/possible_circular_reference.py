"""A formula may depend on its own result, for some inputs.

The cycle passes through a branch, a lookup or a computed reference, so whether Excel meets it depends on the values.

## Example

```toml
[Plan]
A1 = [["Fixed price?", true], ["Price", "=IF(B1,50,B3*1.2)"], ["Cost", "=IF(B1,B2/1.2,40)"]]
```

```text
Plan!B2 (Price) may depend on itself through B3
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from .cycles import cycles


class PossibleCircularReference(Rule):
    category = Category.RISK
    severity = Severity.INFO

    def check(self, scope: Scope) -> Iterator[Violation]:
        for region, through in cycles(scope, certain=False):
            yield Violation(region, f"may depend on itself{through}")
