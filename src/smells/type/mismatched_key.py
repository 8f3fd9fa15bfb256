"""A lookup cannot match a number with the same number stored as text.

To an exact lookup 1002 and "1002" are different keys, so it gives `#N/A`, or under IFERROR quietly gives its fallback.

The text is reported, whether it is the key or in the table, where the key is not found as it is and would be found as
the other kind. The formula is reported where its key can only be text, as the result of LEFT is, and the table's keys
are numbers.

## Example

```toml
[Orders]
A1 = [["Sku", "Price"], [1001], ["1002"], [1003]]
"B2:B4" = "=VLOOKUP(A2,Prices!$A$2:$B$4,2,FALSE)"

[Prices]
A1 = [["Sku", "Price"], [1001, 4.2], [1002, 9.1], [1003, 1.5]]
```

```text
Orders!A3 (Sku) is a number stored as text, "1002", which the VLOOKUP in B2:B4 cannot match with the numbers in
Prices!A2:A4
```

```toml
[Orders]
A3 = 1002
```
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial, reduce

import numpy as np
from numpy.typing import NDArray

from ...domains import kinds as k
from ...domains.functions import function
from ...formula import Region, ast
from ...workbook.sheet import NUMBER, TEXT, UNCALCULATED, Selection
from ..finding import Category
from ..inventory import part_text, whole
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from
from .arguments import place
from .numerals import Numerals, SheetNumerals
from .searches import Search, searches

HEADER_CELLS = 1
"""Text that a list of numbers may hold and still be one."""


class MismatchedKey(Rule):
    category = Category.TYPE

    def check(self, scope: Scope) -> Iterator[Violation]:
        holds_numbers = cache(partial(_holds_numbers, scope))
        sought: defaultdict[tuple[str, Region], dict[Region, Search]] = defaultdict(dict)
        for search in scope.shared(whole).shared(searches):
            if search.order != 0:
                continue
            block = search.block
            if read := place(scope.model.program, block, search.key):
                sought[read.sheet, search.keys].setdefault(read.over(block.origin(block.region)), search)
            elif _makes_text(search.key) and holds_numbers(search.keys):
                key, keys = part_text(block, search.key), seen_from(search.keys, block.region)
                yield Violation(block.region, f"looks for {key}, which is text, among the numbers in {keys}")
        numerals = scope.shared(SheetNumerals)
        for (sheet, table), wanted in sought.items():
            yield from _stored_as_text(numerals[sheet], wanted, numerals[table.sheet], table)


def _stored_as_text(
    asking: Numerals, wanted: dict[Region, Search], listing: Numerals, table: Region
) -> Iterator[Violation]:
    """For all the lookups in one table whose keys are on one sheet."""
    if not (any(map(asking.may_meet, wanted)) or listing.may_meet(table)):
        return
    listed = listing.sheet.select(table)
    asked = np.sort(np.concatenate([asking.sheet.indexes(region) for region in wanted]))
    asked = asked[np.diff(asked, prepend=-1) > 0]
    texts, listed_texts = asked[asking.cells[asked]], listing.within(table)
    if len(texts):
        spelled = asking.plain[texts]
        missed = np.isin(spelled, _numbers(listing, listed)) & ~np.isin(spelled, listing.plain[listed_texts])
        for cells, holds in asking.places(texts[missed]):
            search = next(search for region, search in wanted.items() if region.overlaps(cells))
            yield _violation(cells, holds, search, table)
    if len(listed_texts) and len(met := listed_texts[np.isin(listing.plain[listed_texts], _numbers(asking, asked))]):
        for cells, holds in listing.places(met[~np.isin(listing.plain[met], _numbers(listing, listed))]):
            region, search = next(iter(wanted.items()))
            yield _violation(cells, holds, search, reduce(Region.hull, wanted, region))


def _violation(cells: Region, holds: str, search: Search, numbers: Region) -> Violation:
    lookup = f"the {search.call.name} in {seen_from(search.block.region, cells)}"
    says = f"{holds}, which {lookup} cannot match with the numbers in {seen_from(numbers, cells)}"
    return Violation(cells, says, quotes=(numbers,))


def _numbers(numerals: Numerals, cells: Selection) -> NDArray[np.float64]:
    return numerals.sheet.numbers[cells].compress(numerals.sheet.kinds[cells] == NUMBER)


def _makes_text(node: ast.Node) -> bool:
    match node:
        case ast.Call(name) if row := function(name):
            return not row.passes and bool(row.result.kinds & k.TEXT) and not row.result.kinds & k.NUMBER
        case ast.Text(text):
            return text.strip().isdecimal()
    return isinstance(node, ast.Operation) and node.operators[0] == "&"


def _holds_numbers(scope: Scope, keys: Region) -> bool:
    sheet = scope.model.workbook[keys.sheet]
    kinds = sheet.kinds[sheet.select(keys)].tobytes()
    only = TEXT not in kinds[HEADER_CELLS:] and UNCALCULATED not in kinds
    return only and kinds.count(NUMBER) > HEADER_CELLS
