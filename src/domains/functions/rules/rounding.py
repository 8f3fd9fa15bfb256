"""Rules for rounding and remainders.

Excel rounds what it has first cut to 15 digits, so the ends of an interval are nudged outward before they are rounded.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from ... import interval
from ... import kinds as k
from ... import value as v
from ...interval import Interval
from ...operators import DIVISION_BY_ZERO
from ...value import Value
from ..table import rule
from .results import ONE, any_of, hull, members, risk

Way = Callable[[float], float]

NUDGE = 1e-12

MOST_DIGITS = 100
"""Past this many digits either way, powers of ten are too near the ends of floating point to reason with."""

LARGEST_QUOTIENT = 1e12
"""MOD gives #NUM! where the divisor goes into the number about 2^40 times."""


def _nearest(x: float) -> float:
    return math.copysign(math.floor(abs(x) + 0.5), x)


def _away(x: float) -> float:
    return math.copysign(math.ceil(abs(x)), x)


def _multiples(way: Way, x: Interval, step: float) -> Interval:
    """Rounded to multiples of a positive step. It keeps its sign, or becomes 0."""
    if x.whole and step <= 1 and 1 / step % 1 == 0 and x.magnitude < interval.EXACT_BELOW:
        return x

    def end(number: float, side: int) -> float:
        steps = number / step
        if abs(steps) >= 2.0**52:
            return number * (1 + side * math.copysign(3 * NUDGE, number))
        return way(steps + side * NUDGE * max(1, abs(steps))) * step if number * side > 0 or abs(steps) > NUDGE else 0.0

    low, high = end(x.low, -1), end(x.high, 1)
    if step % 1:
        low, high = interval.about(low, high).ends
    return interval.finite(interval.between(low + 0.0, high + 0.0, whole=step % 1 == 0, least=step * (1 - NUDGE)))


def _to_digits(way: Way, x: Interval, digits: Interval = interval.ZERO) -> Value:
    places = members(digits)
    if places is not None and digits.magnitude < MOST_DIGITS:
        return v.number(hull(_multiples(way, x, 10.0**-place) for place in places))
    step = (
        math.inf
        if digits.low <= -MOST_DIGITS
        else 10.0 ** min(max(1 - math.floor(digits.low), -MOST_DIGITS), MOST_DIGITS + 1)
    )
    reach = 0 if way is math.trunc else step
    widest = interval.about(x.low - reach if x.low < 0 else 0.0, x.high + reach if x.high > 0 else 0.0, 5 * NUDGE)
    return v.number(widest if reach == math.inf else interval.finite(widest))


rule("ROUND")(partial(_to_digits, _nearest))
rule("ROUNDUP")(partial(_to_digits, _away))
rule("ROUNDDOWN", "TRUNC")(partial(_to_digits, math.trunc))
rule("INT")(lambda x: v.number(_multiples(math.floor, x, 1.0)))


@rule("EVEN", "ODD")
def _to_parity(x: Interval) -> Value:
    low, high = _multiples(_away, x, 1.0).ends
    return v.number(
        interval.finite(interval.between(low - 1 if low < 0 else low, high + 1 if high >= 0 else high, whole=True))
    )


def _near_multiple(x: Interval, step: Interval) -> Value:
    """A multiple of the step on either side of the number, which covers every rule about signs."""
    reach = step.magnitude
    if not reach:
        return v.ZERO
    low, high = x.low - reach, x.high + reach
    low, high = max(low, 0.0) if x.low >= 0 else low, min(high, 0.0) if x.high <= 0 else high
    low, high = interval.about(low - NUDGE * reach * (low > 0), high + NUDGE * reach * (high < 0)).ends
    numbers = interval.between(
        max(low, 0.0) if x.low >= 0 else low, min(high, 0.0) if x.high <= 0 else high, whole=step.whole
    )
    extreme = x.magnitude / step.least > interval.EXACT_BELOW
    return any_of(
        v.number(numbers),
        v.ZERO if step.zero else v.NOTHING,
        risk(extreme, k.NUM, "the step may be too small for the number"),
    )


def _opposed(possible: bool) -> Value:
    return risk(possible, k.NUM, "the number and the step may differ in sign")


@rule("CEILING")
def _ceiling(x: Interval, step: Interval) -> Value:
    return v.join(_near_multiple(x, step), _opposed(x.high > 0 > step.low))


@rule("FLOOR")
def _floor(x: Interval, step: Interval) -> Value:
    return v.join(_ceiling(x, step), DIVISION_BY_ZERO if step.zero else v.NOTHING)


@rule("MROUND")
def _mround(x: Interval, step: Interval) -> Value:
    return v.join(_ceiling(x, step), _opposed(x.low < 0 < step.high))


@rule("CEILING.MATH", "FLOOR.MATH", "CEILING.PRECISE", "FLOOR.PRECISE", "ISO.CEILING")
def _by_any_sign(x: Interval, step: Interval = ONE, _mode: Interval = ONE) -> Value:
    return _near_multiple(x, step)


@rule("MOD")
def _mod(x: Interval, divisor: Interval) -> Value:
    """The result has the divisor's sign, but for a rounding error where there are fractions."""
    errors = v.join(
        DIVISION_BY_ZERO if divisor.zero else v.NOTHING,
        risk(x.magnitude / divisor.least >= LARGEST_QUOTIENT, k.NUM, "the quotient may be too large for MOD"),
    )
    if divisor == interval.ZERO:
        return errors
    low, high = min(divisor.low, 0.0), max(divisor.high, 0.0)
    if not (x.whole and divisor.whole) or divisor.magnitude > interval.EXACT_BELOW:
        error = min(x.magnitude, divisor.magnitude * LARGEST_QUOTIENT) * interval.ROUNDING
        return v.join(v.number(interval.finite(interval.between(low - error, high + error))), errors)
    if divisor.point and x.magnitude < interval.EXACT_BELOW and x.low // divisor.low == x.high // divisor.low:
        return v.join(
            v.number(interval.between(x.low % divisor.low + 0.0, x.high % divisor.low + 0.0, whole=True)), errors
        )
    return v.join(v.number(interval.between(low + (low < 0), high - (high > 0), whole=True)), errors)


@rule("QUOTIENT")
def _quotient(x: Interval, divisor: Interval) -> Value:
    quotient = v.number(interval.divide(x, divisor))
    whole = v.number(quotient.number and _multiples(math.trunc, quotient.number, 1.0))
    return any_of(whole, quotient.only(k.ERRORS), DIVISION_BY_ZERO if divisor.zero else v.NOTHING)
