"""What the style rules share: three thresholds, and one finding for all the copies of a formula on a sheet."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from ...formula import Region
from ..finding import Category, Risk, Severity
from ..inventory import Inventories, Inventory, elsewhere
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import counted

_LOW, _MODERATE, _HIGH = Risk


def grade(metric: int, moderate: int, high: int) -> Risk:
    """The risk of a metric that is being reported."""
    return _HIGH if metric >= high else _MODERATE if metric >= moderate else _LOW


class MeasuredRule(Rule):
    """Each threshold is the least metric of its risk. Nothing below `low` is reported."""

    category = Category.STYLE
    severity = Severity.INFO
    low: int
    moderate: int
    high: int

    def violation(self, region: Region, says: str, metric: int) -> Violation:
        risk = grade(metric, self.moderate, self.high)
        return Violation(region, says + " (" + risk + " risk)", None, None, metric, risk)


class FormulaRule(MeasuredRule):
    """A smell that shows in the formula alone."""

    noun: ClassVar[str]

    @abstractmethod
    def measure(self, parts: Inventory) -> int: ...

    def check(self, scope: Scope) -> Iterator[Violation]:
        measure, low = self.measure, self.low
        for _, blocks, parts in scope.shared(Inventories).copies:
            if (metric := measure(parts)) >= low:
                yield self.violation(blocks[0].region, f"has {counted(metric, self.noun)}{elsewhere(blocks)}", metric)
