"""How Excel turns a value into the kind that an operator or a parameter wants. Errors pass through."""

from __future__ import annotations

import re
from functools import lru_cache

from . import constant, interval
from . import kinds as k
from . import value as v
from .value import Value

NOT_A_NUMBER = v.failure(k.VALUE, "text is used as a number")
_NOT_A_BOOLEAN = v.failure(k.VALUE, "text is used as a condition")
_ONE = v.of(1.0)
_DIGITS = re.compile(r" *-?[0-9]{1,14} *")


def to_number(value: Value) -> Value:
    kinds = value.kinds
    if not kinds & (k.PROPER & ~k.NUMBER):
        return value
    result = Value(kinds & (k.NUMBER | k.CARRIED), value.number, constant.NO_TEXTS, value.reasons)
    if kinds & (k.BLANK | k.FALSE):
        result = v.join(result, v.ZERO)
    if kinds & k.TRUE:
        result = v.join(result, _ONE)
    if kinds & k.EMPTY_TEXT:
        result = v.join(result, NOT_A_NUMBER)
    return v.join(result, _read_as_numbers(value.texts)) if kinds & k.FILLED_TEXT else result


@lru_cache(maxsize=1024)
def _read_as_numbers(texts: constant.Texts) -> Value:
    """What text reads as depends on the locale, unless it is bare digits or has none."""
    either = v.join(v.ANY_NUMBER, NOT_A_NUMBER)
    if texts is None:
        return either
    return v.join_all(
        v.of(float(text))
        if _DIGITS.fullmatch(text)
        else NOT_A_NUMBER
        if text.isascii() and not any(map(str.isdigit, text))
        else either
        for text in texts
    )


def spelled(value: Value) -> constant.Texts:
    """Every text that the value's proper part reads as. The words for TRUE and FALSE depend on the language."""
    if value.kinds == k.FILLED_TEXT:
        return value.texts
    if value.kinds & k.BOOLEAN:
        return None
    texts = value.texts
    if value.kinds & (k.BLANK | k.EMPTY_TEXT):
        texts = constant.join(texts, frozenset(("",)))
    return texts if value.number is None else constant.join(texts, constant.spellings(value.number))


def to_text(value: Value) -> Value:
    if not value.kinds & (k.PROPER & ~k.TEXT):
        return value
    result = v.text(spelled(value))
    return v.carry(result if value.kinds & (k.BLANK | k.EMPTY_TEXT) else result.only(k.FILLED_TEXT), value)


def to_boolean(value: Value) -> Value:
    kinds, number = value.kinds, value.number
    if not kinds & (k.PROPER & ~k.BOOLEAN):
        return value
    result = v.boolean(
        kinds & (k.TRUE | k.FILLED_TEXT) or (number and number != interval.ZERO),
        kinds & (k.FALSE | k.BLANK | k.FILLED_TEXT) or (number and number.zero),
    )
    return v.carry(v.join(result, _NOT_A_BOOLEAN) if kinds & k.TEXT else result, value)


def stored(value: Value) -> Value:
    """What a cell holds when its formula gives this: a blank becomes 0."""
    return v.join(value.only(~k.BLANK), v.ZERO) if value.kinds & k.BLANK else value
