"""A formula departs from the block that it is in.

A row or column that was filled with one formula has a few cells with another. Either they were edited and the rest
were not, or a reference slipped.

Inside the block any other formula counts, except a subtotal; and a subtotal too, if it has taken the place of an
item's formula. At the block's end the formula must be nearly the usual one, and not what the block starts from.
Where subtotals cut a block into pieces, the pieces on one row or column count together.

A formula that differs only in the sheet that it reads is no alarm. One that is spelled differently and calculates the
same, such as `A2+B2` among `SUM(A3:B3)`, is reported as info, unless it agrees only while some cell stays blank.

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
from ...analysis.program import Block, Read
from ...analysis.program.reads import OWN
from ...analysis.structure.shapes import ACROSS, DOWN
from ...formula import Region
from ...workbook.sheet import TEXT
from ..evidence.breaks import Break, breaks, has_inputs, is_seed, reads_at
from ..evidence.likeness import Likeness, compare, is_link
from ..evidence.lines import Survey
from ..evidence.sums import only_adds, remainder
from ..finding import Category, Severity
from ..inventory import Inventories, Inventory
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
        survey, inventories = scope.shared(Survey), scope.shared(Inventories)
        for found in sorted(formulas, key=lambda found: -found.before - found.after):
            if severity := self._judge(scope.model, survey, inventories, found):
                _, top, left, _, _ = found.region
                own = formula_text(scope.model.formula_at(found.region))
                same = ", which calculates the same" if severity is Severity.INFO else ""
                yield Violation(found.region, f"is {own}; {found.others()}{same}", found.usual.a1(top, left), severity)

    def _judge(self, model: Model, survey: Survey, inventories: Inventories, found: Break) -> Severity | None:
        least, enclosed = self.end_support * found.length, found.enclosed
        strong = found.before + found.after >= least
        inside = strong and enclosed
        if (found.support < least and found.rivals > 1) or (found.first_line < found.last_line and not inside):
            return None
        pattern = model.program.patterns.all[found.label]
        own, usual = pattern.tree, found.usual.tree
        if own is None or usual is None or (is_link(found.usual) and not _is_steady_link(found, strong)):
            return None
        block = survey.example(found.sheet, pattern)
        if _is_subtotal(model.program.precedents(block).reads, found):
            alone = inside and found.first_line == found.last_line  # several side by side are a row of subtotals
            return Severity.WARNING if alone and only_adds(pattern) and _is_item(model, found) else None
        if not enclosed and (is_seed(found) or _is_remote(inventories[pattern], inventories[found.usual])):
            return None
        edge = found.edge
        if not block.region.contains(edge):
            block = model.program.blocks_in(edge)[0]
        _, top, left, bottom, right = block.region
        crossing = left < right if found.axis is DOWN else top < bottom  # it is part of a block that lies the other way
        if block.spans or (crossing and not inside):
            return None
        match compare(own, usual, model.workbook[edge.sheet], edge):
            case Likeness.SAME:
                return Severity.WARNING if _differs_in_blanks(model, found, block) else Severity.INFO
            case Likeness.SLIP:
                odd = not _takes_in_more(model, found, block)
            case Likeness.OTHER_LITERAL:
                odd = inside and found.rivals == 1
            case Likeness.OTHER_CELLS | Likeness.UNLIKE:
                odd = not crossing and (
                    (inside and found.rivals <= MOST_RIVALS)
                    or (found.axis is ACROSS and _same_inputs(model, found, block))
                )
            case Likeness.OTHER_SHEET:
                odd = False
        return Severity.WARNING if odd and has_inputs(model, found) else None


def _is_remote(own: Inventory, usual: Inventory) -> bool:
    many = len(own.calls) + len(usual.calls) > MOST_FUNCTIONS_CHANGED
    return many and len(own.functions ^ usual.functions) > MOST_FUNCTIONS_CHANGED


def _is_steady_link(found: Break, strong: bool) -> bool:
    """Bare references are picked one by one, and often line up by chance. Only a long run of them is a fill."""
    if strong and found.enclosed and not found.recurs:
        return True
    return found.before + found.after >= LEAST_LINKS * found.length


def _is_subtotal(reads: tuple[Read, ...], found: Break) -> bool:
    """Whether the run adds up cells of the line, which the usual formula does not."""
    on_line, moves = (OWN[0], (found.first_line, True)), False
    for read in reads:
        along, across = (read.rows, read.columns) if found.axis is DOWN else (read.columns, read.rows)
        if read.sheet != found.sheet or across[0] not in on_line or across[1] not in on_line:
            return False
        moves = moves or not (along[0].fixed and along[1].fixed)
    return moves and not found.recurs


def _is_item(model: Model, found: Break) -> bool:
    """Whether the usual formula would read typed numbers there, as on the line of an item and not of a subtotal."""
    edge, typed = found.edge, False
    for read in found.reads:
        first, last = read.rows if found.axis is DOWN else read.columns
        if not (first.fixed and last.fixed):
            name, _, _, bottom, right = image = read.over(edge)
            typed = type(model.workbook[name].value_at(bottom, right)) is float and not model.program.blocks_in(image)
            if not typed:
                break
    return typed


def _same_inputs(model: Model, found: Break, block: Block) -> bool:
    """Whether both formulas would read one stretch of cells, and do different things with it."""
    reads, edge = model.program.precedents(block).reads, found.edge
    if not (reads and found.reads and reads[0].sheet == found.reads[0].sheet):
        return False
    ours, theirs = [read.over(edge) for read in reads], [read.over(edge) for read in found.reads]
    return reduce(Region.hull, ours) == reduce(Region.hull, theirs)


def _differs_in_blanks(model: Model, found: Break, block: Block) -> bool:
    """Whether it names a blank cell that the usual formula does not, or omits one that is filled in next door."""
    edge, neighbour = found.edge, found.neighbour
    ours, theirs = [image for _, image in model.program.images(block, edge)], [read.over(edge) for read in found.reads]
    if any(cell.size == 1 and not any(image.contains(cell) for image in theirs) for cell in ours):
        return True
    for read, image in zip(found.reads, theirs, strict=True) if found.enclosed else ():
        sheet, beside = model.workbook[image.sheet], read.over(neighbour)
        for omitted in remainder([image], ours):
            cells = sheet.select(omitted.shifted(beside.top - image.top, beside.left - image.left))
            if (sheet.kinds[cells] != TEXT).any():
                return True
    return False


def _takes_in_more(model: Model, found: Break, block: Block) -> bool:
    """Whether it is a total that reaches one more item, which the lists of its neighbours lack or hold as 0."""
    if len(ours := model.program.precedents(block).reads) != 1 or len(theirs := reads_at(model, found.neighbour)) != 1:
        return False
    longer, usual = ours[0].over(found.neighbour), theirs[0][1]
    if not longer.contains(usual) or longer.contains(found.neighbour) or usual.size == 1:
        return False
    sheet = model.workbook[longer.sheet]
    extra = [sheet.select(part) for part in longer.without(usual)]
    return not any(((sheet.kinds[cells] == TEXT) | (sheet.numbers[cells] != 0)).any() for cells in extra)
