"""A formula uses a name that is not defined.

It gives `#NAME?`. The name is misspelt, was deleted or belongs to another sheet, or it is text that lacks its quotes.
Where a defined name is spelt nearly the same, the fix uses that.

## Example

```toml
[Quote]
A1 = [["Net", 120], ["Rate", 0.2], ["Tax", "=B1*TaxRat"]]

[workbook]
names = { TaxRate = "Quote!$B$2" }
```

```text
Quote!B3 (Tax) uses the name TaxRat, which is not defined
  fix: =B1*TaxRate
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Unresolved
from ...formula import ast
from ..evidence.spans import with_nodes
from ..finding import Category, Severity
from ..inventory import part_text
from ..rule import Rule, Violation
from ..scope import Scope
from .dead_ends import dead_ends
from .repeats import once_a_sheet
from .spelling import MOST_GUESSES, meant


class UndefinedName(Rule):
    category = Category.RISK
    severity = Severity.ERROR

    def check(self, scope: Scope) -> Iterator[Violation]:
        ends = [end for end in scope.shared(dead_ends) if end.why is Unresolved.NO_NAME]
        nodes = {end.blocks[0]: end.node for end in reversed(ends)}
        causes = ((e.blocks, f"uses the name {part_text(e.blocks[0], e.node)}, which is not defined") for e in ends)
        for count, ((block, *_), says) in enumerate(once_a_sheet(causes)):
            node, sheet = nodes[block], block.region.sheet
            defined = scope.model.workbook.names if count < MOST_GUESSES else ()
            names = [name.name for name in defined if name.sheet in (None, sheet)]
            near = meant(node.name, names) if isinstance(node, ast.Name) else None
            yield Violation(block.region, says, near and with_nodes(block, {node: ast.Name(near)}))
