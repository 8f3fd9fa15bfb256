"""A formula gives an error, with the inputs as they are saved.

The value analysis proves it, so the workbook need not have been calculated. It is reported where it begins, and not in
the cells that inherit it. An error that the formula asks for, with `NA()` or by spelling it out, is not reported.

A division of nothing by nothing, an average of no numbers and a formula whose inputs are all empty or zero are what a
form shows before it is filled in, so they are only info.

## Example

```toml
[Sales]
A1 = [["Revenue", "Units", "Price", "With tax"], [900, 30], [400, 0], [700, 20]]
"C2:C4" = "=A2/B2"
"D2:D4" = "=C2*1.2"
```

```text
Sales!C3 (Price) gives #DIV/0!: the divisor B3 is zero
```

```toml
[Sales]
"C2:C4" = "=IF(B2=0,0,A2/B2)"
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Block
from ...domains import interval
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import ast
from ..finding import Category, Severity
from ..inventory import Inventories, part_text
from ..rule import Rule, Violation
from ..scope import Scope
from .failures import Failure, failures, once_a_formula, operations


class CertainError(Rule):
    category = Category.TYPE
    severity = Severity.ERROR
    general = True

    def check(self, scope: Scope) -> Iterator[Violation]:
        return once_a_formula(_violations(scope))


def _violations(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    for failure in scope.shared(failures):
        if _is_asked_for(scope, failure):
            continue
        read = [scope.model.saved_values.of(region) for region in failure.evaluator.regions_read]
        unfilled = bool(read) and all(map(_is_nothing, read))
        own = [r.cause for r in failure.value.reasons if r.region and r.region.overlaps(failure.block.region)]
        cause = "; ".join(dict.fromkeys(own))
        if failure.value.kinds & k.DIV0:
            cause, empty = _division(scope, failure) or ("there is nothing to divide by", True)
            unfilled = unfilled or empty
        says = f"gives {' or '.join(sorted(k.names(failure.value.kinds & ~k.OVERFLOW)))}" + f": {cause}" * bool(cause)
        yield failure.block, Violation(failure.cells, says, severity=Severity.INFO if unfilled else None)


def _is_asked_for(scope: Scope, failure: Failure) -> bool:
    assert failure.block.pattern
    parts = scope.shared(Inventories)[failure.block.pattern]
    written = sum({k.ERROR[node.value] for node in parts.errors}) | k.NA * any(c.name == "NA" for c in parts.calls)
    return bool(failure.value.kinds & written)


def _is_nothing(value: Value) -> bool:
    return value.number in (None, interval.ZERO) and not value.kinds & (k.FILLED_TEXT | k.BOOLEAN)


def _division(scope: Scope, failure: Failure) -> tuple[str, bool] | None:
    """The words for a division by zero, and whether what is divided is nothing too."""
    for run in operations(scope, failure):
        for place, operator in enumerate(run.operators, 1):
            divisor = failure.given(run.operands[place])
            if operator == "/" and divisor and divisor.kinds & k.PROPER and _is_nothing(divisor):
                text = part_text(failure.block, ast.ungrouped(run.operands[place]), failure.cells)
                empty = any(value and _is_nothing(value) for value in map(failure.given, run.operands[:place]))
                return f"the divisor {text} is {'zero' if divisor.number else 'empty'}", empty
    return None
