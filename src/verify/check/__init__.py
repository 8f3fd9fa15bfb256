"""What a formula would do if it were filled over a range. The workbook is left as it is."""

from .checking import Checked, Effect, check
from .proposal import ENTRIES, MOST_CELLS

__all__ = ["ENTRIES", "MOST_CELLS", "Checked", "Effect", "check"]
