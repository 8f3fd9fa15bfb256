"""The type domain: what a cell holds, as its value and number format show it."""

from __future__ import annotations

import re
from enum import StrEnum
from functools import lru_cache

from ..lattice import Lattice


class Type(StrEnum):
    UNKNOWN = "unknown"
    """A formula with no saved result, whose kind the value analysis cannot name either."""
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    CURRENCY = "currency"
    PERCENT = "percent"
    BOOLEAN = "boolean"
    ERROR = "error"
    MIXED = "mixed"


NUMERIC = frozenset((Type.NUMBER, Type.CURRENCY, Type.PERCENT))


class TypeLattice(Lattice[Type]):
    """Flat, except that currency and percent lie below number."""

    bottom, top = Type.UNKNOWN, Type.MIXED

    def join(self, a: Type, b: Type) -> Type:
        if a is b or b is Type.UNKNOWN:
            return a
        if a is Type.UNKNOWN:
            return b
        return Type.NUMBER if a in NUMERIC and b in NUMERIC else Type.MIXED


TYPES = TypeLattice()

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[+-]', re.IGNORECASE)
_CURRENCY = re.compile(
    r"\[\$([^\]-]+)|(?<![\[_*])([$£¥€¢₠-₿￥])"
    r"|\b(USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|kr|zł|Kč|Ft|руб)\b"
)


@lru_cache(maxsize=4096)
def currency_of(number_format: str) -> str | None:
    """The currency symbol or code that a format shows."""
    match = _CURRENCY.search(number_format.replace("\\", ""))
    return match and match[match.lastindex or 0].strip()


def format_codes(number_format: str) -> str:
    """The codes that show a positive number, in lower case, without literal text, colours and conditions."""
    return _LITERAL.sub("", number_format).partition(";")[0].lower()


@lru_cache(maxsize=4096)
def number_type(number_format: str) -> Type:
    """The type of a number in this format. Times and durations count as dates."""
    codes = format_codes(number_format)
    if re.search("[dmyhs]", codes):
        return Type.DATE
    if "%" in codes:
        return Type.PERCENT
    return Type.CURRENCY if currency_of(number_format) else Type.NUMBER
