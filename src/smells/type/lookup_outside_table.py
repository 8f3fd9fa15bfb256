"""A lookup asks for a column or row that its table does not have.

It gives `#REF!` whenever the key is found, or under IFERROR quietly gives its fallback. Usually a column was added
beside the table and the range was not widened, or one was deleted from it. The fix widens the range where the sheet
has something in the column that is asked for.

## Example

```toml
[Orders]
A1 = [["Sku", "Weight"], ["K-2"], ["K-1"]]
"B2:B3" = "=VLOOKUP(A2,Prices!$A$2:$B$3,3,FALSE)"

[Prices]
A1 = [["Sku", "Price", "Weight"], ["K-1", 4.2, 120], ["K-2", 9.1, 340]]
```

```text
Orders!B2:B3 (Weight) asks for column 3 of Prices!A2:B3, which has 2 columns
  fix: =VLOOKUP(A2,Prices!$A$2:$C$3,3,FALSE)
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.program import Block
from ...analysis.structure import Axis
from ...analysis.values.operands import Span
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ..evidence.spans import with_ranges
from ..finding import Category, Severity
from ..inventory import Inventories, written_number
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import counted, seen_from
from .arguments import place
from .failures import Failure, failures, once_a_formula

_INDEXES = {
    "VLOOKUP": (1, {2: Axis.ACROSS}),
    "HLOOKUP": (1, {2: Axis.DOWN}),
    "INDEX": (0, {1: Axis.DOWN, 2: Axis.ACROSS}),
}
"""Which argument is the table, and which count into it in which direction."""


class LookupOutsideTable(Rule):
    category = Category.TYPE
    severity = Severity.ERROR

    def check(self, scope: Scope) -> Iterator[Violation]:
        return once_a_formula(_violations(scope))


def _violations(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    """A written index is judged wherever it is, and a calculated one where it makes the formula fail."""
    failed: dict[Block, list[Failure]] = {}
    for failure in scope.shared(failures):
        failed.setdefault(failure.block, []).append(failure)
    for block, call in scope.shared(Inventories).calling(*_INDEXES):
        table, counts = _INDEXES[call.name]
        for at, axis in counts.items():
            if at >= len(call.arguments):
                break
            asked = []
            if (number := written_number(call.arguments[at])) is not None:
                asked.append((block.region, number))
            elif block in failed and place(scope.model.program, block, call.arguments[table]):
                given = [(failure.cells, failure.given(call.arguments[at])) for failure in failed[block]]
                asked += [(cells, value.number.low) for cells, value in given if value and value.number]
            for cells, index in asked:
                if violation := _outside(scope, block, call, call.arguments[table], axis, cells, int(index)):
                    yield block, violation


def _outside(
    scope: Scope, block: Block, call: ast.Call, node: ast.Node, axis: Axis, cells: Region, index: int
) -> Violation | None:
    if index <= 1 or not (read := place(scope.model.program, block, node)):
        return None
    shape = Span.of(read, block.origin(cells)).shape
    if call.name == "INDEX" and len(call.arguments) == 2 and shape.rows.most == 1:
        axis = Axis.ACROSS
    size = (shape.rows if axis is Axis.DOWN else shape.columns).most
    if index <= size:
        return None
    table = read.over(block.origin(cells).first)
    noun = "row" if axis is Axis.DOWN else "column"
    says = f"asks for {noun} {index} of {seen_from(table, cells)}, which has {counted(size, noun)}"
    upright = axis.upright(table)
    line = upright.top + index - 1
    wanted = axis.upright(upright._replace(top=line, bottom=line))
    on_sheet = wanted.bottom <= MAX_ROW and wanted.right <= MAX_COLUMN
    mendable = on_sheet and cells == block.region and len(scope.model.workbook[table.sheet].indexes(wanted))
    fix = with_ranges(block, {node: table.hull(wanted)}) if mendable else None
    return Violation(cells, says, fix)
