"""Calls, and the functions and operators that deal in references, branches or variables. Importing registers them."""

from . import branches, calls, computed, lambdas, lookups, references

__all__ = ["branches", "calls", "computed", "lambdas", "lookups", "references"]
