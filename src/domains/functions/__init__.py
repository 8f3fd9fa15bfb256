"""Every worksheet function as a row of data, with tighter rules for the common ones."""

from . import rules
from .calling import transfer
from .signature import Family, Function, Role
from .table import RULES, function, rows

__all__ = ["RULES", "Family", "Function", "Role", "function", "rows", "rules", "transfer"]
