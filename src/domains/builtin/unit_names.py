"""The unit that a number format or a header states."""

from __future__ import annotations

import re
from functools import lru_cache

from ..type import Type, currency_of, format_codes, number_type

DATE = "date"
PLAIN = "plain number"
"""A share, a count or a span of time: what changes no unit when it multiplies one."""

_SYMBOLS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "R$": "BRL", "zł": "PLN", "Kč": "CZK", "Ft": "HUF"}
_SYMBOLS |= {"￥": "¥", "₽": "RUB", "руб": "RUB", "₩": "KRW"}

_SHARED = {
    "$": {"USD", "CAD", "AUD", "NZD", "MXN", "SGD", "HKD", "BRL"},
    "¥": {"JPY", "CNY"},
    "kr": {"SEK", "NOK", "DKK"},
}
"""Symbols that stand for any of several currencies."""

_CODES = sorted({"CHF", "ZAR", *_SYMBOLS.values(), *(code for codes in _SHARED.values() for code in codes)} - {"¥"})
_MEASURES = ("kg", "lb", "km", "miles", "kWh", "MWh", "GWh", "TWh", "kW", "MW", "GW", "litres", "gallons", "tonnes")

_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:US\$|R\$|{'|'.join(_CODES)})(?![A-Za-z])|[€£$¥₹]")
_MEASURE = re.compile(rf"""(?:[(\["]|\bin )\s*({"|".join(_MEASURES)})\s*(?:[)\]",]|$)""")
_COMPOUND = re.compile(r"/|%|\b(?:per|rate|rates|fx|exchange|index|factor|ratio|share|to)\b", re.IGNORECASE)
_COUNT = re.compile(r"(?:^|, )(?:qty|quantity|count|units|headcount|(?:number|no\.) of \w+)\.?$", re.IGNORECASE)


may_name_unit = re.compile("|".join(map(re.escape, (*"€£$¥₹", *_CODES, *_MEASURES)))).search
"""A quick test that every label with a currency or a measure in it passes."""


def same_unit(a: str, b: str) -> bool:
    """Whether two names can mean one unit, as `$` and `USD` can."""
    return a == b or b in _SHARED.get(a, ()) or a in _SHARED.get(b, ())


@lru_cache(maxsize=4096)
def stated_unit(number_format: str, label: str | None) -> str | None:
    """None where nothing states a unit, or where the two disagree."""
    shown = _of_format(number_format)
    if shown in (DATE, PLAIN) or not label:
        return shown
    named = {_SYMBOLS.get(name, name) for name in (*_CURRENCY.findall(label), *_MEASURE.findall(label))}
    if not named:
        return shown or (PLAIN if _COUNT.search(label) else None)
    if _COMPOUND.search(label):
        return None
    name = max(sorted(named), key=len)
    return name if all(same_unit(name, other) for other in (*named, shown or name)) else None


def _of_format(number_format: str) -> str | None:
    kind, codes = number_type(number_format), format_codes(number_format)
    if kind is Type.DATE:
        return DATE if re.search(r"y|mmm|d\W*m|m\W*d", codes) else PLAIN
    if kind is Type.PERCENT:
        return PLAIN
    if "/" in number_format:
        return None
    if symbol := currency_of(number_format):
        symbol = symbol.rstrip(".")
        name = _SYMBOLS.get(symbol, symbol)
        return name if name in _CODES or name in _SHARED else None
    measure = _MEASURE.search(number_format)
    return measure[1] if measure else None
