"""The cells of one row or column, one after another: `B1 "Name","Unit" E1:AB1 2001..2024`.

An address is given for the first cell and after every gap, and commas join the cells that follow it. Numbers and
dates that rise by a fixed step, and labels that come round again and again, are said once.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from ...analysis.structure import Axis
from ...formula import Region
from ...workbook.sheet import NUMBER
from ..display import CELLS_TO_AN_ADDRESS, CUT, show_number
from .page import DIGITS, LABEL_LENGTH, Page

SHORTEST_SERIES = 4
"""Three values cost no more than a series does."""

SHORTEST_NUMBERED = 6
"""Fewer numbered texts, such as "Q1" to "Q4", read better in full."""

LONGEST_CYCLE = 12
"""The months of a year."""

CELLS_AT_THE_END = 2
"""How many of its last cells a list keeps when its middle is left out."""

_CALENDAR_STEPS = {"daily": (1, 1), "weekly": (7, 7), "monthly": (28, 31), "quarterly": (89, 92), "yearly": (365, 366)}
"""The fewest and the most days in each."""

_MOST_ALIKE = {"monthly": 2, "quarterly": 3, "yearly": 3}
"""How many in a row can be equally long."""

_NUMBERED = re.compile(r'("\D{0,12})(\d{1,3})(\D?")')
"""A quoted text with a counter in it, such as "(7)" or "Week 7"."""


class _Item(Struct):
    region: Region
    text: str
    cells: int


def listed(
    page: Page,
    cells: Sequence[int],
    most: int,
    limit: int = LABEL_LENGTH,
    start: Region | None = None,
    merged: Axis | None = None,
) -> str:
    """At most `most` items, each cut at `limit` characters. The address `start` goes without saying.

    A merged cell is given with how far it reaches along the axis `merged`.
    """
    texts = {index: text for index in cells if (text := page.text(index)) != ""}
    items = _items(page, list(texts), page.labels(texts, limit), merged)
    if len(items) <= most:
        return _spell(items, start)
    head, tail = items[: most // 2], items[-CELLS_AT_THE_END:]
    skipped = len(texts) - sum(item.cells for item in head + tail)
    return f"{_spell(head, start)} {CUT}{skipped} more{CUT} {_spell(tail, None)}"


def step_of(numbers: Sequence[float], dates: bool) -> str | None:
    """Such as "by 5" or "monthly", if the numbers all move by it."""
    first = numbers[1] - numbers[0]
    name, least, most = _step(first, dates)
    return _exact(name, numbers) if first and all(least <= b - a <= most for a, b in pairwise(numbers)) else None


def _exact(name: str, numbers: Sequence[float]) -> str:
    """Every 30 days is not monthly: a calendar's months, quarters and years soon differ in length."""
    if len(numbers) - 1 > _MOST_ALIKE.get(name, len(numbers)) and len({b - a for a, b in pairwise(numbers)}) == 1:
        return f"by {show_number(numbers[1] - numbers[0], DIGITS)} days"
    return name


def _step(difference: float, dates: bool) -> tuple[str, float, float]:
    for name, (least, most) in _CALENDAR_STEPS.items() if dates else ():
        if least <= difference <= most:
            return name, least, most
    slack = abs(difference) * 1e-9
    return f"by {show_number(difference, DIGITS)}" + " days" * dates, difference - slack, difference + slack


def _items(page: Page, cells: Sequence[int], shown: list[str], merged: Axis | None) -> list[_Item]:
    spans = [page.place(index, merged) for index in cells]
    positions = [span.top + span.left for span in spans]  # one of the two is the same for all
    items: list[_Item] = []
    at = 0
    while at < len(cells):
        count, text = 1, shown[at]
        if len(cells) - at >= SHORTEST_SERIES:
            found = _series(page, cells, shown, positions, at) or _numbered(shown, positions, at)
            count, text = found or _cycle(shown, positions, at) or (count, text)
        items.append(_Item(spans[at].hull(spans[at + count - 1]) if count > 1 else spans[at], text, count))
        at += count
    return items


def _series(
    page: Page, cells: Sequence[int], shown: list[str], positions: list[int], at: int
) -> tuple[int, str] | None:
    kinds, numbers = page.sheet.kinds.item, page.sheet.numbers.item
    if kinds(cells[at]) != NUMBER or not (difference := numbers(cells[at + 1]) - numbers(cells[at])):
        return None
    stride = positions[at + 1] - positions[at]
    name, least, most = _step(difference, page.is_date(cells[at]))
    last = at
    while (
        last + 1 < len(cells)
        and kinds(cells[last + 1]) == NUMBER
        and least <= numbers(cells[last + 1]) - numbers(cells[last]) <= most
        and positions[last + 1] - positions[last] == stride
    ):
        last += 1
    if last - at + 1 < SHORTEST_SERIES:
        return None
    step = "" if name == "by 1" else f" {_exact(name, list(map(numbers, cells[at : last + 1])))}"
    return last - at + 1, f"{shown[at]}..{shown[last]}{step}{_apart(stride)}"


def _numbered(shown: list[str], positions: list[int], at: int) -> tuple[int, str] | None:
    match = _NUMBERED.fullmatch(shown[at])
    if not match:
        return None
    before, number, after = match.groups()
    count = 1
    while (
        at + count < len(shown)
        and positions[at + count] == positions[at] + count
        and shown[at + count] == f"{before}{int(number) + count:0{len(number)}}{after}"
    ):
        count += 1
    return (count, f"{shown[at]}..{shown[at + count - 1]}") if count >= SHORTEST_NUMBERED else None


def _cycle(shown: list[str], positions: list[int], at: int) -> tuple[int, str] | None:
    ahead = shown[at + 1 : at + 1 + LONGEST_CYCLE]
    if shown[at] not in ahead:
        return None
    period = ahead.index(shown[at]) + 1
    stride = positions[at + 1] - positions[at]
    stop = at + 1
    while (
        stop < len(shown)
        and positions[stop] - positions[stop - 1] == stride
        and shown[stop] == shown[at + (stop - at) % period]
    ):
        stop += 1
    turns = (stop - at) // period
    if turns < 2 or turns * period < SHORTEST_SERIES:
        return None
    return turns * period, f"({','.join(shown[at : at + period])})x{turns}{_apart(stride)}"


def _apart(stride: int) -> str:
    return f" ({stride} apart)" if stride > 1 else ""


def _spell(items: list[_Item], start: Region | None) -> str:
    """Cells that follow one another down a column are given with their range, so that none is read as beside."""
    runs: list[list[_Item]] = []
    following: tuple[tuple[int, int], ...] = ()
    for item in items:
        _, top, left, bottom, right = item.region
        single = top == bottom and left == right
        if single and (top, left) in following and len(runs[-1]) < CELLS_TO_AN_ADDRESS:
            runs[-1].append(item)
        else:
            runs.append([item])
        following = ((top, left + 1), (top + 1, left)) if single else ()
    words = []
    for run in runs:
        first, last = run[0].region, run[-1].region
        texts = ",".join([item.text for item in run])
        if start and (first == start or (first.first == start and len(runs) == 1)):
            words.append(texts)
        else:
            words.append(f"{(first.hull(last) if last.top > first.top else first).a1} {texts}")
    return " ".join(words)
