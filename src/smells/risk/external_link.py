"""A formula reads another workbook.

Its result is as old as the last time that the link was updated, and the link breaks when the other file moves.
Nothing can be proved of it. The formulas of one sheet that read one workbook are reported together. Excel stores a
linked workbook as a number, which counts from 1 through the workbook's links.

## Example

```toml
[Quote]
A1 = [["Net", 120], ["Tax", "=B1*[1]Rates!B2"]]
```

```text
Quote!B2 (Tax) reads the linked workbook [1]
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Unresolved
from ...formula import ast
from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import shortened
from .dead_ends import dead_ends
from .repeats import once_a_sheet


class ExternalLink(Rule):
    category = Category.RISK
    severity = Severity.INFO

    def check(self, scope: Scope) -> Iterator[Violation]:
        ends = (end for end in scope.shared(dead_ends) if end.why is Unresolved.EXTERNAL)
        for blocks, says in once_a_sheet((end.blocks, f"reads the linked workbook {_book(end.node)}") for end in ends):
            yield Violation(blocks[0].region, says)


def _book(node: ast.Node) -> str:
    prefix = node.prefix if isinstance(node, ast.Reference | ast.Name | ast.Structured) else None
    return f"[{shortened((prefix and (prefix.book or prefix.sheet)) or '')}]"
