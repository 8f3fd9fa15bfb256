"""Analyse a folder of workbooks into one SQLite file, for research."""

from .job import Outcome, mine
from .sandbox import Limits
from .study import StudyError

__all__ = ["Limits", "Outcome", "StudyError", "mine"]
