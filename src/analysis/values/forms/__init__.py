"""Calls, and the functions and operators that deal in references, branches or variables. Importing registers them."""

from . import branches, calls, computed, criteria, iteration, lambdas, lookups, references, slices

__all__ = ["branches", "calls", "computed", "criteria", "iteration", "lambdas", "lookups", "references", "slices"]
