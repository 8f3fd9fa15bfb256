"""Constants follow a formula that is used beside them.

The numbers are what the nearest formula of their row or column would give, to the digits typed. So they were
calculated once, and will be wrong when an input changes. Where most of a list agrees with the formula, the cells
that do not are reported too, as they may be wrong already. So is a number in a row of totals that is within a
tenth of the sum of its list.

The formula is tried on the saved values, so it must be plain arithmetic, with no function but SUM, AVERAGE, MIN,
MAX, ABS, ROUND, IF and IFERROR. Enough digits must agree to rule out chance; zeros count for nothing.

## Example

```toml
[Budget]
A1 = [["Item", "Plan", "Spent", "Left"], ["Rent", 1200, 1150], ["Power", 340, 212], ["Travel", 900, 385]]
D2 = ["=B2-C2", 128, 515]
```

```text
Budget!D3:D4 (Left) holds 2 constants, equal to what the formula of D2 would give: =B3-C3
  fix: =B3-C3
```
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...analysis.program import Block, Program
from ...domains.pattern import Pattern
from ...formula import Region
from ...workbook.sheet import ROW_BITS
from ..evidence.breaks import reads_at
from ..evidence.cells import SHEET_SHIFT, Cells
from ..evidence.replay import Replayer
from ..evidence.typed import followers
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import constants_text, formula_text


class MissingFormula(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        for region, pattern, teacher, agrees in scope.shared(followers):
            fix = pattern.a1(region.top, region.left)
            verdict = "equal to" if agrees else "not equal to"
            says = f"{constants_text(scope.model, region)}, {verdict} what the formula of {teacher.a1} would give"
            says = f"{says}: {formula_text(fix)}"
            if not agrees and region.size == 1 and (result := _result(scope, pattern, region)) is not None:
                says += f", which is {result:.8g}"
            inputs = tuple(image for _, image in reads_at(scope.model, teacher))
            if _would_be_circular(scope.model.program, Block(region.first, pattern)):
                yield Violation(region, f"{says}, though here the calculation runs the other way", quotes=inputs)
            else:
                yield Violation(region, says, fix, quotes=inputs)


def _result(scope: Scope, pattern: Pattern, cell: Region) -> float | None:
    key = scope.shared(Cells).tabs[cell.sheet] << SHEET_SHIFT | cell.left << ROW_BITS | cell.top
    with np.errstate(all="ignore"):
        replayed = Replayer(scope)(pattern, np.array([key]))
    return replayed.values.item(0) if replayed else None


def _would_be_circular(program: Program, filled: Block) -> bool:
    """Whether the formula would read one that reads its cell. Then it is no fix, and the constant may be the input."""
    return any(
        back.contains(filled.region)
        for _, image in program.images(filled)
        for other in program.blocks_in(image)
        for _, back in program.images(other, other.region.intersection(image))
    )
