"""A formula could not be parsed.

Nothing is known of what it reads or gives, so no other rule has checked it. Excel would refuse a file with a formula
that is really malformed, as programs that write workbooks can produce. Where there is a saved result, some program
could calculate it, and this is only info.

## Example

```toml
[Costs]
A1 = [["Rent", 900], ["Power", 120], ["Total", "=SUM(B1:B2"]]
```

```text
Costs!B3 (Total) does not parse: a ) is missing at character 10
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ..finding import Category, Severity
from ..inventory import Inventories, elsewhere
from ..rule import Rule, Violation
from ..scope import Scope
from ..type.saved import worked
from ..wording import formula_text


class UnparsedFormula(Rule):
    category = Category.RISK

    def check(self, scope: Scope) -> Iterator[Violation]:
        for pattern, blocks, _ in scope.shared(Inventories).copies:
            if pattern.tree is None:
                says = f"does not parse{elsewhere(blocks)}: {formula_text(str(pattern.error))}"
                severity = Severity.INFO if worked(scope.model, blocks[0].region) else None
                yield Violation(blocks[0].region, says, severity=severity)
