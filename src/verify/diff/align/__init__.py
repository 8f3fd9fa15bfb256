"""Which sheet, row and column of the new version each one of the old became.

All of it is a guess, and a bad guess only makes the report longer: the cells are compared exactly afterwards.
"""

from .frame import Frame, align_sheet
from .line_map import SAME_LINES, LineMap
from .sheets import pair_sheets

__all__ = ["SAME_LINES", "Frame", "LineMap", "align_sheet", "pair_sheets"]
