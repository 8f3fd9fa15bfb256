"""Rules for text. A few known texts give a few known texts, which is what lets INDIRECT be resolved."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, reduce

from ... import kinds as k
from ... import value as v
from ...cells import Cells
from ...coercion import spelled, to_number, to_text
from ...constant import LONGEST_TEXT, Texts
from ...interval import Interval
from ...operators import concatenate
from ...value import Value
from ..table import rule
from .results import LONGEST_KEY, ONE, any_of, each, inside, longest, members, risk, wholes

LARGEST_PLACE = 2.0**31 - 2
"""Counts of characters are 32-bit numbers."""

_BAD_PLACE = "a position or a count of characters may be out of range"
_TOO_LONG = "the text may be longer than a cell can hold"
_NOT_FOUND = v.failure(k.VALUE, "the text that is looked for may not be there")


def _ascii(value: Value) -> Texts:
    """The known texts, if they are plain. Case, and the length of an emoji, depend on locale and version."""
    texts = spelled(value)
    return texts if texts is not None and all(text.isascii() for text in texts) else None


def _texts(compute: Callable[..., str], *choices: object) -> Value:
    return each(lambda *chosen: v.of(compute(*chosen)), *choices) or v.ANY_TEXT


def _places(x: Interval, least: int) -> tuple[list[int] | None, Value]:
    """The valid ones among a few whole numbers, and the error for any that is not."""
    found = members(x)
    return found and [n for n in found if n >= least], risk(not inside(x, least, LARGEST_PLACE), k.VALUE, _BAD_PLACE)


def _end(cut: Callable[[str, int], str], text: Value, count: Interval = ONE) -> Value:
    counts, error = _places(count, 0)
    return v.join(_texts(cut, _ascii(text), counts), error)


rule("LEFT")(partial(_end, lambda text, count: text[:count]))
rule("RIGHT")(partial(_end, lambda text, count: text[max(len(text) - count, 0) :]))


@rule("MID")
def _mid(text: Value, start: Interval, count: Interval) -> Value:
    (starts, early), (counts, negative) = _places(start, 1), _places(count, 0)
    return any_of(_texts(lambda text, at, n: text[at - 1 : at - 1 + n], _ascii(text), starts, counts), early, negative)


@rule("REPLACE")
def _replace(text: Value, start: Interval, count: Interval, new: Value) -> Value:
    (starts, early), (counts, negative) = _places(start, 1), _places(count, 0)
    result = _texts(
        lambda old, at, n, new: old[: at - 1] + new + old[at - 1 + n :], _ascii(text), starts, counts, spelled(new)
    )
    return any_of(result, early, negative, risk(longest(text) + longest(new) > LONGEST_TEXT, k.VALUE, _TOO_LONG))


@rule("SUBSTITUTE")
def _substitute(text: Value, old: Value, new: Value, instance: Interval | None = None) -> Value:
    olds = spelled(old)
    shortest = min((len(one) for one in olds if one), default=LONGEST_TEXT) if olds else 1
    too_long = longest(text) * max(longest(new) / shortest, 1) > LONGEST_TEXT
    if too_long or instance:
        return any_of(v.ANY_TEXT, risk(too_long, k.VALUE, _TOO_LONG), _places(instance or ONE, 1)[1])
    return _texts(
        lambda text, old, new: text.replace(old, new) if old else text, _ascii(text), _ascii(old), spelled(new)
    )


@rule("REPT")
def _repeat(text: Value, times: Interval) -> Value:
    counts, error = _places(times, 0)
    if max(longest(text), 1) * times.high > LONGEST_TEXT:
        return any_of(v.ANY_TEXT, error, v.failure(k.VALUE, _TOO_LONG))
    return v.join(_texts(str.__mul__, spelled(text), counts), error)


def _converted(convert: Callable[[str], str], text: Value) -> Value:
    return _texts(convert, _ascii(text))


rule("UPPER")(partial(_converted, str.upper))
rule("LOWER")(partial(_converted, str.lower))
rule("TRIM")(partial(_converted, lambda text: re.sub(" +", " ", text).strip(" ")))


@rule("CONCATENATE")
def _concatenate(*texts: Value) -> Value:
    return reduce(concatenate, texts)


def _overlong(ranges: tuple[Cells, ...], gap: int = 0) -> Value:
    length = sum((longest(part.value) + gap) * part.most for cells in ranges for part in cells.parts)
    return risk(length > LONGEST_TEXT, k.VALUE | k.CALC, _TOO_LONG)


@rule("CONCAT")
def _concat(*ranges: Cells) -> Value:
    single = all(cells.shape.size.most == 1 for cells in ranges)
    joined = reduce(concatenate, [cells.value for cells in ranges], v.of("")) if single else v.ANY_TEXT
    return v.join(joined, _overlong(ranges))


@rule("TEXTJOIN")
def _join(delimiter: Cells, _skip_empty: Value, *ranges: Cells) -> Value:
    return v.join(v.ANY_TEXT, _overlong(ranges, longest(delimiter.value)))


@rule("LEN")
def _length(text: Value) -> Value:
    """An emoji may count as two."""
    known = each(lambda one: wholes(len(one), len(one.encode("utf-16-le", "surrogatepass")) // 2), spelled(text))
    return known or wholes(not text.kinds & k.EMPTY_TEXT, LONGEST_TEXT)


@rule("EXACT")
def _exact(a: Value, b: Value) -> Value:
    return each(lambda one, other: v.of(one == other), _ascii(a), _ascii(b)) or v.ANY_BOOLEAN


def _find(exactly: bool, wanted: Value, text: Value, start: Interval = ONE) -> Value:
    """SEARCH ignores case, and has wildcards."""
    anywhere = v.join(wholes(1, LONGEST_TEXT + 1), _NOT_FOUND)

    def place(wanted: str, text: str, start: int) -> Value:
        if not wanted or not (exactly or (set(wanted).isdisjoint("*?~") and (wanted + text).isprintable())):
            return anywhere
        found = text.find(wanted, start - 1) if exactly else text.lower().find(wanted.lower(), start - 1)
        return v.of(found + 1.0) if found >= 0 else _NOT_FOUND

    starts, error = _places(start, 1)
    return any_of(
        each(place, _ascii(wanted), _ascii(text), starts) or anywhere,
        error,
        risk(longest(wanted) > LONGEST_KEY, k.VALUE, _TOO_LONG),
    )


rule("FIND")(partial(_find, True))
rule("SEARCH")(partial(_find, False))


@rule("CHAR", "UNICHAR")
def _character(code: Interval) -> Value | None:
    """Past ASCII, the character depends on the code page."""
    if not inside(code, 1, 255):
        return None
    codes = members(code)
    return _texts(chr, codes) if codes and max(codes) < 128 else v.ANY_TEXT


@rule("CODE")
def _code(text: Value) -> Value | None:
    if text.kinds & k.EMPTY_TEXT:
        return None
    return each(lambda one: v.of(float(ord(one[0]))), _ascii(text)) or wholes(0, 65535)


@rule("VALUE")
def _value(value: Value) -> Value:
    refused = risk(value.kinds & (k.BOOLEAN | k.BLANK), k.VALUE, "VALUE may refuse a boolean, or an empty argument")
    return v.join(to_number(value), refused)


@rule("HYPERLINK")
def _hyperlink(link: Value, shown: Value | None = None) -> Value:
    value = shown or v.join(link, to_text(link))
    long = risk(longest(link) > LONGEST_KEY or longest(value) > LONGEST_KEY, k.VALUE, "the link may be too long")
    return any_of(value, any_of(v.ZERO, v.of("")) if value.kinds & k.BLANK else v.NOTHING, link.only(k.ERRORS), long)
