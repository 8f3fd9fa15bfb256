"""What cells saved in `<v>`, as a kind and a number."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from fastnumbers import try_array
from numpy.typing import NDArray

from ...formula.errors import ErrorValue
from ..dates import iso_serial
from ..sheet import BOOLEAN, ERROR, ERRORS, NUMBER, TEXT, UNCALCULATED
from .buffer import MARGIN, Buffer, Ints, require
from .strings import Pool

TYPES = (b"n", b"s", b"b", b"str", b"inlineStr", b"e", b"d")
"""The values of a cell's `t`."""
_NUMERIC, _SHARED, _LOGICAL, _STRING, _INLINE, _FAILURE, _DATE = range(len(TYPES))
_KINDS = np.array([NUMBER, TEXT, BOOLEAN, TEXT, TEXT, ERROR, NUMBER], np.uint8)

_ERROR_NUMBERS = {error.value: index for index, error in enumerate(ERRORS)}
_DECIMAL = re.compile(r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity|nan)", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Values:
    """What the sheets of a workbook share in reading values."""

    strings: Pool[str]
    shared: Ints
    """The number in `strings` of each entry of the shared string table."""
    rich_errors: Mapping[int, ErrorValue]
    """By a cell's `vm`."""
    date1904: bool

    def read(
        self, buffer: Buffer, types: Ints, starts: Ints, ends: Ints
    ) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
        kinds, numbers = _KINDS.take(types), np.zeros(len(types))
        is_text = (types == _STRING) | (types == _INLINE)
        kinds[(starts == ends) & ~is_text] = UNCALCULATED

        texts = is_text.nonzero()[0]
        numbers[texts] = self.strings.number(buffer.texts(starts[texts], ends[texts]))

        numeric = ((types <= _LOGICAL) & (starts < ends)).nonzero()[0]
        numbers[numeric] = _decimals(buffer, starts.take(numeric), ends.take(numeric))

        if len(rare := (((types >= _FAILURE) & (starts < ends)) | ~np.isfinite(numbers)).nonzero()[0]):
            found = map(cache(self._rare), types[rare].tolist(), buffer.texts(starts[rare], ends[rare]))
            kinds[rare], numbers[rare] = np.array(list(found)).T

        shared = ((types == _SHARED) & (kinds == TEXT)).nonzero()[0]
        entries = numbers.take(shared)
        require((entries >= 0) & (entries < len(self.shared)), "a cell refers to a shared string that is missing")
        numbers[shared] = self.shared.take(entries.astype(np.intp))
        numbers[(kinds == BOOLEAN) & (numbers != 0)] = 1
        return kinds, numbers

    def _rare(self, type_: int, text: str) -> tuple[int, float]:
        """Errors, ISO dates, and values that are not what their type says, which are kept as text."""
        bare = text.strip()
        if not bare:
            return UNCALCULATED, 0
        if type_ == _FAILURE:
            return ERROR, _ERROR_NUMBERS.get(bare, ERRORS.index(ErrorValue.UNKNOWN))
        if type_ == _LOGICAL:
            return BOOLEAN, bare.lower() not in ("0", "false")
        if type_ == _DATE and (serial := iso_serial(bare, self.date1904)) is not None:
            return NUMBER, serial
        if _DECIMAL.fullmatch(bare):
            kind = TEXT if type_ == _SHARED else NUMBER
            return (kind, float(bare)) if math.isfinite(float(bare)) else (ERROR, ERRORS.index(ErrorValue.NUM))
        return TEXT, -1 if type_ == _SHARED else self.strings.items[text]

    def rich(self, metadata: int) -> tuple[int, float]:
        """What a `#VALUE!` with value metadata stands for: a newer error, or something unknown such as a picture."""
        error = self.rich_errors.get(metadata)
        return (UNCALCULATED, 0) if error is None else (ERROR, ERRORS.index(error))


def _decimals(buffer: Buffer, starts: Ints, ends: Ints) -> NDArray[np.float64]:
    """Spans as numbers, correctly rounded. NaN marks those that need a closer look."""
    whole, stops = buffer.digits(starts)
    numbers = whole.astype(np.float64)
    if len(others := (stops != ends).nonzero()[0]):
        numbers[others] = np.nan
        others = others[ends.take(others) - starts.take(others) <= MARGIN]
        numbers[others] = try_array(buffer.fields(starts.take(others), ends.take(others)).tolist(), on_fail=np.nan)
    return numbers
