"""Short runs that interrupt a filled formula, or stand at its end."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ...analysis.model import Model
from ...analysis.program import Read
from ...analysis.program.blocks import runs
from ...analysis.program.reads import OWN, sweep
from ...analysis.structure import Axis
from ...analysis.structure.shapes import DOWN
from ...domains.pattern import Pattern
from ...formula import MAX_COLUMN, MAX_ROW, Region
from ...formula.region import as_region
from ...workbook.sheet import NUMBER, ROW_BITS, UNCALCULATED
from ..scope import Scope
from ..wording import formula_text
from .cells import LINE_MASK, Keys
from .lines import TYPED, Runs, Survey

LEAST_SUPPORT = 2
"""Cells of the usual formula for each cell that departs from it. With fewer, neither is the usual one."""
WIDE_SUPPORT = 4
"""The same, where both are counted over the whole line."""


class Break(Struct, frozen=True):
    """A run; or several, where lines side by side break alike. Most are dismissed by their numbers alone."""

    sheet: str
    axis: Axis
    usual: Pattern
    reads: tuple[Read, ...]
    """Those of the usual formula."""
    label: int
    first_line: int
    last_line: int
    start: int
    end: int
    """The run's first and last place along its line."""
    length: int
    """The run's cells on one line."""
    before: int
    after: int
    """How many cells of the usual formula stand on each side."""
    support: int
    """All those on the line, where they are by far the most; or else these two together."""
    beside: int
    """The place of the nearest cell of the usual formula."""
    company: int
    """On how many lines of the sheet a run of the same sort breaks some formula at this place."""
    rivals: int
    """How many runs of the same sort break this formula on this line."""

    @property
    def region(self) -> Region:
        if self.axis is DOWN:
            return Region(self.sheet, self.start, self.first_line, self.end, self.last_line)
        return Region(self.sheet, self.first_line, self.start, self.last_line, self.end)

    @property
    def neighbour(self) -> Region:
        """The nearest cell of the usual formula on the first line."""
        return self._cell(self.beside)

    @property
    def edge(self) -> Region:
        """The cell of the run that is next to `neighbour`."""
        return self._cell(self.start if self.before else self.end)

    def _cell(self, place: int) -> Region:
        row, column = (place, self.first_line) if self.axis is DOWN else (self.first_line, place)
        return as_region((self.sheet, row, column, row, column))

    @property
    def enclosed(self) -> bool:
        return self.before > 0 and self.after > 0

    @property
    def recurs(self) -> bool:
        """Whether the usual formula reads other cells of its line."""
        return _moves_along(self.reads, self.sheet, self.axis, self.first_line)

    def others(self) -> str:
        """Such as "the other 49,999 rows are =D2*E2", with the formula as it reads in the neighbour."""
        lines = "rows" if self.axis is DOWN else "columns"
        neighbour = self.neighbour
        formula = formula_text(self.usual.a1(neighbour.top, neighbour.left))
        return f"the other {self.support:,} {lines} are {formula} (as in {neighbour.a1})"


def breaks(scope: Scope) -> list[Break]:
    program, survey, found = scope.model.program, scope.shared(Survey), []
    for filled in survey.filled:
        for tab, number, fields in _breaks(filled):
            name, usual = survey.cells.sheets[tab].name, program.patterns.all[number]
            reads = program.precedents(survey.example(name, usual)).reads
            found.append(Break(name, filled.axis, usual, reads, *fields))
    return found if scope.regions is None else [each for each in found if scope.meets(each.region)]


def _breaks(filled: Runs) -> Iterable[tuple[int, int, list[int]]]:
    """For each, its tab, the number of its usual pattern, and its fields from `label` on."""
    table = _outnumbered(filled)
    if not table.size:
        return []
    table = table[:, np.lexsort(table[:2])]
    steps = table[:, 1:] - table[:, :-1]
    starts, ends = runs((steps[0] != 1) | steps[1:].any(axis=0))
    left, top, bottom, label, length, number, earlier, later, support, place = table[:, starts]
    right, tab, typed = table[0, ends], left >> ROW_BITS, label < 0
    company = _alike((tab << ROW_BITS | top) * 2 + typed, right - left + 1)
    rivals = _alike((left * (number.max() + 1) + number) * 2 + typed, np.ones_like(left))
    # What ends several lines at once is the next column of the table, or its row of totals.
    kept = ((earlier > 0) & (later > 0)) | ((left == right) & (~typed | (company == 1)))
    run = label, left & LINE_MASK, right & LINE_MASK, top, bottom, length
    fields = *run, earlier, later, support, place, company, rivals
    return zip(tab[kept].tolist(), number[kept].tolist(), np.array(fields).T[kept].tolist(), strict=True)


def _outnumbered(filled: Runs) -> Keys:
    """A column for each run that the formula next to it outnumbers."""
    _, _, _, counts, heads, tails, labels, linked = filled
    formulas = (labels >= 0).nonzero()[0]
    # Subtotals and headings cut a filled formula into short runs, which still vouch for each other.
    on_line = np.zeros_like(counts)
    on_line[formulas] = _alike((heads[formulas] >> ROW_BITS) * (labels.max() + 1) + labels[formulas], counts[formulas])
    repeated = on_line >= LEAST_SUPPORT
    at = (np.append(False, (repeated & linked)[:-1]) | (np.append(repeated[1:], False) & linked)).nonzero()[0]
    back, ahead = at - 1, (at + 1) % len(labels)
    before, after = counts[back] * (labels[back] >= 0) * linked[back], counts[ahead] * (labels[ahead] >= 0) * linked[at]
    between = (labels[at] == TYPED) & (counts[at] == 1) & (before > 0) & (after > 0)
    differ = labels[back] != labels[ahead]
    before, after = before * ~(differ & (after > before)), after * ~(differ & (after <= before))
    usual, own = np.where(before, back, ahead), on_line[at]
    if between.any():
        typed = (labels == TYPED).nonzero()[0]
        own[between] = _alike(heads[typed] >> ROW_BITS, counts[typed])[typed.searchsorted(at[between])]
    support = np.where((own > 0) & (on_line[usual] >= WIDE_SUPPORT * own), on_line[usual], before + after)
    start, end, beside = np.array([heads[at], tails[at], np.where(before, tails[back], heads[ahead])]) & LINE_MASK
    line = heads[at] >> ROW_BITS
    table = np.array([line, start, end, labels[at], counts[at], labels[usual], before, after, support, beside])
    return table.compress(support >= LEAST_SUPPORT * counts[at], axis=1)


def _alike(keys: Keys, weights: NDArray[np.integer]) -> Keys:
    """For each key, the weight of all that are equal to it."""
    if not len(keys):
        return keys
    order = keys.argsort(kind="stable")  # which is quick on keys that are nearly in order
    keys = keys.take(order)
    groups = np.append(0, np.cumsum(keys[1:] != keys[:-1]))
    totals = np.empty_like(keys)
    totals[order] = np.bincount(groups, weights.take(order)).take(groups)
    return totals


def reads_at(model: Model, cell: Region) -> list[tuple[Read, Region]]:
    """The reads of a formula cell, each with what it covers from there."""
    program = model.program
    return program.images(program.blocks_in(cell)[0], cell)


def reads_own_line(model: Model, cell: Region, axis: Axis) -> bool:
    """Whether a formula reads other cells of its line that move with it, as a subtotal does."""
    reads = model.program.precedents(model.program.blocks_in(cell)[0]).reads
    return _moves_along(reads, cell.sheet, axis, cell.left if axis is DOWN else cell.top)


def _moves_along(reads: tuple[Read, ...], name: str, axis: Axis, line: int) -> bool:
    for read in reads:
        (first, last), across = (read.rows, read.columns) if axis is DOWN else (read.columns, read.rows)
        if read.sheet == name and not (first.fixed and last.fixed):
            size = MAX_COLUMN if axis is DOWN else MAX_ROW
            low, high = (line, line) if across == OWN else sweep(across, line, line, size)
            if low <= line <= high:
                return True
    return False


def is_seed(found: Break) -> bool:
    """Whether the usual formula starts from the run, as a running balance starts from the opening one."""
    offset, down = -1 if found.after else 1, found.axis is DOWN
    for read in found.reads:
        if read.sheet == found.sheet:
            for end in read.rows if down else read.columns:
                looks_back = (end.at(found.beside) - found.beside) * offset > 0
                if looks_back and (not end.fixed or read.over(found.neighbour).contains(found.edge)):
                    return True
    return False


def has_inputs(model: Model, found: Break) -> bool:
    """Whether the usual formula would find in the run what it finds next door: numbers for numbers, text for text."""
    edge = found.edge
    moved = filled = 0
    for read, theirs in reads_at(model, found.neighbour):
        ours = read.over(edge)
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
