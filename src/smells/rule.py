"""What the author of a rule writes: one class, in one file whose docstring is the rule's manual page."""

from __future__ import annotations

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec import Struct

from ..formula import Region
from .finding import Category, Risk, Severity
from .scope import Scope


class Violation(Struct, frozen=True):
    """What a rule yields. The linter makes a `Finding` of it."""

    region: Region
    says: str
    """The message without its subject, as in "is the constant 500". The linter puts the place and its label first."""
    fix: str | None = None
    severity: Severity | None = None
    """Where it differs from the rule's."""
    metric: float | None = None
    risk: Risk | None = None
    quotes: tuple[Region, ...] = ()
    """Cells of other sheets whose contents the message gives, so that it is withheld if one of them is hidden."""


class Rule(ABC):
    """A rule is named after its class: `ShortRange` is `short-range`.

    Its page is the class's docstring, or else its module's. The first line says what is wrong. A `toml` block in it
    is an example workbook, and the `text` block after that holds the messages that the example gives.

    Each annotated attribute of a subclass is a threshold, which users can set: `least_rows: int = 3`.
    """

    category: ClassVar[Category]
    severity: ClassVar[Severity] = Severity.WARNING
    general: ClassVar[bool] = False
    """Whether to keep quiet about cells that a more specific rule of the category has explained."""
    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name") or re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()

    def __init__(self, **thresholds: Any) -> None:
        vars(self).update(thresholds)

    @abstractmethod
    def check(self, scope: Scope) -> Iterable[Violation]:
        """Start from `scope.blocks` or `scope.ranges`, so that the cost follows the scope."""

    @classmethod
    def page(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or getattr(inspect.getmodule(cls), "__doc__", None) or cls.name)

    @classmethod
    def summary(cls) -> str:
        return cls.page().partition("\n")[0]

    @classmethod
    def thresholds(cls) -> dict[str, Any]:
        """What users can set, with the defaults."""
        return {
            name: getattr(cls, name)
            for base in reversed(cls.__mro__)
            for name, annotation in inspect.get_annotations(base).items()
            if "ClassVar" not in str(annotation) and not name.startswith("_") and hasattr(cls, name)
        }
