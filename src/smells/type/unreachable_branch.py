"""A branch of an IF or IFS can never be taken.

An earlier condition has already caught every value that would lead to it, as when bands are tested in the wrong order
or one case is written twice; or the condition cannot come out that way at all, as `1<A1<5` cannot, which compares
TRUE or FALSE with 5.

It is judged with every input free to be any value of its kind, so a switch that is merely off today is not reported.
Nor are guards against an empty cell, an error or a value of another kind, or a constant that is the last resort. To
stay quick, the rule looks only at repeated conditions and at comparisons with a written number, and back through one
formula. A test for what a function such as ABS or MAX cannot give may be a deliberate guard, and is only info.

## Example

```toml
[Marks]
A1 = [["Score", 95], ["Grade", '=IF(B1>=60,"Pass",IF(B1>=90,"Merit","Fail"))']]
```

```text
Marks!B2 (Grade) never gives "Merit": B1>=90 cannot be true there
```

```toml
[Marks]
B2 = '=IF(B1>=90,"Merit",IF(B1>=60,"Pass","Fail"))'
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.admitted import Admitted
from ...analysis.program import Block
from ...analysis.values import Values
from ...domains import kinds as k
from ...formula import ast
from ..finding import Category, Severity
from ..inventory import Inventories, elsewhere, part_text
from ..rule import Rule, Violation
from ..scope import Scope
from .conditions import Case, Doubt, doubts
from .nearby import precedents, solve_near


class UnreachableBranch(Rule):
    category = Category.TYPE

    def check(self, scope: Scope) -> Iterator[Violation]:
        inventories = scope.shared(Inventories)
        branching = {pattern for name in ("IF", "IFS") for pattern, _ in inventories.calls.get(name, ())}
        suspects = [
            (blocks, found)
            for pattern, blocks, parts in inventories.copies
            if pattern in branching and (found := list(doubts(scope.model.program, blocks[0], parts)))
        ]
        if not suspects:
            return
        values = solve_near(scope.model, [block for blocks, _ in suspects for block in blocks], Admitted("typed"))
        for blocks, found in suspects:
            for case, doubt in found:
                outcomes = k.FALSE if doubt is Doubt.REPEATED else _outcomes(values, blocks, case.condition)
                if not (says := _words(blocks[0], case, outcomes)):
                    continue
                if doubt is not Doubt.BOUNDED:
                    yield Violation(blocks[0].region, says + elsewhere(blocks))
                elif _is_filled_in(scope, blocks):
                    yield Violation(blocks[0].region, says + elsewhere(blocks), severity=Severity.INFO)


def _is_filled_in(scope: Scope, blocks: list[Block]) -> bool:
    """Whether all that the verdict rests on holds numbers. An empty input stays empty under `typed`, but not in use."""
    model = scope.model
    images = (image for block in (*blocks, *precedents(model, blocks)) for _, image in model.program.images(block))
    return all(model.saved_values.of(image).kinds & k.NUMBER for image in images)


def _outcomes(values: Values, blocks: list[Block], condition: ast.Node) -> int:
    """Which of TRUE and FALSE a condition can be, in any of the blocks."""
    outcomes = 0
    for block in blocks:
        evaluator = values.evaluator(block, block.region)
        evaluator.result()
        seen = evaluator.seen.get(id(condition))
        outcomes |= k.BOOLEAN if seen is None else seen.kinds & k.BOOLEAN
        if outcomes == k.BOOLEAN:
            break
    return outcomes


def _words(block: Block, case: Case, outcomes: int) -> str | None:
    condition = part_text(block, case.condition)
    if outcomes == k.FALSE:
        return f"never gives {part_text(block, case.then)}: {condition} cannot be true there"
    if outcomes == k.TRUE and case.otherwise and not isinstance(case.otherwise, ast.Literal | ast.Missing):
        return f"never gives {part_text(block, case.otherwise)}: {condition} cannot be false there"
    return None
