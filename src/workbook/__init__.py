"""Files to columnar sheets, with their names, declared tables, merges and styles."""

from .book import DeclaredTable, DefinedName, Style, Workbook
from .errors import WorkbookError
from .opening import WorkbookSource
from .reader import Progress, read_workbook
from .sheet import Cell, Entry, Sheet, Source

__all__ = [
    "Cell",
    "DeclaredTable",
    "DefinedName",
    "Entry",
    "Progress",
    "Sheet",
    "Source",
    "Style",
    "Workbook",
    "WorkbookError",
    "WorkbookSource",
    "read_workbook",
]
