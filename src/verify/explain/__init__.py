"""Where a number comes from, or where it goes: a short tree of ranges, exact to the cell."""

from .explanation import BUDGET, LEAST_BUDGET, explain
from .steps import Explanation, Holding, Sample, Step

__all__ = ["BUDGET", "LEAST_BUDGET", "Explanation", "Holding", "Sample", "Step", "explain"]
