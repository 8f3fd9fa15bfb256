"""A total covers fewer rows than the total beside it.

A row was added to the list, and only the column that had a figure in it got its total mended. The others are right
only while their cells in that row stay empty or 0.

The longer total must take in a number that is no heading and no subtotal, at most two rows past the shorter range.

## Example

```toml
[Costs]
A1 = [["Item", "Plan", "Spent"], ["Rent", 1200, 1150], ["Power", 340, 212], ["Post", 45], ["Total", "=SUM(B2:B4)"]]
C5 = "=SUM(C2:C3)"
```

```text
Costs!C5 (Total, Spent) reads C2:C3, but the total in B5 reads B2:B4
  fix: =SUM(C2:C4)
```
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from ...analysis.model import Model
from ...analysis.structure import Axis
from ...formula import MAX_COLUMN, MAX_ROW, Region
from ...workbook.sheet import NUMBER, TEXT
from ..evidence.breaks import reads_own_line
from ..evidence.headings import is_period
from ..evidence.lines import WIDEST_SPACER
from ..evidence.spans import Span, spans, with_ranges
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope

MOST_EXTRA = 2
"""Rows by which two totals may differ and still be meant for the same list."""


class UnevenTotals(Rule):
    category = Category.CONSISTENCY
    general = True

    def check(self, scope: Scope) -> Iterator[Violation]:
        rows: defaultdict[tuple[str, Axis, int], list[Span]] = defaultdict(list)
        for span in scope.shared(spans) if scope.regions is None else spans(Scope(scope.model, _bands(scope))):
            tree = span.block.pattern and span.block.pattern.tree
            if span.call is not tree or span.call.name != "SUM" or len(span.call.arguments) > 1:
                continue
            home, given = span.axis.upright(span.block.region), span.axis.upright(span.region)
            under = (given.sheet, given.left, given.right) == (home.sheet, home.left, home.left)
            if under and home.height == 1 and given.bottom < home.top:
                rows[home.sheet, span.axis, home.top].append(span)
        for (_, axis, _), totals in rows.items():
            totals.sort(key=attrgetter("block.region"))
            for first, second in pairwise(totals):
                if extra := second.region.size - first.region.size:
                    own, other = (first, second) if extra > 0 else (second, first)
                    gap = axis.upright(second.block.region).left - axis.upright(first.block.region).right
                    yield from _shorter(scope.model, axis, own, other) if gap <= WIDEST_SPACER + 1 else ()


def _bands(scope: Scope) -> Iterator[Region]:
    for region in scope.regions or ():
        yield region._replace(left=1, right=MAX_COLUMN)
        yield region._replace(top=1, bottom=MAX_ROW)


def _shorter(model: Model, axis: Axis, own: Span, other: Span) -> Iterator[Violation]:
    ours, theirs = axis.upright(own.region), axis.upright(other.region)
    if not (theirs.top <= ours.top and ours.bottom <= theirs.bottom and 0 < theirs.height - ours.height <= MOST_EXTRA):
        return
    extra = [*range(theirs.top, ours.top), *range(ours.bottom + 1, theirs.bottom + 1)]
    sheet = model.workbook[ours.sheet]

    def kinds(lines: Region) -> Iterator[int]:
        """Of the extra cells at each end of a block of totals. Headings and subtotals count as text."""
        for cell in (axis.upright(Region.cell(sheet.name, at, on)) for at in extra for on in (lines.left, lines.right)):
            if (index := sheet.find(cell.top, cell.left)) is not None:
                subtotal = sheet.formulas.item(index) >= 0 and reads_own_line(model, cell, axis)
                yield TEXT if subtotal or is_period(model, sheet, index) else sheet.kinds.item(index)

    if NUMBER in kinds(axis.upright(other.block.region)) and TEXT not in kinds(axis.upright(own.block.region)):
        meant = axis.upright(ours._replace(top=theirs.top, bottom=theirs.bottom))
        says = f"reads {own.region.a1}, but the total in {other.block.region.first.a1} reads {other.region.a1}"
        yield Violation(own.block.region, says, with_ranges(own.block, {own.node: meant}))
