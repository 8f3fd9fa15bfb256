"""What a spec can say: assumptions on inputs, and assertions about each cell of a range."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...analysis.admitted import Assumption
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import Region


class SpecError(ValueError):
    """A spec that cannot be used. The message names the entry and the cause."""


@dataclass(frozen=True, slots=True)
class NeverError:
    cells: str | Region

    @property
    def claim(self) -> str:
        return "is never an error"

    def holds(self, value: Value) -> bool:
        return not value.kinds & k.ERRORS


@dataclass(frozen=True, slots=True)
class HasKind:
    cells: str | Region
    kinds: str | Collection[str]
    """`"number"`, `"text"`, `"boolean"`, `"blank"` or an error code, or several of which it is always one."""

    def __post_init__(self) -> None:
        if not self._names:
            raise SpecError("no kind is given")
        if wrong := [name for name in self._names if name not in k.BY_NAME]:
            raise SpecError(f"{wrong[0]!r} is not a kind: use number, text, boolean, blank or an error code")

    @property
    def _names(self) -> list[str]:
        return [self.kinds] if isinstance(self.kinds, str) else sorted(set(self.kinds))

    @property
    def claim(self) -> str:
        return "is always " + " or ".join(self._names)

    def holds(self, value: Value) -> bool:
        return k.names(value.kinds) <= set(self._names)


@dataclass(frozen=True, slots=True)
class Within:
    """Each cell is a number, and lies between the bounds or on one."""

    cells: str | Region
    low: float = -math.inf
    high: float = math.inf

    def __post_init__(self) -> None:
        if not self.low <= self.high:
            raise SpecError(f"no number lies from {self.low} to {self.high}")
        if math.isinf(self.low) and math.isinf(self.high):
            raise SpecError("no finite bound is given")

    @property
    def claim(self) -> str:
        if math.isinf(self.low) or math.isinf(self.high):
            return f"is at most {self.high:.15g}" if math.isinf(self.low) else f"is at least {self.low:.15g}"
        return f"is from {self.low:.15g} to {self.high:.15g}"

    def holds(self, value: Value) -> bool:
        number = value.number
        inside = number is None or (self.low <= number.low and number.high <= self.high)
        return inside and k.names(value.kinds) <= {"number"}


@dataclass(frozen=True, slots=True)
class IndependentOf:
    """No cell changes, whatever values the cells of `source` hold."""

    cells: str | Region
    source: str | Region

    @property
    def claim(self) -> str:
        return f"does not depend on {self.source}"


ValueAssertion = NeverError | HasKind | Within
Assertion = ValueAssertion | IndependentOf


@dataclass(frozen=True, slots=True)
class Spec:
    assertions: Sequence[Assertion]
    assume: Mapping[str | Region, Assumption] = field(default_factory=dict)
    """By address or defined name. Every other input stays at its saved value."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "assertions", tuple(self.assertions))
        if not self.assertions:
            raise SpecError("the spec asserts nothing")
        if wrong := [item for item in self.assertions if not isinstance(item, Assertion)]:
            raise SpecError(f"{wrong[0]!r} is not an assertion")
