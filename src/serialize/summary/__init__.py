"""The compact, formula-aware summary from which a model understands a workbook."""

from .page import Notation
from .workbook import DEFAULT_BUDGET, summarize

__all__ = ["DEFAULT_BUDGET", "Notation", "summarize"]
