"""The `formulas` library's operators and functions, called with this package's values."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...domains.interval import LARGEST, SMALLEST
from ...formula import ErrorValue, Scalar
from .departures import Call, departures_of

Grid = NDArray[np.object_]
"""The values of a range or an array, in two dimensions and in the library's own terms."""

Concrete = Scalar | Grid | None

LONGEST_TEXT = 32_767
"""What a cell can hold."""

LARGEST_COUNT = 1000
_COUNTS = {
    **dict.fromkeys(("FACT", "FACTDOUBLE", "MUNIT", "MULTINOMIAL", "PERMUT", "PERMUTATIONA"), slice(None)),
    **dict.fromkeys(("ROUND", "ROUNDDOWN", "ROUNDUP", "TRUNC", "FIXED", "REPT", "WRAPCOLS", "WRAPROWS"), slice(1, 2)),
    **dict.fromkeys(("WORKDAY", "WORKDAY.INTL", "CUMIPMT", "CUMPRINC"), slice(1, 2)),
    **dict.fromkeys(("PERCENTRANK", "PERCENTRANK.EXC", "PERCENTRANK.INC", "DB", "DDB", "VDB"), slice(2, None)),
    "EXPAND": slice(1, 3),
}
"""Arguments with whose value the library's time or memory grows. Past `LARGEST_COUNT`, it is not called."""

_UNBOUNDED = ("REGEXEXTRACT", "REGEXREPLACE", "REGEXTEST")
"""A pattern can take any time at all."""


class CalcUnavailable(ImportError):
    """The extra `calc` is not installed."""


class Uncomputable(Exception):
    """A formula needs something that the library or the bridge does not have."""


def calc_available() -> bool:
    return find_spec("formulas") is not None


class Library:
    def __init__(self) -> None:
        import schedula
        from formulas.functions import COMPILING, Array, date, get_functions
        from formulas.functions.operators import OPERATORS
        from formulas.tokens.operand import Error

        self.blank, self._compiling, self._array = schedula.EMPTY, COMPILING, Array
        self._functions = {**get_functions(), **OPERATORS}
        self._theirs = {ErrorValue(code): error for code, error in Error.errors.items()}
        self._ours = {id(error): ours for ours, error in self._theirs.items()}
        self.dated = frozenset(date.FUNCTIONS) | {"TEXT"}
        """The functions that take day 1 to be in 1900."""

    def apply(self, name: str, arguments: Sequence[Concrete]) -> Concrete:
        """A function, or an operator. The signs before an operand are `U-` and `U+`."""
        code, given = self._functions.get(name), [self.theirs(argument) for argument in arguments]
        if isinstance(code, dict):
            extras = list(code.get("extra_inputs", ()))
            code = code["function"] if extras in ([], [self._compiling]) else None
            given = [False] * len(extras) + given
        if code is None:
            raise Uncomputable(f"the formulas library has no {name}")
        listed = [self._listed(argument) for argument in arguments]
        counts = [value for values in listed[_COUNTS.get(name, slice(0))] for value in values]
        if name in _UNBOUNDED or any(map(_may_be_large, counts)):
            raise Uncomputable(f"{name} could take too long")
        try:
            with warnings.catch_warnings(action="ignore"):
                result = code(*given)
        except Exception as error:  # it has no common base for what it raises
            raise Uncomputable(f"the formulas library failed in {name}") from error
        array = np.asarray(result, object)
        if array.ndim > 2 or not array.size:
            raise Uncomputable(f"{name} gave no rectangle")
        call = Call(name, listed, self._listed(array))
        for departure in departures_of(name):
            if departure.applies(call):
                raise Uncomputable(f"in {name}, the formulas library {departure.what}")
        if array.size == 1:
            return call.result[0]
        grid: Grid = np.atleast_2d(array).view(self._array)
        return grid

    def _listed(self, value: Concrete) -> list[Scalar | None]:
        if not isinstance(value, np.ndarray):
            return [value]
        return [self.ours(item) for item in value.ravel().tolist()]

    def grid(self, rows: Sequence[Sequence[Scalar | None]]) -> Grid:
        grid: Grid = np.array([[self.theirs(value) for value in row] for row in rows], object).view(self._array)
        return grid

    def theirs(self, value: Concrete) -> Any:
        if isinstance(value, ErrorValue):
            if value not in self._theirs:
                raise Uncomputable(f"the formulas library has no {value}")
            return self._theirs[value]
        return self.blank if value is None else value

    def ours(self, value: Any) -> Scalar | None:
        if type(value) is float and SMALLEST <= abs(value) <= LARGEST:
            return value
        if isinstance(value, np.ndarray | np.generic) and value.size == 1:
            return self.ours(value.item())
        if value is self.blank:
            return None
        if id(value) in self._ours:
            return self._ours[id(value)]
        if type(value) is bool or (type(value) is str and len(value) <= LONGEST_TEXT):
            plain: str | bool = value
            return plain
        if isinstance(value, int | float) and abs(value) <= LARGEST:
            return float(value) if abs(value) >= SMALLEST else 0.0
        raise Uncomputable("the formulas library gave something that no cell can hold")


def _may_be_large(value: Scalar | None) -> bool:
    return isinstance(value, str) or (isinstance(value, float) and abs(value) > LARGEST_COUNT)


@cache
def library() -> Library:
    try:
        return Library()
    except ImportError:
        raise CalcUnavailable("computing values needs the extra calc: pip install 'sheetlattice[calc]'") from None
