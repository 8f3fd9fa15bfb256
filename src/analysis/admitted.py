"""Which values of the inputs an analysis answers for."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from msgspec.structs import replace

from ..domains import interval
from ..domains import kinds as k
from ..domains import value as v
from ..domains.value import Value
from ..formula import ErrorValue, Region, Scalar

Mode = Literal["saved", "typed"]


class AssumptionError(ValueError):
    """An assumption that admits nothing, covers a formula, or overlaps another."""


@dataclass(frozen=True, slots=True)
class Assume:
    """What each cell of a region may hold. `bounds` and `whole` speak of its numbers."""

    kinds: Collection[str] = ("number",)
    bounds: tuple[float, float] = (-math.inf, math.inf)
    whole: bool = False

    def value(self) -> Value:
        names = [self.kinds] if isinstance(self.kinds, str) else list(self.kinds)
        if wrong := [name for name in names if name not in k.BY_NAME]:
            raise AssumptionError(f"{wrong[0]!r} is not a kind: use number, text, boolean, blank or an error code")
        match self.bounds:
            case (least, greatest) if isinstance(least, Real) and isinstance(greatest, Real):
                low, high = float(least), float(greatest)
            case _:
                raise AssumptionError(f"bounds are two numbers, the least and the greatest, not {self.bounds!r}")
        numbers = interval.clip(replace(interval.ANY, whole=self.whole), low, high) if low <= high else None
        if not names or numbers is None:
            raise AssumptionError("the assumption admits no value")
        if "number" not in names and (self.whole or (low, high) != (-math.inf, math.inf)):
            raise AssumptionError("the assumption has bounds, but number is not among its kinds")
        bits = sum({k.BY_NAME[name] for name in names})
        proper = v.ANY_PROPER.narrowed(numbers).only(bits)
        return v.join(proper, v.failure(bits & k.ERRORS, "it is assumed")) if bits & k.ERRORS else proper


Assumption = Assume | tuple[float, float] | Scalar | None
"""A pair is the bounds of a number. Anything else but an `Assume` is the one value held, None being a blank."""


def assumed_value(assumption: Assumption) -> Value:
    match assumption:
        case Assume():
            return assumption.value()
        case (low, high):
            return Assume(bounds=(low, high)).value()
        case None | str() | ErrorValue() | bool():
            return v.of(assumption)
        case number if isinstance(number, Real) and abs(number) <= interval.LARGEST:
            return v.of(float(number))
    raise AssumptionError(f"{assumption!r} is not an assumption: give Assume(...), (low, high) or one value")


@dataclass(frozen=True, slots=True)
class Admitted:
    """`saved` admits the constants as they stand, `typed` any value of each one's kind. Assumptions replace either."""

    mode: Mode = "saved"
    assumptions: tuple[tuple[Region, Value], ...] = ()
    """Their regions are disjoint, and hold no formula."""

    @property
    def as_saved(self) -> bool:
        return self.mode == "saved" and not self.assumptions
