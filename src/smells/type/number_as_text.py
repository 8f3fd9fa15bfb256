"""A number or date is stored as text, and an aggregate skips it.

SUM, AVERAGE, MIN, MAX and their like ignore text in a range without a sign, however much it looks like a number. It
comes from pasting and importing, or from a formula that gives `"0"` for 0.

The text is reported, once however many formulas skip it. Headers and row labels are not, nor is a zero that is only
added up.

## Example

```toml
[Orders]
A1 = [["Item", "Qty"], ["Bolts", 3], ["Nuts", "12 "], ["Pins", 5], ["Total", "=SUM(B2:B4)"]]
```

```text
Orders!B3 (Nuts, Qty) is a number stored as text, "12 ", which the SUM in B5 skips
```

```toml
[Orders]
B3 = 12
```
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...analysis.program import Block
from ...formula import Region, ast
from ..finding import Category
from ..inventory import Inventories, whole
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from
from .arguments import place
from .numerals import Numerals, SheetNumerals

_EVERY = slice(None)
_SKIPPING = {
    **dict.fromkeys(("SUM", "AVERAGE", "MEDIAN", "MIN", "MAX", "PRODUCT"), _EVERY),
    **dict.fromkeys(("STDEV", "STDEV.S", "STDEV.P", "STDEVP", "VAR", "VAR.S", "VAR.P", "VARP"), _EVERY),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS", "LARGE", "SMALL", "IRR"), slice(1)),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), slice(2, 3)),
    **dict.fromkeys(("SUBTOTAL", "NPV"), slice(1, None)),
}
"""The arguments in which each function takes numbers and skips text."""

_COUNTING = (ast.Number(2), ast.Number(3), ast.Number(102), ast.Number(103))
"""The first arguments with which SUBTOTAL only counts."""


class NumberAsText(Rule):
    category = Category.TYPE

    def check(self, scope: Scope) -> Iterator[Violation]:
        numerals = scope.shared(SheetNumerals)
        reported = cache(lambda sheet: np.zeros(len(sheet), dtype=np.bool_))
        for (region, adds), (block, name) in _aggregated(scope).items():
            own = numerals[region.sheet]
            if own.may_meet(region) and len(found := own.within(region)):
                done = reported(own.sheet)
                found = found[~done[found]]
                found = _figures(scope, own, region, found[own.plain[found] != 0] if adds else found)
                done[found] = True
                for cells, holds in own.places(found):
                    yield Violation(cells, f"{holds}, which the {name} in {seen_from(block.region, cells)} skips")


def _aggregated(scope: Scope) -> dict[tuple[Region, bool], tuple[Block, str]]:
    """Each range that may hold such text and whether it is only added up, with its first block and function."""
    program, numerals = scope.model.program, scope.shared(SheetNumerals)
    matters = cache(lambda sheet: scope.meets(Region.whole(sheet)) and bool(numerals[sheet]))
    found: dict[tuple[Region, bool], tuple[Block, str]] = {}
    for block, call in scope.shared(whole).shared(Inventories).calling(*_SKIPPING):
        if call.name == "SUBTOTAL" and call.arguments and call.arguments[0] in _COUNTING:
            continue
        for node in call.arguments[_SKIPPING[call.name]]:
            read = place(program, block, node)
            if read and matters(read.sheet) and scope.meets(region := read.over(block.origin(block.region))):
                found.setdefault((region, call.name.startswith("SU")), (block, call.name))
    return found


def _figures(scope: Scope, numerals: Numerals, region: Region, found: NDArray[np.intp]) -> NDArray[np.intp]:
    """Without the headers and row labels that a range takes in along with its figures."""
    sheet = numerals.sheet
    for table in scope.model.structure[region.sheet].tables_in(region) if len(found) else ():
        for margin in (table.header, table.row_labels):
            if margin and not margin.contains(region.intersection(table.region) or region):
                rows, columns = sheet.rows[found], sheet.columns[found]
                outside = (rows < margin.top) | (rows > margin.bottom)
                found = found[outside | (columns < margin.left) | (columns > margin.right)]
    return found
