"""A range stops short of its list.

Excel does not stretch a range when a row is added just past its end, so a total goes on adding the old list.

A total under its list should cover the numbers from the heading down to itself. A range elsewhere, on any sheet, is
reported if it starts where its list starts and leaves out at most a third of it. Running totals, moving windows and
cells that the formula reads in some other way are left alone.

## Example

```toml
[Costs]
A1 = [["Item", "Cost"], ["Rent", 1200], ["Power", 340], ["Travel", 900], ["Post", 45], ["Total", "=SUM(B2:B4)"]]
```

```text
Costs!B6 (Total, Cost) reads B2:B4 and leaves out 1 row of the list B2:B5
  fix: =SUM(B2:B5)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ..evidence.shortfall import violations
from ..evidence.spans import AGGREGATES
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope


class ShortRange(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        return violations(scope, AGGREGATES, "reads")
