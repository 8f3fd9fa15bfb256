"""What the linter reports."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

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


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    category: Category
    severity: Severity
    region: Region
    message: str
    """One line, which starts with the place."""
    fix: str | None = None
    """An A1 formula for the region's first cell, to be filled over the rest."""
    metric: float | None = None
    """What a rule that measures has measured."""
    risk: Risk | None = None

    def __str__(self) -> str:
        return self.message
