"""What each cell looks like to someone who skims the sheet: a word, a figure, a period, a placeholder.

Types say what Excel stores. Layout follows what a reader sees, so `"1 234,5"` is a figure and `2024` a period.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...domains.type import Type
from ...workbook.sheet import CONSTANT, NUMBER, TEXT, Sheet
from .cell_types import TYPE_CODES

# Plain integers, because they are compared with arrays.
SPACE: Final = 0
WORD: Final = 1
PERIOD: Final = 2
FIGURE: Final = 3
PLACEHOLDER: Final = 4

YEARS: Final = (1900, 2100)
"""A whole number within these reads as a year."""

LONGEST_DURATION = 366
"""A smaller number in a date format is a time or a duration, and not a day of the year 1900."""

LONGEST_FIGURE = 24
"""Longer text is a word without a second look."""

_PERIOD = re.compile(r"(19|20)\d\d( ?[-/–] ?\d{1,4}){0,2}( ?\(?[a-z*]\)?)?|\d\d?[./-]\d\d?[./-](19|20)?\d\d")
_FIGURE = re.compile(r"[-+−–△▲<>≤≥~(\[*$£€¥ ]*[.,]?\d[\d\s.,'’٫٬]*(e[-+]?\d+)?[%‰)\]*!†‡$£€¥ ]*(\(\w\)|[eprb])?")
_PLACEHOLDER = re.compile(r"[\W_]+|[(\[]\w{1,2}[)\]]|n[./ ]?[acdprs]\.?|#n/a|nil|null|nan|tb[acd]")
_SUPPRESSED = ("x", "X", "s", "c")  # what statistical offices print for a figure that is secret or confidential


@lru_cache(maxsize=1 << 14)
def text_role(text: str) -> int:
    text = text.strip()
    if text in _SUPPRESSED:
        return PLACEHOLDER
    text = text.lower()
    if not text:
        return SPACE
    if len(text) > LONGEST_FIGURE:
        return WORD
    if _PERIOD.fullmatch(text):
        return PERIOD
    if _FIGURE.fullmatch(text):
        return FIGURE
    return PLACEHOLDER if _PLACEHOLDER.fullmatch(text) else WORD


def cell_roles(sheet: Sheet, types: NDArray[np.uint8]) -> NDArray[np.uint8]:
    roles = np.full(len(sheet), FIGURE, dtype=np.uint8)
    numbers = sheet.numbers
    years = (sheet.kinds == NUMBER) & (numbers >= YEARS[0]) & (numbers <= YEARS[1]) & (numbers == np.floor(numbers))
    durations = (sheet.kinds == NUMBER) & (numbers < LONGEST_DURATION)
    roles[
        ((types == TYPE_CODES.index(Type.DATE)) & ~durations) | (years & (types == TYPE_CODES.index(Type.NUMBER)))
    ] = PERIOD
    roles[types == TYPE_CODES.index(Type.TEXT)] = WORD
    texts = sheet.kinds == TEXT
    distinct, which = np.unique(numbers[texts].astype(np.intp), return_inverse=True)
    roles[texts] = np.array([text_role(sheet.strings[index]) for index in distinct.tolist()], dtype=np.uint8)[which]
    roles[(roles == SPACE) & (sheet.formulas != CONSTANT)] = PLACEHOLDER  # a formula that shows nothing for now
    return roles
