"""An abstract value as users see it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ..domains import kinds as k
from ..domains.kit import Domain, ValueDomain
from ..domains.lifting import element
from ..domains.value import Reason, Value

T = TypeVar("T")

UNBOUNDED = 1e290
"""A bound beyond this only says that numbers are finite."""


class AbstractValue:
    """Everything that some cells can hold."""

    __slots__ = ("_described", "_domains", "core")

    def __init__(
        self, core: Value, domains: Sequence[Domain] = (), described: Callable[[], Value] | None = None
    ) -> None:
        self.core = core
        self._domains = domains
        self._described = described

    @property
    def kinds(self) -> frozenset[str]:
        """`"number"`, `"text"`, `"boolean"`, `"blank"` and error codes such as `"#N/A"`."""
        return k.names(self.core.kinds)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The least and greatest number, infinite where unknown. None without `"number"`."""
        number = self.core.number
        if number is None:
            return None
        return (
            -math.inf if number.low < -UNBOUNDED else number.low,
            math.inf if number.high > UNBOUNDED else number.high,
        )

    @property
    def texts(self) -> frozenset[str] | None:
        """The texts that it can be, where they are few. None where it can be any."""
        texts = self.core.texts
        return texts | {""} if texts is not None and self.core.kinds & k.EMPTY_TEXT else texts

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """For each possible error, and for whatever is unknown, why and where it began."""
        return self.core.reasons

    def admits(self, value: Any) -> bool:
        """Whether a concrete value lies in it. None is a blank."""
        return self.core.admits(value)

    def describes(self, domain: Domain) -> bool:
        """Whether it has an element in an added domain."""
        return domain in self._domains

    def __getitem__(self, wanted: type[ValueDomain[T]] | ValueDomain[T]) -> T:
        """Its element in an added domain, given by class or by instance."""
        for domain in self._domains:
            if isinstance(domain, ValueDomain) and wanted in (domain, type(domain)) and self._described:
                found: T = element(domain, self._described())
                return found
        raise KeyError(f"{wanted!r} is not among the domains given to analyze")

    def __str__(self) -> str:
        if self.core.kinds & k.UNKNOWN and self.core.kinds & k.PROPER | k.BLANK == k.PROPER:
            return "anything"
        words = [name for name in k.BY_NAME if name in self.kinds]
        if self.core.kinds & k.ERRORS == k.ERRORS:
            words = [*(word for word in words if not word.startswith("#")), "any error"]
        if self.bounds and self.bounds != (-math.inf, math.inf):
            low, high = (f"{end:.10g}" for end in self.bounds)
            words[0] = f"number {low}" if low == high else f"number {low} .. {high}"
        return " or ".join(words) or "nothing"

    def __repr__(self) -> str:
        return f"<{self}>"
