"""A formula does arithmetic on text.

The result is `#VALUE!`. Usually the cell holds a note such as "n/a", a space, a number with its unit, or the `""` of
another formula; or the formula was filled one row too far and reads a header. Text with digits in it, such as
"1,5" or "3 May", is a number in some locales, so it is reported only where the saved result is an error.

## Example

```toml
[Orders]
A1 = [["Qty", "Price", "Net"], [3, 4.2], ["n/a", 9.1], [5, 1.5]]
"C2:C4" = "=A2*B2"
```

```text
Orders!C3 (Net) gives #VALUE!: it calculates with A3, which is the text "n/a"
```

```toml
[Orders]
A3 = 0
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Block
from ...domains import kinds as k
from ...domains.coercion import to_number
from ...domains.value import Value
from ...formula import ErrorValue, Region, ast
from ..finding import Category, Severity
from ..inventory import Inventories, part_text
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import value_text
from .failures import fails, once_a_formula
from .saved import saved_at, worked

_ARITHMETIC = "+-*/^"


class ArithmeticOnText(Rule):
    category = Category.TYPE
    severity = Severity.ERROR

    def check(self, scope: Scope) -> Iterator[Violation]:
        return once_a_formula(_violations(scope))


def _violations(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    model = scope.model
    for block in scope.blocks:
        for cells, value in model.saved_values.segments(block):
            if value.kinds & k.VALUE and _begins_in(value, block) and scope.meets(cells):
                shown = saved_at(model, cells) is ErrorValue.VALUE or (fails(value) and not worked(model, cells))
                if shown and (violation := _violation(scope, block, cells)):
                    yield block, violation


def _begins_in(value: Value, block: Block) -> bool:
    return any(r.bits & k.VALUE and r.region and r.region.overlaps(block.region) for r in value.reasons)


def _violation(scope: Scope, block: Block, cells: Region) -> Violation | None:
    assert block.pattern
    parts = scope.shared(Inventories)[block.pattern]
    evaluator = scope.model.saved_values.evaluator(block, cells.first)
    evaluator.result()
    operands = [node for run in parts.operations if run.operators[0] in _ARITHMETIC for node in run.operands]
    for node in (*operands, *(unary.operand for unary in parts.unaries)):
        value = evaluator.seen.get(id(node))
        if value and value.kinds and not value.kinds & ~k.TEXT and to_number(value).kinds & k.VALUE:
            texts = {*(value.texts or ()), *[""] * bool(value.kinds & k.EMPTY_TEXT)}
            what = f"the text {value_text(min(texts))}" if value.texts is not None and len(texts) == 1 else "text"
            if not isinstance(node, ast.Text):
                what = f"{part_text(block, ast.ungrouped(node), cells)}, which is {what}"
            says = f"gives #VALUE!: it calculates with {what}"
            return Violation(cells, says, quotes=tuple(evaluator.regions_read))
    return None
