"""What many cells hold, in a few words: edge values, extremes, categories, and what does not fit."""

from __future__ import annotations

import operator

import numpy as np
from numpy.typing import NDArray

from ...workbook.sheet import BOOLEAN, ERROR, NUMBER, TEXT, UNCALCULATED
from ..display import CUT
from .page import Page
from .series import SHORTEST_SERIES, step_of

MOST_CATEGORIES = 12
"""Text with more distinct values than this is names or prose, and two samples tell as much."""

MOST_NAMED = 3
"""How many cells of a rare kind get their address."""

MOST_PLACEHOLDERS = 4
"""How many spellings of "no value" are quoted."""

_KINDS = {NUMBER: "numbers", TEXT: "text", BOOLEAN: "booleans", ERROR: "errors", UNCALCULATED: "uncalculated"}

Cells = NDArray[np.intp]


def by_kind(page: Page, cells: Cells) -> dict[int, Cells]:
    """The cells of each kind of value, the commonest kind first."""
    kinds = page.sheet.kinds[cells].tobytes()
    if kinds.count(kinds[:1]) == len(kinds):
        return {kinds[0]: cells}
    found = sorted(sorted(set(kinds)), key=kinds.count, reverse=True)
    return {kind: cells[np.frombuffer(kinds, np.uint8) == kind] for kind in found}


def describe(page: Page, cells: Cells, kind: int, *, in_line: bool, categories: int = MOST_CATEGORIES) -> str:
    """Cells of one kind. Only those `in_line`, in one row or column, have a first and a last."""
    if kind == UNCALCULATED:
        return _KINDS[kind]
    if len(cells) < SHORTEST_SERIES:
        return ",".join(map(page.value, cells.tolist()))
    numbers = page.sheet.numbers[cells]
    if (numbers == numbers[0]).all():
        return f"all {page.value(cells.item(0))}"
    if kind == NUMBER:
        return _numbers(page, cells, numbers, in_line)
    examples = distinct(page, cells)
    if len(examples) <= categories:
        return "{" + ",".join(map(page.value, examples)) + "}"
    return f"{page.value(cells.item(0))} .. {page.value(cells.item(-1))}, {len(examples)} distinct"


def describe_rare(page: Page, cells: Cells, kind: int) -> str:
    """Cells of one kind among many of another: each by its address, or if they are many, what they say."""
    if len(cells) <= MOST_NAMED:
        return ", ".join(f"{page.place(index).a1} {page.value(index)}" for index in cells.tolist())
    counted = f"{len(cells)} {_KINDS[kind]} from {page.place(cells.item(0)).a1}"
    if kind == UNCALCULATED:
        return counted
    if kind == NUMBER:
        return f"{counted} {describe(page, cells, kind, in_line=False)}"
    examples = distinct(page, cells)
    more = f",{CUT}" * (len(examples) > MOST_PLACEHOLDERS)
    return f"{counted} {{{','.join(map(page.value, examples[:MOST_PLACEHOLDERS]))}{more}}}"


def distinct(page: Page, cells: Cells) -> list[int]:
    """Among cells of one kind, the first with each value."""
    firsts: list[int] = cells[np.sort(np.unique(page.sheet.numbers[cells], return_index=True)[1])].tolist()
    return firsts


def _numbers(page: Page, cells: Cells, numbers: NDArray[np.float64], in_line: bool) -> str:
    lowest, highest = numbers.argmin(), numbers.argmax()
    extremes = f"min {page.value(cells.item(lowest))} max {page.value(cells.item(highest))}"
    if not in_line:
        return extremes
    first, last = page.value(cells.item(0)), page.value(cells.item(-1))
    low, high, ends = numbers.item(lowest), numbers.item(highest), (numbers.item(0), numbers.item(-1))
    if ends in ((low, high), (high, low)):
        series = numbers.tolist()
        if step := step_of(series, page.is_date(cells.item(0))):
            return f"{first} .. {last} {step}"
        rising = series[0] == low
        if all(map(operator.le if rising else operator.ge, series, series[1:])):
            return f"{first} .. {last} {'ascending' if rising else 'descending'}"
    return f"first {first} last {last} {extremes}"  # `10 .. 11` would be read as all that it holds
