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
from ..evidence.cells import LINE_MASK, SHEET_SHIFT, Cells, Indices, Mask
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
        every = survey.cells
        explained = [found.region for found in scope.shared(overwritten)]
        explained += [found.region for found in scope.shared(followers)]
        free = (survey.labels == TYPED) & ~every.covered(explained)
        wanted = free if scope.regions is None else free & every.covered(scope.regions)
        sheets = [sheet for sheet in survey.sheets if wanted[every.of_sheet(sheet.name)].any()]
        labels = {sheet: found for sheet in sheets if len(found := _total_labels(every, sheet))}
        for axis in Axis:
            for sheet, region, parts in _totals(survey, axis, labels, free):
                free[every.of_sheet(sheet.name)][sheet.select(region)] = False
                which = "which is" if region.size == 1 else "the first of which is"
                says = f"{constants_text(scope.model, region)}, {which} the sum of {parts.a1}"
                live = scope.model.program.blocks_in(parts.hull(region)) or _has_live_total(scope, sheet, axis, region)
                yield Violation(region, says, f"=SUM({parts.a1})", None if live else Severity.INFO)


def _has_live_total(scope: Scope, sheet: Sheet, axis: Axis, typed: Region) -> bool:
    """Whether another total of the same lines is a formula, so that a reader takes this one for a formula too."""
    _, _, first, _, last = axis.upright(typed)
    blocks = scope.model.program.blocks_in(axis.upright(Region(sheet.name, 1, first, MAX_ROW, last)))
    return any(b.pattern and only_adds(b.pattern) and reads_own_line(scope.model, b.region.first, axis) for b in blocks)


def _total_labels(every: Cells, sheet: Sheet) -> Indices:
    """The cells whose text calls something a total."""
    if not (totals := every.texts(sheet, _is_total_label)):
        return np.zeros(0, dtype=np.intp)
    cells: Indices = (sheet.kinds == TEXT).nonzero()[0]
    return cells[np.isin(sheet.numbers[cells].astype(np.intp), list(totals))]


def _is_total_label(text: str) -> bool:
    return says_total(text[:LONGEST_TEXT])


def _totals(
    survey: Survey, axis: Axis, labels: dict[Sheet, Indices], free: Mask
) -> Iterator[tuple[Sheet, Region, Region]]:
    """Typed totals of lists that run along an axis, each with the list of its first cell."""
    every, candidates, spans = survey.cells, np.zeros_like(free), {}
    for sheet, cells in labels.items():
        places, numbers = (sheet.rows, sheet.columns) if axis is Axis.DOWN else (sheet.columns, sheet.rows)
        labelled, own = np.zeros(places.max() + 1, dtype=np.bool_), every.of_sheet(sheet.name)
        labelled[places[cells]] = True
        candidates[own] = free[own] & labelled.take(places)
        if found := set(numbers[candidates[own]].tolist()):
            spans[sheet] = [(line, line) for line in found]
    if not spans or not len((lines := survey.lines(axis, spans)).cells):
        return
    at, starts = _sums(every, lines, candidates[lines.cells])
    lists = np.zeros(len(every), dtype=np.int64)
    lists[lines.cells[at]] = (lines.keys[starts] & LINE_MASK) * MAX_ROW + (lines.keys[at - 1] & LINE_MASK)
    for sheet, cells in every.by_sheet(lists.nonzero()[0]):
        own = every.of_sheet(sheet.name)
        for region, ends in rectangles(sheet, lists[own], cells - own.start):
            (first, last), line = divmod(ends, MAX_ROW), axis.upright(region).left
            yield sheet, region, axis.upright(Region(sheet.name, first, line, last, line))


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

    sheets = np.split(positions, np.diff(lines.keys >> SHEET_SHIFT).nonzero()[0] + 1)

    def between(items: NDArray[np.generic]) -> NDArray[np.float64]:
        """Each sheet has its own running sum, so that the large numbers of one cost the others no digits."""
        running = np.zeros(len(items))
        for own in sheets:
            running[own[1:]] = items[own[:-1]].cumsum()
        return running.take(at) - running.take(starts)

    with np.errstate(all="ignore"):
        found = (agreeing_digits(values[at], between(values)) >= LEAST_DIGITS_BESIDE) & (between(values != 0) > 1)
    return at[found], starts[found]
