"""What a formula of plain arithmetic would give in other cells, from the saved values around them.

This is evidence for heuristics and promises nothing. Whatever is not arithmetic on numbers gives NaN.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...domains.pattern import Pattern
from ...formula import ast
from ...workbook.sheet import BOOLEAN, NUMBER, ROW_BITS, TEXT
from ..inventory import Inventories, Inventory
from ..scope import Scope
from .cells import LINE_MASK, SHEET_SHIFT, Cells, Keys, Mask

Numbers = NDArray[np.float64]

MOST_READS = 2_000_000
"""Cells that one range may gather over all the places tried, which bounds memory at some tens of megabytes."""
LONG_RANGE, MOST_LONG_READS = 1000, 10 * MOST_READS
"""Longer ranges share one allowance. Thousands of formulas, each with its own, would take quadratic time."""

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "=": np.equal,
    "<>": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}
_FOLDS: dict[str, Callable[[Numbers, NDArray[np.bool_]], Any]] = {
    "SUM": lambda values, counted: np.add.reduce(values, axis=1, where=counted),
    "AVERAGE": lambda values, counted: np.add.reduce(values, axis=1, where=counted) / counted.sum(axis=1),
    "MAX": lambda values, counted: values.max(axis=1, where=counted, initial=-np.inf),
    "MIN": lambda values, counted: values.min(axis=1, where=counted, initial=np.inf),
}
FUNCTIONS = frozenset((*_FOLDS, "ABS", "ROUND", "IF", "IFERROR"))


class Replayed(NamedTuple):
    values: Numbers
    inputs: NDArray[np.intp]
    """How many numbers it read that move with the formula."""
    copies: NDArray[np.bool_]
    """Whether the result is just one of those."""


class _NotArithmetic(Exception):
    pass


def _may_be_arithmetic(parts: Inventory) -> bool:
    """A name cannot be replayed, but may stand in the second argument of IFERROR, which is passed over."""
    functions = parts.functions
    return bool(parts.references) and functions <= FUNCTIONS and (not parts.names or "IFERROR" in functions)


class Replayer:
    def __init__(self, scope: Scope) -> None:
        self._workbook = scope.model.workbook
        self._cells = scope.shared(Cells)
        self._inventories = scope.shared(Inventories)
        self._long_reads = 0

    def __call__(self, pattern: Pattern, keys: Keys) -> Replayed | None:
        """The formula at the cells with these keys. Call it with NumPy's floating-point warnings off."""
        if pattern.tree is None or not _may_be_arithmetic(self._inventories[pattern]):
            return None
        self._keys = keys[:, None]
        self._read: list[Numbers] = []
        try:
            values = self._value(pattern.tree)
        except _NotArithmetic:
            return None
        if not self._read:
            return None
        read = np.concatenate(self._read)
        return Replayed(values, np.add.reduce(read == read), np.logical_or.reduce(read == values))

    def _value(self, node: ast.Node) -> Any:
        if type(node) is ast.Reference and len(node.rows) == len(node.columns) == 1:
            values, _, found = self._gather(node)
            return np.where(found, values, 0.0)[:, 0]
        if type(node) is ast.Operation and node.operators[0] in _OPERATORS:
            value = self._value(node.operands[0])
            for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                value = _OPERATORS[operator](value, self._value(operand))
            return value if node.operators[0] in "+-*/^" else value * 1.0
        match node:
            case ast.Number(number):
                return number
            case ast.Text():
                return np.nan
            case ast.Group(inner) | ast.Unary("+", inner) | ast.Call("IFERROR", (inner, _)):
                return self._value(inner)
            case ast.Unary("-" | "%" as operator, inner):
                return self._value(inner) * (-1.0 if operator == "-" else 0.01)
            case ast.Call("ABS", (inner,)):
                return np.abs(self._value(inner))
            case ast.Call("ROUND", (inner, digits)):
                scale = np.power(10.0, self._value(digits))
                return np.round(self._value(inner) * scale) / scale
            case ast.Call("IF", (test, then, otherwise)):
                return np.where(self._value(test) != 0, self._value(then), self._value(otherwise))
            case ast.Call(name, arguments) if name in _FOLDS and arguments:
                values, counted = (
                    np.concatenate(side, axis=1) for side in zip(*map(self._items, arguments), strict=True)
                )
                return _FOLDS[name](values, counted)
        raise _NotArithmetic

    def _items(self, node: ast.Node) -> tuple[Numbers, NDArray[np.bool_]]:
        if isinstance(node, ast.Reference):
            values, kinds, found = self._gather(node)
            return values, found & (kinds != TEXT) & (kinds != BOOLEAN)
        return np.zeros(self._keys.shape) + np.reshape(self._value(node), (-1, 1)), self._keys > 0

    def _gather(self, node: ast.Reference) -> tuple[Numbers, NDArray[np.uint8], Mask]:
        """With a row for each place and a column for each cell read: its value, its kind, and if it exists."""
        if not node.rows or not node.columns:
            raise _NotArithmetic
        (top, row_fixed), (bottom, bottom_fixed) = node.rows[0], node.rows[-1]
        (left, column_fixed), (right, right_fixed) = node.columns[0], node.columns[-1]
        size = (bottom - top + 1) * (right - left + 1)
        if (row_fixed, column_fixed) != (bottom_fixed, right_fixed) or not 0 < size * len(self._keys) <= MOST_READS:
            raise _NotArithmetic
        if size > LONG_RANGE:
            self._long_reads += size * len(self._keys)
            if self._long_reads > MOST_LONG_READS:
                raise _NotArithmetic
        offsets: Any = (left << ROW_BITS) + top
        if size > 1:
            offsets = ((np.arange(left, right + 1) << ROW_BITS)[:, None] + np.arange(top, bottom + 1)).ravel()
        moving = (0 if column_fixed else LINE_MASK << ROW_BITS) | (0 if row_fixed else LINE_MASK)
        if node.prefix is None:
            keys = (self._keys & (moving | -1 << SHEET_SHIFT)) + offsets
        else:
            keys = (self._keys & moving) + (offsets + (self._tab(node.prefix) << SHEET_SHIFT))
        at = self._cells.keys.searchsorted(keys)
        found = self._cells.keys.take(at, mode="clip") == keys
        kinds = self._cells.kinds.take(at, mode="clip")
        values = np.where(found & (kinds == NUMBER), self._cells.numbers.take(at, mode="clip"), np.nan)
        if moving:
            self._read.append(values.T)
        return values, kinds, found

    def _tab(self, prefix: ast.Prefix) -> int:
        sheet = None if prefix.book or prefix.last_sheet else self._workbook.sheet(prefix.sheet or "")
        if sheet is None:
            raise _NotArithmetic
        return self._cells.tabs[sheet.name]
