"""Addresses and the formula language. Nothing here knows about files."""

from . import ast
from .errors import ErrorValue, FormulaError, Scalar
from .parser import parse
from .printing import to_a1, to_r1c1
from .region import MAX_COLUMN, MAX_ROW, Region

__all__ = [
    "MAX_COLUMN",
    "MAX_ROW",
    "ErrorValue",
    "FormulaError",
    "Region",
    "Scalar",
    "ast",
    "parse",
    "to_a1",
    "to_r1c1",
]
