"""Values, names and formulas as a reader sees them.

Whatever a workbook's author typed stays on one line, and text stays inside its quotes, so that none of it can
pass for a line or a word of the output's own.
"""

from __future__ import annotations

import math
import re
from functools import lru_cache

from ..domains.type import Type, format_codes, number_type
from ..formula import Region, Scalar
from ..formula.region import quote_sheet
from ..workbook.book import Workbook
from ..workbook.dates import LEAP_DAY, moment_of
from ..workbook.sheet import Sheet

UNCALCULATED = "uncalculated"
EXCEL_DIGITS = 15
CUT = "…"
"""Follows the closing quote of a text, or the last character of a formula, that is not shown whole."""

CELLS_TO_AN_ADDRESS = 16
"""A reader who must count further than this from an address will miscount."""

_UNSEEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029"  # controls and line breaks
    "\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"  # what hides or reorders text
)
_LAST_SERIAL = 2_958_465
_DAY = 86_400


def one_line(text: str) -> str:
    """With line breaks and invisible controls written as backslash escapes."""
    return text if text.isprintable() else _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def quoted(text: str, limit: int | None = None) -> str:
    """In double quotes, with backslash escapes, cut after `limit` characters."""
    shown = one_line(text[:limit].replace("\\", "\\\\").replace('"', '\\"'))
    return f'"{shown}"{CUT}' if limit is not None and len(text) > limit else f'"{shown}"'


def show_formula(text: str, limit: int | None = None) -> str:
    return one_line(text) if limit is None or len(text) <= limit else one_line(text[:limit]) + CUT


def show_sheet(name: str) -> str:
    """As a formula would spell it."""
    return one_line(quote_sheet(name))


def show_region(region: Region) -> str:
    """With its sheet."""
    return one_line(str(region))


def show_cell(
    workbook: Workbook, sheet: Sheet, index: int, digits: int = EXCEL_DIGITS, limit: int | None = None
) -> str:
    """The saved value of the cell at an index of the sheet's arrays."""
    number_format = workbook.styles[sheet.styles.item(index)].number_format
    return show_value(sheet.value(index), number_format, workbook.date1904, digits, limit)


def show_value(
    value: Scalar | None,
    number_format: str = "General",
    date1904: bool = False,
    digits: int = EXCEL_DIGITS,
    limit: int | None = None,
) -> str:
    """Text in quotes, dates in ISO form, percentages with their sign, and None as `uncalculated`."""
    if value is None:
        return UNCALCULATED
    if isinstance(value, str):
        return quoted(value, limit)
    if isinstance(value, bool) or not isinstance(value, float | int):
        return str(value).upper()
    match number_type(number_format):
        case Type.DATE if 0 <= value <= _LAST_SERIAL - 1462 * date1904:
            return show_date(value, number_format, date1904)
        case Type.PERCENT:
            return show_number(value * 100, digits) + "%"
    return show_number(value, digits)


def show_number(value: float, digits: int = EXCEL_DIGITS) -> str:
    """To so many significant digits, except that the digits before the point all stay."""
    if 10 ** (digits - 1) <= abs(value) < 10**EXCEL_DIGITS:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def show_date(serial: float, number_format: str = "yyyy-mm-dd", date1904: bool = False) -> str:
    """A day, a day and time, a time or a duration, to the second."""
    days, seconds = divmod(math.floor(serial * _DAY + 0.5), _DAY)
    has_day, elapsed = _date_parts(number_format)
    hours = seconds // 3600 + 24 * days * elapsed
    clock = f"{hours:02}:{seconds // 60 % 60:02}" + (f":{seconds % 60:02}" if seconds % 60 else "")
    if elapsed or (not days and not (has_day and date1904)):
        return clock if seconds or not has_day else "1900-01-00"
    day = "1900-02-29" if days == LEAP_DAY and not date1904 else moment_of(days, date1904).date().isoformat()
    return f"{day}T{clock}" if seconds else day


@lru_cache(maxsize=256)
def _date_parts(number_format: str) -> tuple[bool, bool]:
    """Whether a format shows a day, and whether it shows elapsed time."""
    codes = format_codes(number_format)
    return not re.search("[hs]", codes) or bool(re.search("[dy]", codes)), "[" in codes
