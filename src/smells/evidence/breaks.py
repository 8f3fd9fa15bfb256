"""Short runs that interrupt a filled formula, or stand at its end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...analysis.model import Model
from ...analysis.program import Block, Read
from ...analysis.program.blocks import runs
from ...analysis.structure import Axis
from ...domains.pattern import Pattern
from ...formula import Region
from ...workbook.sheet import NUMBER, UNCALCULATED
from ..scope import Scope
from ..wording import formula_text
from .lines import Lines, pages

LEAST_SUPPORT = 2
"""Cells of the usual formula for each cell that departs from it. With fewer, neither is the usual one."""


class Break(NamedTuple):
    region: Region
    """The run; or several, where lines side by side break alike."""
    axis: Axis
    label: int
    length: int
    """The run's cells on one line."""
    usual: Pattern
    before: int
    after: int
    """How many cells of the usual formula stand on each side."""
    neighbour: Region
    """The nearest cell of the usual formula on the first line."""
    edge: Region
    """The cell of the run that is next to `neighbour`."""
    company: int = 1
    """On how many lines of the sheet a run of the same sort breaks some formula at this place."""
    rivals: int = 1
    """How many runs of the same sort break this formula on this line."""

    @property
    def enclosed(self) -> bool:
        return self.before > 0 and self.after > 0

    def others(self) -> str:
        """Such as "the other 49,999 rows are =D2*E2", with the formula as it reads in the neighbour."""
        lines = "rows" if self.axis is Axis.DOWN else "columns"
        formula = formula_text(self.usual.a1(self.neighbour.top, self.neighbour.left))
        return f"the other {self.before + self.after:,} {lines} are {formula} (as in {self.neighbour.a1})"


def breaks(scope: Scope) -> list[Break]:
    patterns = scope.model.program.patterns.all
    lines = [lines for page in scope.shared(pages) for lines in page.filled_lines]
    return [found for each in lines for found in _breaks(each, patterns) if scope.meets(found.region)]


def _breaks(lines: Lines, patterns: list[Pattern]) -> Iterator[Break]:
    firsts, lasts = lines.runs
    labels, counts, linked = lines.labels[firsts], lasts - firsts + 1, lines.linked[lasts]
    filled = counts * (labels >= 0)
    before = np.concatenate(([0], (filled * linked)[:-1]))
    after = np.concatenate((filled[1:], [0])) * linked
    previous, following = np.concatenate(([-1], labels[:-1])), np.concatenate((labels[1:], [-1]))
    differ = previous != following
    before, after = before * ~(differ & (after > before)), after * ~(differ & (after <= before))
    at = (before + after >= LEAST_SUPPORT * counts).nonzero()[0]
    if not len(at):
        return
    usual = np.where(before, previous, following)[at]
    neighbour = lines.places[np.where(before, firsts - 1, lasts + 1)[at]]
    first, last = firsts[at], lasts[at]
    columns = lines.lines[first], lines.places[first], lines.places[last], labels[at], counts[at]
    table = np.array([*columns, usual, before[at], after[at], neighbour])
    table = table[:, np.lexsort(table[:2])]
    steps = table[:, 1:] - table[:, :-1]
    starts, ends = runs((steps[0] != 1) | steps[1:].any(axis=0))
    merged = np.vstack([table[0, ends], table[:, starts]]).T.tolist()
    company: Counter[tuple[int, bool]] = Counter()
    rivals: Counter[tuple[int, int, bool]] = Counter()
    for right, left, top, _, label, _, number, *_ in merged:
        company[top, label < 0] += right - left + 1
        rivals[left, number, label < 0] += 1
    name, upright = lines.sheet.name, lines.axis.upright
    for right, left, top, bottom, label, length, number, earlier, later, place in merged:
        alike = company[top, label < 0]
        # What ends several lines at once is the next column of the table, or its row of totals.
        if (earlier and later) or (left == right and (label >= 0 or alike == 1)):
            region, edge = Region(name, top, left, bottom, right), top if earlier else bottom
            cells = upright(Region.cell(name, place, left)), upright(Region.cell(name, edge, left))
            others = alike, rivals[left, number, label < 0]
            yield Break(upright(region), lines.axis, label, length, patterns[number], earlier, later, *cells, *others)


def reads_at(model: Model, cell: Region) -> tuple[Read, ...]:
    block: Block = model.program.blocks_in(cell)[0]
    return model.program.precedents(block).reads


def reads_own_line(model: Model, cell: Region, axis: Axis) -> bool:
    """Whether a formula reads other cells of its line that move with it, as a subtotal does."""
    line = axis.upright(cell).left
    for read in reads_at(model, cell):
        _, _, left, _, right = axis.upright(read.over(cell))
        ends = read.rows if axis is Axis.DOWN else read.columns
        if read.sheet == cell.sheet and left <= line <= right and not (ends[0].fixed and ends[1].fixed):
            return True
    return False


def is_seed(model: Model, found: Break) -> bool:
    """Whether the usual formula starts from the run, as a running balance starts from the opening one."""
    offset = -1 if found.after else 1
    for read in reads_at(model, found.neighbour):
        (first, first_fixed), (last, last_fixed) = read.rows if found.axis is Axis.DOWN else read.columns
        looks_back = (not first_fixed and first * offset > 0) or (not last_fixed and last * offset > 0)
        if (looks_back and read.sheet == found.region.sheet) or read.over(found.neighbour).contains(found.edge):
            return True
    return False


def has_inputs(model: Model, found: Break) -> bool:
    """Whether the usual formula would find in the run what it finds next door: numbers for numbers, text for text."""
    edge = found.edge
    moved = filled = 0
    for read in reads_at(model, found.neighbour):
        theirs, ours = read.over(found.neighbour), read.over(edge)
        if theirs == ours:
            continue
        usual, here = _holds(model, theirs), _holds(model, ours)
        if usual and here and usual != here:
            return False
        moved += bool(usual)
        filled += bool(here)
    return filled >= moved or (found.enclosed and (filled > 0 or found.company == found.rivals == 1))


def _holds(model: Model, region: Region) -> str:
    """What a cell holds, judging a range by its two ends."""
    sheet = model.workbook[region.sheet]
    index = sheet.find(region.bottom, region.right)
    if region.size > 1:
        return "" if index is None and sheet.find(region.top, region.left) is None else "range"
    return "" if index is None else "number" if sheet.kinds.item(index) in (NUMBER, UNCALCULATED) else "text"
