"""A formula departs from the block that it is in.

A row or column that was filled with one formula has a few cells with another. Either they were edited and the rest
were not, or a reference slipped.

Inside the block any other formula counts, except a subtotal. At its end the formula must be nearly the usual one,
and not what the block starts from. A formula that differs only in the sheet that it reads is no alarm. One that is
spelled differently and calculates the same, such as `A2+B2` among `SUM(A3:B3)`, is reported as info.

## Example

```toml
[Orders]
A1 = [["Qty", "Price", "Net"]]
A2 = [3, 1, 4, 1, 5, 9]
"B2:B7" = 2.5
"C2:C7" = "=A2*B2"
C5 = "=A5*B4"
```

```text
Orders!C5 (Net) is =A5*B4; the other 5 rows are =A4*B4 (as in C4)
  fix: =A5*B5
```
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from ...analysis.model import Model
from ...analysis.structure import Axis
from ...formula import Region
from ...workbook.sheet import TEXT
from ..evidence.breaks import Break, breaks, has_inputs, is_seed, reads_at, reads_own_line
from ..evidence.likeness import Likeness, compare, is_link
from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import formula_text

MOST_FUNCTIONS_CHANGED = 2
"""Past one function out and one in, a formula at the end of a block is simply something else."""
MOST_RIVALS = 2
"""A formula that gives way to quite different ones more often on one line alternates with them by design."""
LEAST_LINKS = 8
"""Bare references in step, before one at their end is expected to be in step too."""


class InconsistentFormula(Rule):
    category = Category.CONSISTENCY
    general = True

    end_support: int = 3
    """How many cells must have the usual formula for one at their end to be reported."""

    def check(self, scope: Scope) -> Iterator[Violation]:
        formulas = [found for found in scope.shared(breaks) if found.label >= 0]
        for found in sorted(formulas, key=lambda found: -found.before - found.after):
            if severity := self._judge(scope.model, found):
                _, top, left, _, _ = found.region
                own = formula_text(scope.model.formula_at(found.region))
                same = ", which calculates the same" if severity is Severity.INFO else ""
                yield Violation(found.region, f"is {own}; {found.others()}{same}", found.usual.a1(top, left), severity)

    def _judge(self, model: Model, found: Break) -> Severity | None:
        support, edge = found.before + found.after, found.edge
        strong = support >= self.end_support * found.length
        functions = model.program.patterns.all[found.label].functions ^ found.usual.functions
        if not found.enclosed and len(functions) > MOST_FUNCTIONS_CHANGED:
            return None
        crossing = _filled_across(model, found)
        if (crossing and not (strong and found.enclosed)) or (not strong and found.rivals > 1):
            return None
        own, usual = model.program.patterns.all[found.label].tree, found.usual.tree
        if own is None or usual is None or model.program.blocks_in(edge)[0].spans:
            return None
        if is_link(found.usual) and not _is_steady_link(model, found, strong):
            return None
        if _is_subtotal(model, found) or (not found.enclosed and is_seed(model, found)):
            return None
        sheet = model.workbook[edge.sheet]
        match compare(own, usual, sheet, edge):
            case Likeness.SAME:
                return Severity.INFO
            case Likeness.SLIP:
                odd = not _takes_in_more(model, found)
            case Likeness.OTHER_LITERAL:
                odd = found.enclosed and strong and found.rivals == 1
            case Likeness.OTHER_CELLS | Likeness.UNLIKE:
                odd = not crossing and (
                    (found.enclosed and strong and found.rivals <= MOST_RIVALS)
                    or (found.axis is Axis.ACROSS and _same_inputs(model, found))
                )
            case Likeness.OTHER_SHEET:
                odd = False
        return Severity.WARNING if odd and has_inputs(model, found) else None


def _is_steady_link(model: Model, found: Break, strong: bool) -> bool:
    """Bare references are picked one by one, and often line up by chance. Only a long run of them is a fill."""
    if strong and found.enclosed and not reads_own_line(model, found.neighbour, found.axis):
        return True
    return found.before + found.after >= LEAST_LINKS * found.length


def _is_subtotal(model: Model, found: Break) -> bool:
    """Whether the run adds up cells of the line, which the usual formula does not."""
    line = found.axis.upright(found.edge).left
    regions = (found.axis.upright(read.over(found.edge)) for read in reads_at(model, found.edge))
    inline = all(region.left == region.right == line and region.sheet == found.edge.sheet for region in regions)
    return (
        inline
        and reads_own_line(model, found.edge, found.axis)
        and not reads_own_line(model, found.neighbour, found.axis)
    )


def _same_inputs(model: Model, found: Break) -> bool:
    """Whether both formulas would read one stretch of cells, and do different things with it."""
    edge = found.edge
    ours, theirs = ([read.over(edge) for read in reads_at(model, cell)] for cell in (edge, found.neighbour))
    return bool(ours and theirs) and reduce(Region.hull, ours) == reduce(Region.hull, theirs)


def _takes_in_more(model: Model, found: Break) -> bool:
    """Whether it is a total that reaches one more item, which the lists of its neighbours lack or hold as 0."""
    ours, theirs = reads_at(model, found.edge), reads_at(model, found.neighbour)
    if len(ours) != 1 or len(theirs) != 1:
        return False
    longer, usual = (reads[0].over(found.neighbour) for reads in (ours, theirs))
    if not longer.contains(usual) or longer.contains(found.neighbour) or usual.size == 1:
        return False
    sheet = model.workbook[longer.sheet]
    extra = [sheet.select(part) for part in longer.without(usual)]
    return not any(((sheet.kinds[cells] == TEXT) | (sheet.numbers[cells] != 0)).any() for cells in extra)


def _filled_across(model: Model, found: Break) -> bool:
    """Whether the run is part of a block of its own that lies the other way."""
    block = model.program.blocks_in(found.edge)[0].region
    return (block.width if found.axis is Axis.DOWN else block.height) > 1
