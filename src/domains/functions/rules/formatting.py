"""Rules for writing numbers and addresses as text. Only what reads the same in every locale is spelled out."""

from __future__ import annotations

import re

from ....formula import MAX_COLUMN, MAX_ROW
from ....formula.region import column_letters
from ... import constant, interval
from ... import kinds as k
from ... import value as v
from ...coercion import spelled, to_number
from ...interval import Interval
from ...value import Value
from ..table import rule
from .dates import LAST_DAY
from .results import LONGEST_KEY, ONE, each, inside, longest, members, risk

LARGEST_WRITTEN = 1e100
"""Written out in full, a larger number may pass the 255 characters that these functions give."""

_ZEROS = re.compile(r"0{1,12}")
_NUMBER_FORMAT = re.compile(r"[$£€]?[#0][#0,]{0,12}(?:\.[#0]{1,12})?%?")
_DATE_FORMAT = re.compile(r"(?:(?:d{1,4}|m{1,4}|yy|yyyy|hh?|ss?)[-/:., ]{0,2}){1,7}", re.IGNORECASE)
_BARE_SHEET = re.compile(r"(?!TRUE$|FALSE$)[A-Z]{4,}[0-9]*", re.IGNORECASE)


@rule("TEXT")
def _text(value: Value, formats: Value) -> Value | None:
    codes, numbers = spelled(formats), to_number(value).number or interval.ZERO
    if codes is None or longest(value) > LONGEST_KEY or numbers.magnitude > LARGEST_WRITTEN:
        return None
    dates = inside(numbers, 0, LAST_DAY)
    if not all(_NUMBER_FORMAT.fullmatch(code) or (dates and _DATE_FORMAT.fullmatch(code)) for code in codes):
        return None
    if value.kinds & k.PROPER == k.NUMBER and numbers.low >= 0 and all(map(_ZEROS.fullmatch, codes)):
        return (
            each(lambda digits, code: v.of(digits.zfill(len(code))), constant.spellings(numbers), codes) or v.ANY_TEXT
        )
    return v.ANY_TEXT


@rule("FIXED", "DOLLAR")
def _fixed(number: Interval, decimals: Interval = ONE, _plain: Value = v.FALSE) -> Value | None:
    return v.ANY_TEXT if number.magnitude < LARGEST_WRITTEN and decimals.magnitude < 100 else None


@rule("ADDRESS", defaults=True)
def _address(
    row: Interval, column: Interval, anchors: Interval = ONE, a1: Value = v.TRUE, sheet: Value | None = None
) -> Value | None:
    """R1C1 addresses are written with other letters in some languages."""
    if a1.kinds & k.FALSE or not inside(anchors, 1, 4) or (sheet and longest(sheet) > LONGEST_KEY // 2):
        return None

    def address(prefix: str, row: int, column: int, anchors: int) -> Value:
        if not (1 <= row <= MAX_ROW and 1 <= column <= MAX_COLUMN):
            return v.NOTHING
        return v.of(f"{prefix}{'$' * (anchors % 2)}{column_letters(column)}{'$' * (anchors <= 2)}{row}")

    off_sheet = not (inside(row, 1, MAX_ROW) and inside(column, 1, MAX_COLUMN))
    prefixes = _prefixes(spelled(sheet)) if sheet else [""]
    known = each(address, prefixes, members(row), members(column), members(anchors))
    return v.join(known or v.ANY_TEXT, risk(off_sheet, k.VALUE, "the address may be off the sheet"))


def _prefixes(sheets: constant.Texts) -> list[str] | None:
    """Each sheet's name with quotes and without, unless it is clear which Excel writes."""
    if sheets is None or not all(re.fullmatch(r"[\w .&()-]+", name) for name in sheets):
        return None
    bare = [f"{name}!" for name in sheets if " " not in name]
    return bare + [f"'{name}'!" for name in sheets if not _BARE_SHEET.fullmatch(name)]
