"""The linter. Each rule is one file in the folder of its category; the modules here run them."""

from .baseline import Baseline
from .finding import Category, Finding, Risk, Severity
from .linter import lint
from .registry import all_rules
from .rule import Rule, Violation
from .scope import Scope
from .settings import Settings, SettingsError

__all__ = [
    "Baseline",
    "Category",
    "Finding",
    "Risk",
    "Rule",
    "Scope",
    "Settings",
    "SettingsError",
    "Severity",
    "Violation",
    "all_rules",
    "lint",
]
