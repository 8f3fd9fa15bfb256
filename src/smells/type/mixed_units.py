"""A formula adds, subtracts or ranks values that are in different units.

Units are those that number formats and headers state: currencies, common measures such as kg and kWh, and dates, of
which two cannot be added. Whatever could be a conversion, such as a product with a rate, clashes with nothing.

The clash is reported in the formula where it happens. To stay quick, the rule looks only at formulas that add,
subtract or rank cells that state their own units.

## Example

```toml
[Trip]
A1 = [["Item", "Cost"], ["Hotel", 420], ["Flight", 310], ["Total", "=B2+B3"]]

[workbook]
formats = { B2 = "[$€-407]0.00", B3 = "[$£-809]0.00" }
```

```text
Trip!B4 (Total, Cost) mixes EUR with GBP
```

```toml
[Trip]
D1 = ["EUR per GBP", 1.17]
B4 = "=B2+B3*D2"
```
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ...analysis.admitted import Admitted
from ...analysis.model import Model
from ...analysis.program import Block
from ...domains.builtin.unit import Unit, conflicts
from ...domains.builtin.unit_names import DATE, PLAIN, may_name_unit, same_unit, stated_unit
from ...domains.lifting import element
from ...formula import Region, ast
from ...workbook.sheet import Sheet
from ..evidence.cells import Cells, Indices
from ..finding import Category
from ..inventory import Inventories, Inventory
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import LONGEST_TEXT
from .arguments import place
from .failures import once_a_formula
from .nearby import solve_near

_COMBINING = ("SUM", "AVERAGE", "MIN", "MAX")
_PLACES = (ast.Reference, ast.Name, ast.Structured)


class MixedUnits(Rule):
    category = Category.TYPE

    def check(self, scope: Scope) -> Iterator[Violation]:
        return once_a_formula(_violations(scope))


def _violations(scope: Scope) -> Iterator[tuple[Block, Violation]]:
    if suspects := list(dict.fromkeys(_suspects(scope))):
        domain = Unit()
        values = solve_near(scope.model, suspects, Admitted(), domain)
        for block in suspects:
            for cells, value in values.segments(block):
                for left, right, where in conflicts(element(domain, value)):
                    if where and where.overlaps(block.region):
                        says = "adds a date to a date" if left == right else f"mixes {left} with {right}"
                        yield block, Violation(cells, says)
                        break


def _suspects(scope: Scope) -> Iterator[Block]:
    """The blocks that combine cells whose stated units differ, or that add dates."""
    model, inventories = scope.model, scope.shared(Inventories)
    on_sheet, stated = cache(partial(_units_on, scope)), cache(partial(_units_in, model, cache(_restyled)))
    on_sheets = cache(lambda names: {unit for name in names for unit in on_sheet(name)})
    for _, blocks, parts in inventories.copies:
        if not (parts.depth and (combined := _terms(parts))):
            continue
        possible = on_sheets(frozenset([read.sheet for read in model.program.precedents(blocks[0]).reads]))
        for terms, added in combined:
            for block in blocks if len(possible) > 1 or (added > 1 and DATE in possible) else ():
                reads = [place(model.program, block, term) for term in terms]
                units = [stated(read.over(block.origin(block.region))) if read else set() for read in reads]
                dates = sum(DATE in found for found in units[:added])
                if dates > 1 or not all(same_unit(*pair) for pair in combinations(set().union(*units), 2)):
                    yield block


def _terms(parts: Inventory) -> list[tuple[Sequence[ast.Node], int]]:
    """References that ought to be in one unit, and how many of the first of them follow a plus sign."""
    found: list[tuple[Sequence[ast.Node], int]] = []
    for call in parts.calls:
        if call.name in _COMBINING:
            found.append((call.arguments, 0))
    for run in parts.operations if len(parts.references) + len(parts.names) > 1 else ():
        if run.operators[0] in "+-":
            added: list[ast.Node] = []
            taken: list[ast.Node] = []
            for sign, term in zip(("+", *run.operators), run.operands, strict=True):
                if type(term) in _PLACES:
                    (added if sign == "+" else taken).append(term)
            if len(added) + len(taken) > 1:
                found.append((added + taken, len(added)))
    return found


def _units_on(scope: Scope, name: str) -> set[str]:
    """Every unit that some format or short text of a sheet states."""
    model, sheet = scope.model, scope.model.workbook[name]
    units = {stated_unit("General", sheet.strings[at]) for at in scope.shared(Cells).texts(sheet, _may_be_label)}
    formats = _formats(model, sheet.styles)
    return set(filter(None, units | {stated_unit(number_format, None) for number_format in formats})) - {PLAIN}


def _may_be_label(text: str) -> object:
    return len(text) <= LONGEST_TEXT and may_name_unit(text)


def _formats(model: Model, styles: NDArray[np.int32]) -> set[str]:
    return {model.workbook.styles[at].number_format for at in np.bincount(styles).nonzero()[0].tolist()}


def _restyled(sheet: Sheet) -> Indices:
    """The cells whose style is not that of the one before."""
    return np.flatnonzero(sheet.styles[1:] != sheet.styles[:-1]) + 1


def _units_in(model: Model, restyled: Callable[[Sheet], Indices], region: Region) -> set[str]:
    sheet = model.workbook[region.sheet]
    cells = sheet.select(region)
    if isinstance(cells, slice) and cells.stop - cells.start > 1:  # a long column is not looked at cell by cell
        first, stop = restyled(sheet).searchsorted([cells.start, cells.stop])
        cells = np.append(cells.start, restyled(sheet)[first:stop])
    formats = _formats(model, sheet.styles[cells])
    label = model.labels.of(region) if formats else None
    return set(filter(None, {stated_unit(number_format, label) for number_format in formats})) - {PLAIN}
