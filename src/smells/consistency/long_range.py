"""A range runs past its list.

A total or an average takes in a cell that is no part of its list: the year that heads the column, or the first rows
of the next table. Blank cells and text past the end do no harm, and are not reported.

## Example

```toml
[Costs]
A1 = [["Item", 2024, 2025], ["Rent", 120, 125], ["Power", 34, 41], ["Travel", 90, 72], ["Total"]]
"B5:C5" = "=SUM(B1:B4)"
```

```text
Costs!B5:C5 (Total) reads B1:B4, which takes in the heading B1
  fix: =SUM(B2:B4)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.model import Model
from ...formula import Region
from ...workbook.sheet import Sheet
from ..evidence.headings import YEARS, ListEnds, is_period
from ..evidence.spans import spans, with_ranges
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from

FUNCTIONS = frozenset(("SUM", "AVERAGE", "MEDIAN", "SUBTOTAL"))


class LongRange(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        for span in scope.shared(spans):
            given, home = span.region, span.block.region
            if span.call.name not in FUNCTIONS or given.left < given.right:
                continue
            first, last = span.read.rows
            if first.fixed != last.fixed or (home.height > 1 and not first.fixed):
                continue  # a running total or a moving window
            sheet = scope.model.workbook[given.sheet]
            if _starts_on_heading(scope.model, sheet, given):
                meant, extra = given._replace(top=given.top + 1), f"the heading {given.first.a1}"
            elif end := scope.shared(ListEnds).within(sheet, given):
                meant, extra = given._replace(bottom=end), f"part of the next list, as its own ends in row {end}"
            else:
                continue
            says = f"reads {seen_from(given, home)}, which takes in {extra}"
            yield Violation(home, says, with_ranges(span.block, {span.node: meant}), quotes=(given,))


def _starts_on_heading(model: Model, sheet: Sheet, given: Region) -> bool:
    """A period with the next or last one beside it, and none below it."""
    _, top, left, _, _ = given
    index = sheet.find(top, left)
    if index is None or sheet.numbers.item(index) < YEARS.start or not is_period(model, sheet, index):
        return False
    if index + 1 == len(sheet) or sheet.columns.item(index + 1) != left or is_period(model, sheet, index + 1):
        return False
    own = sheet.numbers.item(index)
    beside = [at for at in (sheet.find(top, left - 1), sheet.find(top, left + 1)) if at and is_period(model, sheet, at)]
    return any(abs(sheet.numbers.item(at) - own) == 1 or own > YEARS.stop for at in beside)
