"""The names that `sheetlattice` itself offers."""

from .analysis.addressing import AddressError
from .analysis.admitted import Assume, AssumptionError
from .api import Analysis, analyze, diff
from .domains.kit import FlowDomain, NumberDomain, StructureDomain
from .formula import ErrorValue, FormulaError, Region, parse
from .lattice import Flat, Lattice, Map, Powerset, Product
from .workbook import WorkbookError

__all__ = [
    "AddressError",
    "Analysis",
    "Assume",
    "AssumptionError",
    "ErrorValue",
    "Flat",
    "FlowDomain",
    "FormulaError",
    "Lattice",
    "Map",
    "NumberDomain",
    "Powerset",
    "Product",
    "Region",
    "StructureDomain",
    "WorkbookError",
    "analyze",
    "diff",
    "parse",
]
