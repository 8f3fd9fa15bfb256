"""Concrete values, from the `formulas` library (the extra `calc`).

Every operator and function is that library's. The bridge only finds the cells that a reference means, so it works on
just the cells involved, and opens no file and no link.
"""

from .calculator import MOST_WORK, Calculator, compute, computed_values
from .library import CalcUnavailable, calc_available

__all__ = ["MOST_WORK", "CalcUnavailable", "Calculator", "calc_available", "compute", "computed_values"]
