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

from ...domains import kinds as k
from ...domains.coercion import NOT_A_NUMBER, to_number
from ...formula import ast
from ..finding import Category, Severity
from ..inventory import Inventories, part_text
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import value_text
from .failures import Failure, begun, once_a_formula

_ARITHMETIC = "+-*/^"
_CAUSE = NOT_A_NUMBER.reasons[0].cause


class ArithmeticOnText(Rule):
    category = Category.TYPE
    severity = Severity.ERROR

    def check(self, scope: Scope) -> Iterator[Violation]:
        suspects = (f for f in scope.shared(begun) if any(reason.cause == _CAUSE for reason in f.value.reasons))
        return once_a_formula((failure.block, found) for failure in suspects if (found := _violation(scope, failure)))


def _violation(scope: Scope, failure: Failure) -> Violation | None:
    assert failure.block.pattern
    parts = scope.shared(Inventories)[failure.block.pattern]
    operands = [node for run in parts.operations if run.operators[0] in _ARITHMETIC for node in run.operands]
    for node in (*operands, *(unary.operand for unary in parts.unaries)):
        value = failure.given(node)
        if value and value.kinds and not value.kinds & ~k.TEXT and to_number(value).kinds & k.VALUE:
            texts = {*(value.texts or ()), *[""] * bool(value.kinds & k.EMPTY_TEXT)}
            what = f"the text {value_text(min(texts))}" if value.texts is not None and len(texts) == 1 else "text"
            if not isinstance(node, ast.Text):
                what = f"{part_text(failure.block, ast.ungrouped(node), failure.cells)}, which is {what}"
            return Violation(failure.cells, f"gives #VALUE!: it calculates with {what}", quotes=failure.read)
    return None
