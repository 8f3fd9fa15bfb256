"""The value analysis: for every admitted choice of inputs, what Excel computes in a cell lies in its abstract value."""

from . import forms
from .added import Added
from .fixpoint import Values
from .store import Computed, Cycle, Segment

__all__ = ["Added", "Computed", "Cycle", "Segment", "Values", "forms"]
