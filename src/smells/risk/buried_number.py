"""A number is buried in a formula.

A rate or a limit written into formulas cannot be seen on the sheet, and is easily changed in one place and not in the
others. Give it a labelled cell.

A number counts where a formula that reads cells calculates or compares with it, or has it as an outcome of IF, MIN or
MAX. Positions and digits, such as the column of a VLOOKUP, do not count. Nor do whole powers of ten from 1 up, or the
numbers in `ordinary`, with either sign, which are mostly the calendar's. The formulas of one sheet that hold the same
numbers are reported together.

## Example

```toml
[Quote]
A1 = [["Net", 120], ["Due", "=ROUND(B1*1.175,2)"]]
```

```text
Quote!B2 (Due) has the number 1.175 written into its formula
```

```toml
[Quote]
A3 = [["Tax rate", 0.175]]
B2 = "=ROUND(B1*(1+B3),2)"
```
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

from ...analysis.program import Block
from ...formula import ast
from ..finding import Category, Severity
from ..inventory import Inventories
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import shortened, value_text
from .repeats import once_a_sheet

_CHOOSING = ("IF", "IFS", "MIN", "MAX")


class BuriedNumber(Rule):
    category = Category.RISK
    severity = Severity.INFO
    ordinary: tuple[float, ...] = (0.0, 0.5, 1, 2, 3, 4, 7, 12, 24, 52, 60, 360, 365, 365.25, 1440, 3600, 86400)

    def check(self, scope: Scope) -> Iterator[Violation]:
        for blocks, says in once_a_sheet(self._causes(scope.shared(Inventories))):
            yield Violation(blocks[0].region, says)

    def _causes(self, inventories: Inventories) -> Iterator[tuple[list[Block], str]]:
        ordinary, words = set(self.ordinary), cache(_words)
        for _, blocks, parts in inventories.copies:
            if parts.numbers and (parts.references or parts.names):
                odd = [n for n, parent in parts.numbers if abs(n) not in ordinary and _is_quantity(n, parent)]
                if odd:
                    yield blocks, words(*odd)


def _words(*numbers: float) -> str:
    distinct = dict.fromkeys(numbers)
    listed = shortened(", ".join(map(value_text, distinct)))
    return f"has the number{'s' * (len(distinct) > 1)} {listed} written into its formula"


def _is_quantity(number: float, parent: ast.Node | None) -> bool:
    if abs(number) >= 1 and math.log10(abs(number)) % 1 == 0:
        return False
    return isinstance(parent, ast.Operation) or (isinstance(parent, ast.Call) and parent.name in _CHOOSING)
