"""Intervals as an added domain: a lattice of infinite height, with a widening.

The engine's own bounds are tighter, because guards and function rules narrow them. This one shows what the
primitives alone give.
"""

from __future__ import annotations

from .. import interval as arithmetic
from ..kit import NumberDomain

Bounds = arithmetic.Interval


class Interval(NumberDomain[Bounds | None]):
    """An element has `low` and `high`. None is no number."""

    lattice = arithmetic.INTERVALS

    def of(self, number: float) -> Bounds:
        return arithmetic.exactly(number)

    def within(self, numbers: Bounds) -> Bounds:
        return numbers

    def negate(self, a: Bounds) -> Bounds:
        return arithmetic.negate(a)

    def add(self, a: Bounds, b: Bounds) -> Bounds:
        return arithmetic.finite(arithmetic.add(a, b))

    def multiply(self, a: Bounds, b: Bounds) -> Bounds:
        return arithmetic.finite(arithmetic.multiply(a, b))

    def divide(self, a: Bounds, b: Bounds) -> Bounds | None:
        quotients = arithmetic.divide(a, b)
        return quotients and arithmetic.finite(quotients)

    def power(self, a: Bounds, b: Bounds) -> Bounds | None:
        powers = arithmetic.power(a, b)
        return powers and arithmetic.finite(powers)

    def maximum(self, a: Bounds, b: Bounds) -> Bounds | None:
        return arithmetic.clip(arithmetic.join(a, b), low=max(a.low, b.low))

    def minimum(self, a: Bounds, b: Bounds) -> Bounds | None:
        return arithmetic.clip(arithmetic.join(a, b), high=min(a.high, b.high))

    def show(self, element: Bounds | None) -> str:
        return "no number" if element is None else f"{element.low:.10g} .. {element.high:.10g}"
