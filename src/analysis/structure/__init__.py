"""The structure fixpoint: homogeneous ranges, and the tables that they form."""

from .lists import Steps
from .shapes import Axis, Range, Stray, Table
from .structure import SheetStructure, find_structure

__all__ = ["Axis", "Range", "SheetStructure", "Steps", "Stray", "Table", "find_structure"]
