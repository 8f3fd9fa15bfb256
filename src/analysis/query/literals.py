"""What a typed word means: text always, and often a number or a date as well."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...workbook.dates import iso_serial
from ...workbook.sheet import BOOLEAN, ERROR, ERRORS, TEXT

Mask = NDArray[np.bool_]

RELATIVE_NOISE = 1e-14
"""Numbers this close are equal, as they are in a sheet, which shows 15 digits."""

_NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.(?P<decimals>\d+))?(?P<power>[eE][-+]?\d+)?%?")
_DATE = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)|(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d(?::\d\d)?")
_HALF_SECOND = 0.5 / 86_400


class QueryError(ValueError):
    """A request that cannot be answered. The message says what would work."""


def folded(text: str) -> str:
    """Text as it is compared: without regard to case or to runs of white space."""
    return " ".join(text.split()).casefold()


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ('""', "''", "``") else text


@dataclass(frozen=True, slots=True)
class Literal:
    text: str
    """Folded."""
    span: tuple[float, float] | None
    """The numbers that it stands for, both ends included. A date without a time is the whole day."""

    @classmethod
    def read(cls, typed: str, date1904: bool, *, rounded: bool = False) -> Literal:
        """With `rounded`, a number with decimals stands for all that round to it."""
        text = unquoted(typed)
        if number := _NUMBER.fullmatch(text):
            scale = 100 if text.endswith("%") else 1
            value = float(text.rstrip("%").replace(",", "")) / scale
            slack = abs(value) * RELATIVE_NOISE if number["decimals"] or scale > 1 else 0.0
            if rounded and number["decimals"] and not number["power"]:
                slack += 0.5 * 10.0 ** -len(number["decimals"]) / scale
            return cls(folded(text), (value - slack, value + slack))
        if (date := _DATE.fullmatch(text)) and (serial := iso_serial(text, date1904)) is not None:
            return cls(
                folded(text), (serial - _HALF_SECOND, serial + (1 - _HALF_SECOND if date["day"] else _HALF_SECOND))
            )
        return cls(folded(text), None)


def spelled(
    kinds: NDArray[np.uint8], numbers: NDArray[np.float64], strings: Sequence[str], test: Callable[[str], bool]
) -> Mask:
    """Which texts, booleans and errors pass a test of their folded spelling. Each distinct one is tested once."""
    passed = np.zeros(len(kinds), dtype=np.bool_)
    for kind, words in ((TEXT, strings), (BOOLEAN, ("false", "true")), (ERROR, [error.value for error in ERRORS])):
        among = kinds == kind
        codes, places = np.unique(numbers[among].astype(np.intp), return_inverse=True)
        passed[among] = np.array([test(folded(words[code])) for code in codes.tolist()], dtype=np.bool_)[places]
    return passed
