"""Signs, from a cell and those next to it, that it heads a list or ends one."""

from __future__ import annotations

import re
from bisect import bisect_left

from ...analysis.model import Model
from ...domains.type import Type, number_type
from ...formula import Region
from ...workbook.sheet import NUMBER, TEXT, Sheet
from ..scope import Scope

YEARS = range(1950, 2101)
"""Whole numbers that head a column more often than they stand first in it."""

_TOTAL = re.compile(
    r"tota[al]|s(?<!\ws)(?:um(?:me|ma|a)?|omme)\b|overall|gesamt|итог|всего|合[计計]|总计|總計|小[计計]"
)
"""In lower case. Each choice starts with a plain letter, which lets a search skip ahead."""


def says_total(text: str) -> bool:
    return _TOTAL.search(text.lower()) is not None


def is_period(model: Model, sheet: Sheet, index: int) -> bool:
    """Whether a cell is a year or a date."""
    if sheet.kinds.item(index) != NUMBER:
        return False
    number, style = sheet.numbers.item(index), model.workbook.styles[sheet.styles.item(index)]
    return (number.is_integer() and int(number) in YEARS) or number_type(style.number_format) is Type.DATE


class ListEnds(dict[Sheet, list[int]]):
    """For each sheet, the numbers that have a blank and then text under them. Ask `scope.shared(ListEnds)`."""

    def __init__(self, _: Scope) -> None: ...

    def __missing__(self, sheet: Sheet) -> list[int]:
        ends = ((sheet.kinds[:-1] == NUMBER) & (sheet.kinds[1:] == TEXT)).nonzero()[0]
        return self.setdefault(sheet, ends[sheet.rows[ends + 1] - sheet.rows[ends] > 1].tolist())

    def within(self, sheet: Sheet, given: Region) -> int | None:
        """Where a column has numbers, a blank, a heading and then only the start of the numbers under that."""
        beyond = sheet.find(given.bottom + 1, given.left)
        last = None if beyond is None else sheet.find(given.bottom, given.left)
        if last is None or beyond is None or sheet.formulas.item(beyond) != sheet.formulas.item(last):
            return None
        if sheet.kinds.item(last) != NUMBER or sheet.kinds.item(beyond) != NUMBER:
            return None
        ends = self[sheet]
        if not (earlier := bisect_left(ends, last)) or sheet.columns.item(ends[earlier - 1]) != given.left:
            return None
        row: int = sheet.rows.item(ends[earlier - 1])
        return row if row >= given.top else None
