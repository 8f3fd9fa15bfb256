"""Abstract interpretation of spreadsheets."""

from .analysis.addressing import AddressError
from .api import Analysis, analyze, diff
from .formula import ErrorValue, FormulaError, Region, parse
from .workbook.errors import WorkbookError

__all__ = ["AddressError", "Analysis", "ErrorValue", "FormulaError", "Region", "WorkbookError", "analyze", "diff", "parse"]
