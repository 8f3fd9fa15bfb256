"""A formula refers to something that is no longer there.

Cells, a sheet or a table's column were deleted, and Excel left `#REF!` in the formula or in a name that it uses. The
formula gives an error, or under IFERROR quietly gives its fallback. Formulas that only inherit the error are not
reported, and those of one sheet with the same cause are reported together.

## Example

```toml
[Quote]
A1 = [["Net", 120], ["Tax", "=B1*Rate"], ["Due", "=B1+B2+#REF!"]]

[workbook]
names = { Rate = "#REF!" }
```

```text
Quote!B2 (Tax) uses the name Rate, whose cells were deleted
Quote!B3 (Due) refers to cells that were deleted (#REF!)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Unresolved
from ...formula import ast
from ..finding import Category, Severity
from ..inventory import part_text
from ..rule import Rule, Violation
from ..scope import Scope
from .dead_ends import DeadEnd, dead_ends
from .repeats import once_a_sheet

_BROKEN = (None, Unresolved.NO_SHEET, Unresolved.NO_PART)


class BrokenReference(Rule):
    category = Category.RISK
    severity = Severity.ERROR

    def check(self, scope: Scope) -> Iterator[Violation]:
        causes = ((end.blocks, _cause(end)) for end in scope.shared(dead_ends) if end.why in _BROKEN)
        for blocks, says in once_a_sheet(causes):
            yield Violation(blocks[0].region, says)


def _cause(end: DeadEnd) -> str:
    if isinstance(end.node, ast.Error):
        return "refers to cells that were deleted (#REF!)"
    text = part_text(end.blocks[0], end.node)
    return f"refers to {text}, in {end.why.value}" if end.why else f"uses the name {text}, whose cells were deleted"
