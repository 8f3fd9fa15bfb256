"""Finding the rules: every module of a category's folder, and the entry points of other packages."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

from .finding import Category
from .rule import Rule

ENTRY_POINTS = "sheetlattice.rules"
"""The group in which another package names its `Rule` classes."""


class SettingsError(ValueError):
    """Settings, a baseline or an outside rule that cannot be used. The message names the cause."""


@cache
def all_rules() -> dict[str, type[Rule]]:
    """By name, in order of category and then of name."""
    rules: dict[str, type[Rule]] = {}
    order = list(Category)
    for rule in sorted([*_built_in(), *_outside()], key=lambda rule: (order.index(rule.category), rule.name)):
        if rules.setdefault(rule.name, rule) is not rule:
            raise SettingsError(f"{rule.__module__} and {rules[rule.name].__module__} both have a rule {rule.name}")
    return rules


def _built_in() -> Iterator[type[Rule]]:
    for folder in iter_modules(import_module(__package__).__path__, f"{__package__}."):
        for found in iter_modules(import_module(folder.name).__path__, f"{folder.name}.") if folder.ispkg else ():
            for value in vars(import_module(found.name)).values():
                if _is_rule(value) and value.__module__ == found.name:
                    yield value


def _outside() -> Iterator[type[Rule]]:
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            rule = entry.load()
        except Exception as error:
            raise SettingsError(f"the rule {entry.value} does not load: {error}") from error
        if not _is_rule(rule):
            raise SettingsError(f"the entry point {entry.value} is not a Rule with a category and a check")
        yield rule


def _is_rule(value: object) -> bool:
    """A base that several rules share is abstract, and so is not one."""
    concrete = isinstance(value, type) and issubclass(value, Rule) and not inspect.isabstract(value)
    return concrete and getattr(value, "category", None) in list(Category)
