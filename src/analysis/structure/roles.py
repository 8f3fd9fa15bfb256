"""What each cell looks like to someone who skims the sheet: a word, a figure, a period, a placeholder.

Types say what Excel stores. Layout follows what a reader sees, so `"1 234,5"` is a figure and `2024` a period.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...domains.type import Type
from ...workbook.sheet import NUMBER, TEXT, Sheet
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
_FIGURE = re.compile(r"[-+±/−–△▲<>≤≥~(\[*$£€¥ ]*[.,]?\d[\d\s.,'’٫٬]*(e[-+]?\d+)?[%‰)\]*!†‡$£€¥ ]*(\(\w\)|[eprb])?")
_PLACEHOLDER = re.compile(r"[\W_]+|[(\[]\w{1,2}[)\]]|n[./ ]?[acdprs]\.?|#n/a|nil|null|nan|tb[acd]")
_RULE = re.compile(r"([-=_*~])\1{4,}")  # a line drawn with the keyboard
_INTERVAL = re.compile(r"\(.*\]|\[.*\)")  # (0,3] names a class
_SUPPRESSED = ("x", "X", "s", "c")  # what statistical offices print for a figure that is secret or confidential


def text_role(text: str) -> int:
    text = text.strip()
    if len(text) > len("null") and text[:4].isalpha():
        return WORD
    if text in _SUPPRESSED:
        return PLACEHOLDER
    if not text or _RULE.fullmatch(text):
        return SPACE
    if len(text) > LONGEST_FIGURE:
        return WORD
    text = text.lower()
    if _PERIOD.fullmatch(text):
        return PERIOD
    if _FIGURE.fullmatch(text):
        return WORD if _INTERVAL.fullmatch(text) else FIGURE
    return PLACEHOLDER if _PLACEHOLDER.fullmatch(text) else WORD


def cell_roles(sheets: Sequence[Sheet], types: NDArray[np.uint8], formulas: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """For the cells of all the sheets, one after another."""
    kinds = np.concatenate([sheet.kinds for sheet in sheets])
    numbers = np.concatenate([sheet.numbers for sheet in sheets])
    roles = np.full(len(kinds), FIGURE, dtype=np.uint8)
    years = (kinds == NUMBER) & (numbers >= YEARS[0]) & (numbers <= YEARS[1]) & (numbers == np.floor(numbers))
    durations = (kinds == NUMBER) & (numbers < LONGEST_DURATION)
    roles[(types == TYPE_CODES.index(Type.DATE)) & ~durations] = PERIOD
    roles[(types == TYPE_CODES.index(Type.NUMBER)) & years] = PERIOD
    roles[types == TYPE_CODES.index(Type.TEXT)] = WORD
    texts = kinds == TEXT
    strings, which = sheets[-1].strings, numbers[texts].astype(np.intp)
    used = np.bincount(which).nonzero()[0]
    of_string = np.zeros(len(strings), dtype=np.uint8)
    of_string[used] = [text_role(strings[index]) for index in used.tolist()]
    roles[texts] = of_string[which]
    roles[(roles == SPACE) & formulas] = PLACEHOLDER  # a formula that shows nothing for now
    return roles
