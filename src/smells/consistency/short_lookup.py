"""A lookup table is cut short.

The table has grown and the lookup still searches the old part. The new keys give `#N/A`, or with an approximate
match the answer of the last old row.

The range must start where its list starts and leave out at most a third of it. A range behind a defined name is
checked too; there the name is what needs mending, so no fix is given.

## Example

```toml
[Orders]
A1 = [["Sku", "Price"], ["K-5"], ["K-2"]]
"B2:B3" = "=VLOOKUP(A2,Prices!$A$2:$B$5,2,FALSE)"

[Prices]
A1 = [["Sku", "Price"], ["K-1", 4.2], ["K-2", 9.1], ["K-3", 1.5], ["K-4", 7], ["K-5", 3.3]]
```

```text
Orders!B2:B3 (Price) searches Prices!A2:B5 and leaves out 1 row of the list Prices!A2:B6
  fix: =VLOOKUP(A2,Prices!$A$2:$B$6,2,FALSE)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ..evidence.shortfall import violations
from ..evidence.spans import LOOKUPS
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope


class ShortLookup(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        return violations(scope, LOOKUPS, "searches")
