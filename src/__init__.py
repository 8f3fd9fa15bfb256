"""Abstract interpretation of spreadsheets."""

from .analysis.addressing import AddressError
from .analysis.admitted import Assume, AssumptionError
from .api import Analysis, analyze, diff
from .formula import ErrorValue, FormulaError, Region, parse
from .workbook.errors import WorkbookError

__all__ = [
    "AddressError",
    "Analysis",
    "Assume",
    "AssumptionError",
    "ErrorValue",
    "FormulaError",
    "Region",
    "WorkbookError",
    "analyze",
    "diff",
    "parse",
]
