"""An approximate lookup searches keys that are not in order.

Unless told to match exactly, VLOOKUP, HLOOKUP, MATCH and LOOKUP search by halving. In unsorted keys they can return
the wrong row without any error. Usually the last argument was forgotten, and the fix adds it; for bands, such as tax
rates, sort the table instead.

Numbers are compared with numbers and text with text, by the saved values. Text counts only where its first difference
is between two letters or digits, because the order of the rest depends on the locale. A header at the start is let
pass, as is the idiom that finds the last entry by looking for something greater than all of them.

## Example

```toml
[Orders]
A1 = [["Item", "Price"], ["Nuts"], ["Bolts"]]
"B2:B3" = "=VLOOKUP(A2,Prices!$A$2:$B$4,2)"

[Prices]
A1 = [["Item", "Price"], ["Nuts", 4.2], ["Pins", 9.1], ["Bolts", 1.5]]
```

```text
Orders!B2:B3 (Price) needs Prices!A2:A4 in ascending order, but "Bolts" follows "Pins"
  fix: =VLOOKUP(A2,Prices!$A$2:$B$4,2,FALSE)
```
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise, zip_longest

import numpy as np

from ...analysis.program import Block
from ...analysis.values.reading import as_value
from ...domains import kinds as k
from ...formula import Region, Scalar, ast
from ...workbook.sheet import NUMBER, TEXT
from ..evidence.spans import with_nodes
from ..finding import Category
from ..inventory import Inventory
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from, value_text
from .failures import once_a_formula
from .searches import Search, searches

_EXACT: dict[str, tuple[int, ast.Node]] = {
    "VLOOKUP": (3, ast.Boolean(False)),
    "HLOOKUP": (3, ast.Boolean(False)),
    "MATCH": (2, ast.Number(0)),
}


class UnsortedLookup(Rule):
    category = Category.TYPE

    def check(self, scope: Scope) -> Iterator[Violation]:
        return once_a_formula(_violations(scope))


def _violations(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    disorder = cache(partial(_disorder, scope))
    reported: set[Region] = set()
    for search in scope.shared(searches):
        block, call, keys, order = search.block, search.call, search.keys, search.order
        if not order or keys in reported or not (pairs := disorder(keys, order)):
            continue
        if pair := next((pair for pair in pairs if _is_misled(scope, search, pair[0])), None):
            reported.add(keys)
            way = "ascending" if order > 0 else "descending"
            says = f"needs {seen_from(keys, block.region)} in {way} order, but {value_text(pair[1])} follows "
            fix = None
            if call.name in _EXACT:
                at, exact = _EXACT[call.name]
                fix = with_nodes(block, {call: ast.Call(call.name, (*call.arguments[:at], exact))})
            yield block, Violation(block.region, says + value_text(pair[0]), fix, quotes=(keys,))


def _disorder(scope: Scope, keys: Region, order: int) -> list[tuple[Scalar, Scalar]]:
    """The first two neighbouring numbers that are out of order, and the first two texts."""
    sheet = scope.model.workbook[keys.sheet]
    cells = sheet.indexes(keys)
    kinds, saved = sheet.kinds[cells], sheet.numbers[cells]
    numbers = saved[kinds == NUMBER]
    found: list[tuple[Scalar, Scalar]] = [
        (numbers.item(at), numbers.item(at + 1)) for at in np.flatnonzero(np.diff(numbers) * order < 0)[:1]
    ]
    strings = saved[kinds == TEXT].astype(np.intp)
    texts = filter(None, map(sheet.strings.__getitem__, strings[_has_header(scope, keys) :].tolist()))
    wrong = next((pair for pair in pairwise(texts) if _is_after(*pair[::order])), None)
    return [*found, wrong] if wrong else found


def _has_header(scope: Scope, keys: Region) -> bool:
    sheet = scope.model.workbook[keys.sheet]
    if keys.width > 1 or not isinstance(sheet.value_at(keys.top, keys.left), str):
        return False
    table = scope.model.structure[keys.sheet].table_at(keys.first)
    return bool(table and table.header and table.header.contains(keys.first))


def _is_after(first: str, second: str) -> bool:
    """Whether it is in every locale."""
    first, second = first.lower(), second.lower()
    if first <= second:
        return False
    differing = next(a + b for a, b in zip_longest(first, second, fillvalue="") if a != b)
    return differing.isascii() and differing.isalnum()


def _is_misled(scope: Scope, search: Search, sample: Scalar) -> bool:
    """Whether it looks for an input of the sample's kind, and not for a value chosen to lie past the end."""
    parts = Inventory(search.key)
    if any(call.name in ("MAX", "MIN", "REPT") for call in parts.calls):
        return False
    evaluator = scope.model.saved_values.evaluator(search.block, search.block.region)
    key = as_value(evaluator.scalar(search.key))
    kind = k.FILLED_TEXT if isinstance(sample, str) else k.NUMBER
    return bool(evaluator.regions_read) and bool(key.kinds & kind or key.kinds == k.BLANK)
