"""What changed between two versions of a workbook, as a person would say it."""

from .change import Change, Kind
from .result import Diff

__all__ = ["Change", "Diff", "Kind"]
