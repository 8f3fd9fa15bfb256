"""A formula calls a function that Excel does not have.

It is misspelt, or comes from a macro, an add-in or another program, and gives `#NAME?` wherever that is missing.
Nothing can be proved of its result. Where the saved result shows that it worked for its author, this is only info.

## Example

```toml
[Marks]
A1 = [["Ann", 71], ["Bo", 64], ["Mean", "=AVERGE(B1:B2)"]]
```

```text
Marks!B3 (Mean) calls AVERGE, which is not a function of Excel
  fix: =AVERAGE(B1:B2)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Block, Unresolved
from ...domains.functions.table import rows
from ...formula import ast
from ...workbook.sheet import Entry
from ..evidence.spans import with_nodes
from ..finding import Category, Severity
from ..inventory import Inventories
from ..rule import Rule, Violation
from ..scope import Scope
from ..type.saved import worked
from ..wording import shortened
from .repeats import once_a_sheet
from .spelling import MOST_GUESSES, meant


class UnknownFunction(Rule):
    category = Category.RISK

    def check(self, scope: Scope) -> Iterator[Violation]:
        inventories = scope.shared(Inventories)
        strange = [name for name in inventories.calls if name not in rows()]
        calls = [(block, call) for block, call in inventories.calling(*strange) if _is_unknown(scope, block, call)]
        first = dict(reversed(calls))
        causes = (([block], f"calls {shortened(call.name)}, which is not a function of Excel") for block, call in calls)
        for count, ((block, *_), says) in enumerate(once_a_sheet(causes)):
            if worked(scope.model, block.region):
                yield Violation(block.region, says, severity=Severity.INFO)
            else:
                call = first[block]
                near = meant(call.name, rows()) if count < MOST_GUESSES else None
                yield Violation(block.region, says, near and with_nodes(block, {call: ast.Call(near, call.arguments)}))


def _is_unknown(scope: Scope, block: Block, call: ast.Call) -> bool:
    """Not a data table, a named LAMBDA, a variable that holds one, or a function of a linked workbook."""
    if block.pattern is None or block.pattern.entry is Entry.DATA_TABLE:
        return False
    undefined = scope.model.program.resolver.name(call, block.region.sheet) is Unresolved.NO_NAME
    return undefined and call.name.casefold() not in scope.shared(Inventories)[block.pattern].variables
