"""A formula gives an error, with the inputs as they are saved.

The value analysis proves it, so the workbook need not have been calculated. It is reported where it begins, and not in
the cells that inherit it. An error that the formula asks for, with `NA()` or by spelling it out, is not reported.

A division of nothing by nothing, an average of no numbers and a formula whose inputs are all empty or zero are what a
form shows before it is filled in, so they are only info. So is a pasted `#N/A`, which marks missing data; any other
pasted error is reported where it makes a formula fail.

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
from ...formula import ErrorValue, ast
from ..finding import Category, Severity
from ..inventory import Inventories, Inventory, part_text
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from
from .failures import Failure, erring, fails, failures, once_a_formula
from .saved import saved_at

_SURELY = {
    "can give it for some arguments": "fails on these arguments",
    "may find": "finds",
    "may not be": "is not",
    "may be": "is",
}
"""Causes are worded for errors that are only possible."""


class CertainError(Rule):
    category = Category.TYPE
    severity = Severity.ERROR
    general = True

    def check(self, scope: Scope) -> Iterator[Violation]:
        yield from once_a_formula(_calculated(scope))
        yield from once_a_formula(_pasted(scope))


def _calculated(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    for failure in scope.shared(failures):
        assert failure.block.pattern
        parts = scope.shared(Inventories)[failure.block.pattern]
        if _is_asked_for(parts, failure.value):
            continue
        errors = failure.value.kinds & k.ERRORS & ~k.OVERFLOW
        causes = [
            r.cause for r in failure.value.reasons if r.bits & errors and r.region and r.region.overlaps(failure.cells)
        ]
        cause, empty = "; ".join(dict.fromkeys(map(_as_certain, causes))), False
        if errors == k.DIV0:
            cause, empty = _division(parts, failure) or ("there is nothing to divide by", True)
        read = map(scope.model.saved_values.of, failure.read)
        unfilled = bool(failure.read) and (empty or all(map(_is_nothing, read)))
        says = f"gives {' or '.join(sorted(k.names(errors)))}" + f": {cause}" * bool(cause)
        yield (
            failure.block,
            Violation(failure.cells, says, None, Severity.INFO if unfilled else None, quotes=failure.read),
        )


def _pasted(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    """Errors that are constants, where a formula fails because of one."""
    model, found = scope.model, set()
    for block, (cells, value) in scope.shared(erring):
        for origin in [reason.region for reason in value.reasons] if fails(value) else ():
            if origin and origin not in found and not model.program.blocks_in(origin):
                found.add(origin)
                saved = saved_at(model, origin)
                says = f"is the constant {saved}, which {seen_from(cells, origin)} inherits"
                yield block, Violation(origin, says, severity=Severity.INFO if saved is ErrorValue.NA else None)


def _as_certain(cause: str) -> str:
    return next((cause.replace(hedge, sure) for hedge, sure in _SURELY.items() if hedge in cause), cause)


def _is_asked_for(parts: Inventory, value: Value) -> bool:
    written = sum({k.ERROR[node.value] for node in parts.errors}) | k.NA * any(c.name == "NA" for c in parts.calls)
    return bool(value.kinds & written)


def _is_nothing(value: Value) -> bool:
    return value.number in (None, interval.ZERO) and not value.kinds & (k.FILLED_TEXT | k.BOOLEAN)


def _division(parts: Inventory, failure: Failure) -> tuple[str, bool] | None:
    """The words for a division by zero, and whether what is divided is nothing too."""
    for run in parts.operations:
        for place, operator in enumerate(run.operators, 1):
            divisor = failure.given(run.operands[place]) if operator == "/" else None
            if divisor and divisor.kinds & k.PROPER and _is_nothing(divisor):
                text = part_text(failure.block, ast.ungrouped(run.operands[place]), failure.cells)
                empty = any(value and _is_nothing(value) for value in map(failure.given, run.operands[:place]))
                return f"the divisor {text} is {'zero' if divisor.number else 'empty'}", empty
    return None
