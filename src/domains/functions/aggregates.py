"""Rules for functions that fold ranges to one number."""

from __future__ import annotations

from .. import interval
from .. import value as v
from ..cells import Cells
from ..value import Value
from .table import rule


@rule("SUM")
def _sum(*ranges: Cells) -> Value:
    return v.number(interval.total(term for cells in ranges for term in cells.numbers()))
