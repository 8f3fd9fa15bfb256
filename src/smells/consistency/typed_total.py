"""A total is typed by hand.

The number is the sum of the list above it, or to its left, and its label calls it a total, but it is a constant. It
will not follow the list.

It is a warning if the list holds formulas, so that it can change unseen, or if another total of the same rows or
columns is a formula, so that a reader will take this for one. Otherwise it is info. Sheets with no formula at all are
taken for exported data, and are not checked.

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
from numpy.typing import NDArray

from ...analysis.program.blocks import rectangles
from ...analysis.structure import Axis
from ...formula import MAX_ROW, Region
from ...workbook.sheet import NUMBER, TEXT, Sheet
from ..evidence.agreement import agreeing_digits
from ..evidence.breaks import reads_own_line
from ..evidence.cells import LINE_MASK, Cells, Indices, Mask
from ..evidence.headings import says_total
from ..evidence.lines import TYPED, Lines, Survey
from ..evidence.sums import only_adds
from ..evidence.typed import LEAST_DIGITS_BESIDE, followers, overwritten
from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import LONGEST_TEXT, constants_text


class TypedTotal(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        survey = scope.shared(Survey)
        if not survey.sheets:
            return
        explained = [found.region for found in scope.shared(overwritten)]
        explained += [found.region for found in scope.shared(followers)]
        typed = (survey.labels == TYPED) & ~survey.cells.covered(explained)
        wanted = typed if scope.regions is None else typed & survey.cells.covered(scope.regions)
        for sheet in survey.sheets:
            own = survey.cells.of_sheet(sheet.name)
            if not (wanted[own].any() and len(labels := _total_labels(survey.cells, sheet))):
                continue
            free = typed[own]
            for axis in Axis:
                for region, parts in _totals(survey, sheet, axis, labels, free):
                    free[sheet.select(region)] = False
                    which = "which is" if region.size == 1 else "the first of which is"
                    says = f"{constants_text(scope.model, region)}, {which} the sum of {parts.a1}"
                    live = scope.model.program.blocks_in(parts.hull(region)) or _has_live_total(
                        scope, sheet, axis, region
                    )
                    yield Violation(region, says, f"=SUM({parts.a1})", None if live else Severity.INFO)


def _has_live_total(scope: Scope, sheet: Sheet, axis: Axis, typed: Region) -> bool:
    """Whether another total of the same lines is a formula, so that a reader takes this one for a formula too."""
    _, _, first, _, last = axis.upright(typed)
    blocks = scope.model.program.blocks_in(axis.upright(Region(sheet.name, 1, first, MAX_ROW, last)))
    return any(b.pattern and only_adds(b.pattern) and reads_own_line(scope.model, b.region.first, axis) for b in blocks)


def _total_labels(every: Cells, sheet: Sheet) -> Indices:
    """The cells whose text calls something a total."""
    totals = [number for number, text in every.texts(sheet).items() if says_total(text[:LONGEST_TEXT])]
    cells: Indices = (sheet.kinds == TEXT).nonzero()[0]
    return cells[np.isin(sheet.numbers[cells].astype(np.intp), totals)] if totals else cells[:0]


def _totals(survey: Survey, sheet: Sheet, axis: Axis, labels: Indices, free: Mask) -> Iterator[tuple[Region, Region]]:
    """Typed totals of lists that run along an axis, each with the list of its first cell."""
    places, numbers = (sheet.rows, sheet.columns) if axis is Axis.DOWN else (sheet.columns, sheet.rows)
    labelled = np.zeros(places.max() + 1, dtype=np.bool_)
    labelled[places[labels]] = True
    candidates = free & labelled[places]
    if not (spans := [(line, line) for line in set(numbers[candidates].tolist())]):
        return
    lines = survey.lines(axis, {sheet: spans})
    if not len(lines.cells):
        return
    own = lines.cells - survey.cells.of_sheet(sheet.name).start
    at, starts = _sums(survey.cells, lines, candidates[own])
    if not len(at):
        return
    lists = np.zeros(len(sheet), dtype=np.int64)
    lists[own[at]] = (lines.keys[starts] & LINE_MASK) * MAX_ROW + (lines.keys[at - 1] & LINE_MASK)
    for region, ends in rectangles(sheet, lists, lists > 0):
        (first, last), line = divmod(ends, MAX_ROW), axis.upright(region).left
        yield region, axis.upright(Region(sheet.name, first, line, last, line))


def _sums(cells: Cells, lines: Lines, candidates: Mask) -> tuple[Indices, Indices]:
    """The positions that hold the sum of a list just before them, and where each list starts."""
    numeric = cells.kinds[lines.cells] == NUMBER
    values = np.where(numeric, cells.numbers[lines.cells], 0.0)
    joined = np.concatenate(([False], lines.linked() & numeric[:-1]))
    touching = joined & (np.diff(lines.keys, prepend=0) == 1)
    at, positions = (joined & candidates).nonzero()[0], np.arange(len(values))
    of_list, of_group = (np.maximum.accumulate(positions * ~rest)[at - 1] for rest in (joined, touching))
    # The first number may be a heading, such as a year. Of two starts that fit, the later in this order stands.
    starts, at = np.concatenate((of_group + 1, of_group, of_list + 1, of_list)), np.tile(at, 4)

    def between(items: NDArray[np.generic]) -> NDArray[np.float64]:
        running: NDArray[np.float64] = np.cumsum(np.concatenate(([0.0], items)))
        return running.take(at) - running.take(starts)

    with np.errstate(all="ignore"):
        found = (agreeing_digits(values[at], between(values)) >= LEAST_DIGITS_BESIDE) & (between(values != 0) > 1)
    return at[found], starts[found]
