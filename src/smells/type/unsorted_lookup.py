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

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np

from ...analysis.program import Block
from ...analysis.values.reading import as_value
from ...domains import kinds as k
from ...formula import MAX_COLUMN, MAX_ROW, Region, Scalar, ast
from ...workbook.book import Workbook
from ...workbook.sheet import NUMBER, ROW_BITS, TEXT
from ..evidence.cells import Indices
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
    wrong_pairs = cache(partial(_wrong_pairs, scope.model.workbook))
    disorder = cache(partial(_disorder, scope, wrong_pairs))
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


def _wrong_pairs(workbook: Workbook, line: Region, order: int) -> list[tuple[Indices, Indices]]:
    """The neighbouring numbers of a column or row that are out of order, and the texts: first cells, and second."""
    sheet = workbook[line.sheet]
    cells = sheet.indexes(line)
    kinds, saved = sheet.kinds[cells], sheet.numbers[cells]
    numbers, texts = cells[kinds == NUMBER], cells[(kinds == TEXT) & (saved > 0)]  # the empty text is number 0
    words = map(sheet.strings.__getitem__, sheet.numbers[texts].astype(np.intp).tolist())
    wrong_numbers = np.diff(sheet.numbers[numbers]) * order < 0
    wrong_texts = np.array([_is_after(*pair[::order]) for pair in pairwise(words)], dtype=np.bool_)
    return [(own[:-1][wrong], own[1:][wrong]) for own, wrong in ((numbers, wrong_numbers), (texts, wrong_texts))]


def _disorder(
    scope: Scope, wrong_pairs: Callable[[Region, int], list[tuple[Indices, Indices]]], keys: Region, order: int
) -> list[tuple[Scalar, Scalar]]:
    """The first two neighbouring numbers that are out of order, and the first two texts."""
    sheet = scope.model.workbook[keys.sheet]
    line = keys._replace(top=1, bottom=MAX_ROW) if keys.width == 1 else keys._replace(left=1, right=MAX_COLUMN)
    start = sheet.keys.searchsorted(keys.left << ROW_BITS | keys.top + _has_header(scope, keys))
    found: list[Any] = []
    for firsts, seconds in wrong_pairs(line, order):
        at = firsts.searchsorted(start)
        if at < len(firsts) and sheet.keys[seconds[at]] <= keys.right << ROW_BITS | keys.bottom:
            found.append((sheet.value(firsts.item(at)), sheet.value(seconds.item(at))))
    return found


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
