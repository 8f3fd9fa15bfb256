"""A number is added to a total, or to the formula that its neighbour has.

This is a plug: someone made the result come out as wanted. It stays in when the inputs change, and the figures on
the sheet no longer add up to what it shows. Adding or subtracting 1 is how rows and days are counted, and is let be.

## Example

```toml
[Costs]
A1 = [["Item", "Cost"], ["Rent", 1200], ["Power", 340], ["Total", "=SUM(B2:B3)-500"]]
```

```text
Costs!B4 (Total, Cost) is =SUM(B2:B3)-500, a total adjusted by hand
  fix: =SUM(B2:B3)
```

If the adjustment is real, give it a row and a label.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Block, Program
from ...formula import Region, ast, to_a1
from ..evidence.likeness import Likeness, compare
from ..finding import Category
from ..inventory import Inventories
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import formula_text

MOST_CELLS = 2
"""A number that is added in more cells is part of the calculation."""


class AdjustedFormula(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        for block, rest in _adjusted(scope):
            _, top, left, _, _ = block.region
            if isinstance(rest, ast.Call) and rest.name == "SUM" and scope.model.program.precedents(block).reads:
                what = "a total"
            elif neighbour := _neighbour_with(scope.model.program, block, rest):
                what = f"the formula of {neighbour.a1}"
            else:
                continue
            says = f"is {formula_text(block.formula(top, left))}, {what} adjusted by hand"
            yield Violation(block.region, says, to_a1(rest, top, left))


def _adjusted(scope: Scope) -> Iterator[tuple[Block, ast.Node]]:
    for pattern, blocks, parts in scope.shared(Inventories).copies:
        if parts.numbers and pattern.tree and (rest := _without_number(pattern.tree)):
            yield from ((block, rest) for block in blocks if block.region.size <= MOST_CELLS)


def _without_number(tree: ast.Node) -> ast.Node | None:
    """What is left of a formula that ends by adding or subtracting numbers."""
    if type(tree) is not ast.Operation or tree.operators[0] not in ("+", "-"):
        return None
    operands = list(tree.operands)
    while len(operands) > 1 and isinstance(last := operands[-1], ast.Number) and last.value not in (0, 1):
        operands.pop()
    if len(operands) == len(tree.operands):
        return None
    return ast.Operation(tree.operators[: len(operands) - 1], tuple(operands)) if operands[1:] else operands[0]


def _neighbour_with(program: Program, block: Block, tree: ast.Node) -> Region | None:
    name, top, left, bottom, right = block.region
    sheet, numbers = program.workbook[name], program.pattern_numbers[name]
    for row, column in ((top - 1, left), (bottom + 1, left), (top, left - 1), (top, right + 1)):
        index = sheet.find(row, column)
        usual = (
            program.patterns.all[numbers.item(index)].tree if index is not None and numbers.item(index) >= 0 else None
        )
        if usual is None or _without_number(usual):
            continue
        if program.precedents(block).reads and compare(tree, usual, sheet, block.region.first) is Likeness.SAME:
            return Region.cell(name, row, column)
    return None
