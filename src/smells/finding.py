"""What the linter reports."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from ..formula import Region


class Category(StrEnum):
    CONSISTENCY = "consistency"
    """A cell departs from the pattern that it belongs to."""
    TYPE = "type"
    RISK = "risk"
    STYLE = "style"


class Severity(StrEnum):
    ERROR = "error"
    """The result is wrong."""
    WARNING = "warning"
    """A modeller would want to look."""
    INFO = "info"
    """Worth knowing in a review. It never fails a run."""

    @property
    def fails(self) -> bool:
        return self is not Severity.INFO


class Risk(StrEnum):
    """How far a metric is past a rule's thresholds."""

    LOW = "low"
    MODERATE = "moderate"
    HIGH = "high"


class Finding:
    """Most findings are counted and never read, so the message may be given as a function that words it.

    Until then the finding keeps its workbook in memory. A copy or a pickle of it does not.
    """

    __slots__ = ("_message", "category", "fix", "metric", "region", "risk", "rule", "severity")

    def __init__(
        self,
        rule: str,
        category: Category,
        severity: Severity,
        region: Region,
        message: str | Callable[[], str],
        fix: str | None = None,
        metric: float | None = None,
        risk: Risk | None = None,
    ) -> None:
        self.rule = rule
        self.category = category
        self.severity = severity
        self.region = region
        self._message = message
        self.fix = fix
        """An A1 formula for the region's first cell, to be filled over the rest."""
        self.metric = metric
        """What a rule that measures has measured."""
        self.risk = risk

    @property
    def message(self) -> str:
        """One line, which starts with the place."""
        if not isinstance(self._message, str):
            self._message = self._message()
        return self._message

    def _fields(self) -> tuple[Any, ...]:
        return self.rule, self.category, self.severity, self.region, self.message, self.fix, self.metric, self.risk

    def __reduce__(self) -> tuple[type[Finding], tuple[Any, ...]]:
        return Finding, self._fields()

    def __eq__(self, other: object) -> bool:
        return self._fields() == other._fields() if isinstance(other, Finding) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.rule, self.region))

    def __repr__(self) -> str:
        return f"<Finding {self.severity} {self.rule}: {self.message}>"

    def __str__(self) -> str:
        return self.message
