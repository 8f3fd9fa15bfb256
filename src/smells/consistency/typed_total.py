"""A total is typed by hand.

The number is the sum of the list above it, or to its left, and its label calls it a total, but it is a constant. It
will not follow the list. Without such a label, the totals of several lists side by side must all agree.

It is a warning if the list holds formulas, so that it can change unseen, and info if it is all typed. Sheets with no
formula at all are taken for exported data, and are not checked.

## Example

```toml
[Costs]
A1 = [["Item", "Cost"], ["Rent", 1200], ["Power", 340], ["Travel", "=D1*5"], ["Total", 2445]]
D1 = 181

[workbook.results]
B4 = 905
```

```text
Costs!B5 (Total, Cost) is the constant 2445, which is the sum of B2:B4
  fix: =SUM(B2:B4)
```
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...analysis.program.blocks import rectangles
from ...analysis.structure import Axis
from ...formula import Region
from ...workbook.sheet import NUMBER, TEXT, Sheet
from ..evidence.agreement import agreeing_digits
from ..evidence.headings import says_total
from ..evidence.lines import TYPED, Indices, Lines, Page, pages
from ..evidence.typed import LEAST_DIGITS, claimed_cells, followers, overwritten
from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import constants_text

LEAST_UNLABELLED = 3
"""Totals side by side that must agree where no label says that they are totals."""


class TypedTotal(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        explained = [found.region for found in scope.shared(overwritten)]
        explained += [found.region for found in scope.shared(followers)]
        taken = claimed_cells(scope, explained)
        for page in scope.shared(pages):
            sheet = page.sheet
            free = np.ones(len(sheet), dtype=np.bool_)
            free[taken[sheet.name]] = False
            for axis in Axis if _has_constants(page) else ():
                lines = page.lines(axis, page.in_scope(axis))
                if lines is None or not len((found := _totals(lines))[0]):
                    continue
                spans = np.zeros((2, len(sheet)), dtype=np.intp)
                spans[:, found[0]] = found[1:]
                labels = spans[0] << 21 | spans[1]
                for region, label in rectangles(sheet, labels, (labels > 0) & free):
                    upright = axis.upright(region)
                    if upright.width >= LEAST_UNLABELLED or _is_labelled(sheet, axis, upright):
                        free[sheet.select(region)] = False
                        parts = axis.upright(
                            upright._replace(top=label >> 21, bottom=label % 2**21, right=upright.left)
                        )
                        which = "which is" if region.size == 1 else "the first of which is"
                        says = f"{constants_text(scope.model, region)}, {which} the sum of {parts.a1}"
                        live = scope.model.program.blocks_in(parts.hull(region))
                        yield Violation(region, says, f"=SUM({parts.a1})", None if live else Severity.INFO)


def _has_constants(page: Page) -> bool:
    sheet = page.sheet
    return page.regions is None or any((page.labels(np.r_[sheet.select(r)]) == TYPED).any() for r in page.regions)


def _totals(lines: Lines) -> tuple[Indices, Indices, Indices]:
    """The typed numbers that are the sum of a list before them: their cells, and where each list starts and ends."""
    sheet, places = lines.sheet, lines.places
    numeric = sheet.kinds[lines.cells] == NUMBER
    values = np.where(numeric, sheet.numbers[lines.cells], 0.0)
    joined = np.concatenate(([False], lines.linked[:-1] & numeric[:-1]))
    at = (joined & (lines.labels == TYPED) & (values != 0)).nonzero()[0]
    if not len(at):
        return at, at, at
    positions = np.arange(len(values))
    touching = joined & (np.diff(places, prepend=0) == 1)
    first_of_list, first_of_group = (np.maximum.accumulate(positions * ~rest)[at - 1] for rest in (joined, touching))
    # The first number may be a heading, such as a year.
    starts, at = np.concatenate((first_of_list, first_of_list + 1, first_of_group, first_of_group + 1)), np.tile(at, 4)
    with np.errstate(all="ignore"):
        sums, parts = np.cumsum(np.concatenate(([0], values))), np.cumsum(np.concatenate(([0], values != 0)))
        found = (agreeing_digits(values[at], sums[at] - sums[starts]) >= LEAST_DIGITS) & (parts[at] - parts[starts] > 1)
    at, starts = at[found][::-1], starts[found][::-1]
    return lines.cells[at], places[starts].astype(np.intp), places[at - 1].astype(np.intp)


def _is_labelled(sheet: Sheet, axis: Axis, upright: Region) -> bool:
    """Whether the text that starts the total's row, or its column, calls it one."""
    cells = sheet.select(axis.upright(upright._replace(left=1, right=upright.left)))
    texts = sheet.numbers[cells][sheet.kinds[cells] == TEXT][-3:]
    return any(says_total(sheet.strings[int(number)]) for number in texts)
