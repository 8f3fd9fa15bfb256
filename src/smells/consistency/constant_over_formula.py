"""A constant interrupts a filled formula.

Someone typed over the formula, or pasted its value. The cell looks right today and no longer follows its inputs.

The rule needs twice as many formulas as constants on the row or column, and the formula's inputs must be there for
the constant's cell too. A constant at the end of the formulas counts only if it is alone, is formatted like them and
is not what they start from, so opening balances and columns of actuals are left in peace. So is a new value in a
row that only carries the last one forward. A formula that reads no cell, such as `=288+80`, is a constant.

## Example

```toml
[Orders]
A1 = [["Qty", "Price", "Net"]]
A2 = [3, 1, 4, 1, 5, 9]
"B2:B7" = 2.5
"C2:C7" = "=A2*B2"
C5 = 500
```

```text
Orders!C5 (Net) is the constant 500; the other 5 rows are =A4*B4 (as in C4)
  fix: =A5*B5
```

If the override is meant, give it a column of its own and let the formula choose.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..evidence.typed import overwritten
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import constants_text


class ConstantOverFormula(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        for found in scope.shared(overwritten):
            says = f"{constants_text(scope.model, found.region)}; {found.others()}"
            yield Violation(found.region, says, found.usual.a1(found.region.top, found.region.left))
