"""Part of a formula is repeated in other formulas.

A change to the shared part must be made in every one of them. Work it out once, in a cell of its own.

The metric is the number of formula cells on the sheet that hold a different formula, and share a proper subtree with
this one in R1C1 form. A subtree is a function call, or a whole run of operators of one precedence such as `A1*B1/C1`;
it is proper if it is not the entire formula. Copies of the same formula do not count, as filling is good practice. A
formula is reported once for each sheet.

## Example

```toml
[Sales]
A1 = [["Amount", "Share", "Gap"], [5], [8], [2], [9], [4], [7]]
"B2:B7" = "=A2/SUM($A$2:$A$7)"
"C2:C7" = "=SUM($A$2:$A$7)-A2"
```

```text
Sales!B2:B7 (Share) shares a part, such as SUM($A$2:$A$7), with 6 other formulas (low risk)
Sales!C2:C7 (Gap) shares a part, such as SUM($A$2:$A$7), with 6 other formulas (low risk)
```
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ...analysis.program import Block
from ...formula import ast
from ..inventory import Inventories, part_text, whole
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .measured import MeasuredRule


class DuplicatedFormula(MeasuredRule):
    low: int = 6
    moderate: int = 9
    high: int = 13

    def check(self, scope: Scope) -> Iterator[Violation]:
        """Formulas that share any proper subtree share an innermost one, so only those are compared."""
        inventories = scope.shared(whole).shared(Inventories)
        sheets = {block.region.sheet for block in scope.blocks}
        parts: dict[str, defaultdict[ast.Node, _Part]] = {sheet: defaultdict(_Part) for sheet in sheets}
        formulas: list[tuple[list[Block], int, dict[_Part, ast.Node]]] = []
        for _, blocks, inventory in inventories.copies:
            if (innermost := inventory.innermost) and (sheet := blocks[0].region.sheet) in parts:
                formula, cells = len(formulas), sum([block.region.size for block in blocks])
                own: dict[_Part, ast.Node] = {parts[sheet][node]: node for node in innermost}
                for part in own:
                    part.holders[formula] = cells
                    part.cells += cells
                formulas.append((blocks, cells, own))
        totals: dict[frozenset[_Part], int] = {}
        for blocks, cells, own in formulas:
            if shared := [part for part in own if len(part.holders) > 1]:
                widest = max(shared, key=lambda part: len(part.holders))
                if (key := frozenset(shared)) not in totals:
                    totals[key] = widest.cells + sum(_beyond(widest, shared).values())
                if (metric := totals[key] - cells) >= self.low:
                    says = f"shares a part, such as {part_text(blocks[0], own[widest])}, with "
                    yield self.violation(blocks[0].region, says + counted(metric, "other formula"), metric)


class _Part:
    """A subtree on one sheet: the formulas that hold it, each with how many cells it fills."""

    def __init__(self) -> None:
        self.holders: dict[int, int] = {}
        self.cells = 0


def _beyond(widest: _Part, parts: list[_Part]) -> dict[int, int]:
    """The holders of the other parts alone. The widest is not walked, or one common part would cost its square."""
    others = (part for part in parts if part is not widest)
    return {holder: cells for part in others for holder, cells in part.holders.items() if holder not in widest.holders}
