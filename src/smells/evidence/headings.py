"""Signs, from a cell and those next to it, that it heads a list or ends one."""

from __future__ import annotations

import re

from ...analysis.model import Model
from ...domains.type import Type, number_type
from ...workbook.sheet import NUMBER, Sheet

YEARS = range(1950, 2101)
"""Whole numbers that head a column more often than they stand first in it."""

_TOTAL = re.compile(r"tota[al]|\bsum(me|ma|a)?\b|\bsomme\b|gesamt|итог|всего|[合总總小][计計]", re.IGNORECASE)


def says_total(text: str) -> bool:
    return _TOTAL.search(text) is not None


def is_period(model: Model, sheet: Sheet, index: int) -> bool:
    """Whether a cell is a year or a date."""
    if sheet.kinds.item(index) != NUMBER:
        return False
    number, style = sheet.numbers.item(index), model.workbook.styles[sheet.styles.item(index)]
    return (number.is_integer() and int(number) in YEARS) or number_type(style.number_format) is Type.DATE
