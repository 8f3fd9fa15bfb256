"""Rules for powers, logarithms and trigonometry. A function that only rises is bounded by its values at the ends."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from ... import interval
from ... import kinds as k
from ... import value as v
from ...interval import LARGEST, SMALLEST, Interval
from ...operators import BINARY
from ...value import Value
from ..table import rule
from .results import any_of, exp, hull, inside, risk, wholes

LARGEST_ANGLE = 2.0**27
"""From here on, Excel's trigonometry gives #NUM!."""

ABSOLUTE_ROUNDING = 1e-14
"""Error allowed where a result near zero is the difference of larger numbers."""

STEEPEST_TANGENT = 1e25
"""No floating-point angle is near enough to a pole to give more."""


def _rising(compute: Callable[[float], float], low: float, high: float, cause: str, x: Interval) -> Value:
    """A function that is defined from `low` to `high`."""
    defined = interval.clip(x, low, high)
    result = v.number(defined and interval.about(compute(defined.low), compute(defined.high)))
    return v.join(result, risk(not inside(x, low, high), k.NUM, cause))


_NOT_POSITIVE = "the logarithm's argument may be zero or negative"
_TEN = interval.exactly(10.0)
_NO_SINE = "the argument may be outside -1 to 1"

_ln = partial(_rising, math.log, SMALLEST, LARGEST, _NOT_POSITIVE)
rule("LN")(_ln)
rule("LOG10")(partial(_rising, math.log10, SMALLEST, LARGEST, _NOT_POSITIVE))
rule("SQRT")(partial(_rising, math.sqrt, 0, LARGEST, "the square root's argument may be negative"))
rule("ASIN")(partial(_rising, math.asin, -1, 1, _NO_SINE))
rule("ATAN")(lambda x: v.number(interval.about(math.atan(x.low), math.atan(x.high))))
rule("EXP")(lambda x: v.number(interval.about(min(exp(x.low), LARGEST), exp(x.high))))
rule("POWER")(lambda base, exponent: BINARY["^"](v.number(base), v.number(exponent)))
rule("RADIANS")(lambda x: v.number(interval.about(math.radians(x.low), math.radians(x.high))))
rule("DEGREES")(lambda x: v.number(interval.multiply(x, interval.about(180 / math.pi, 180 / math.pi))))


@rule("ACOS")
def _acos(x: Interval) -> Value:
    return _rising(lambda negated: math.acos(-negated), -1, 1, _NO_SINE, interval.negate(x))


@rule("LOG")
def _log(x: Interval, base: Interval = _TEN) -> Value:
    top, bottom = _ln(x), _ln(base)
    return v.carry(BINARY["/"](top, bottom), top, bottom)


@rule("ABS")
def _abs(x: Interval) -> Value:
    return v.number(hull(filter(None, (interval.clip(x, 0), interval.clip(interval.negate(x), 0)))))


@rule("SIGN")
def _sign(x: Interval) -> Value:
    return v.join_all(
        v.of(sign) for sign, possible in ((-1.0, x.low < 0), (0.0, x.zero), (1.0, x.high > 0)) if possible
    )


def _too_wide(x: Interval) -> Value:
    return risk(x.magnitude >= LARGEST_ANGLE, k.NUM, "the angle may be too large")


def _wave(compute: Callable[[float], float], crest: float, x: Interval) -> Value:
    """SIN and COS: the values at the ends, and any crest or trough between them."""
    error = ABSOLUTE_ROUNDING * (1 + x.magnitude)
    ends = [compute(x.low), compute(x.high)]
    for height, phase in ((1.0, crest), (-1.0, crest + math.pi)):
        if math.ceil((x.low - phase) / math.tau) <= math.floor((x.high - phase) / math.tau):
            ends.append(height)
    return v.join(v.number(interval.between(max(min(ends) - error, -1.0), min(max(ends) + error, 1.0))), _too_wide(x))


rule("SIN")(partial(_wave, math.sin, math.pi / 2))
rule("COS")(partial(_wave, math.cos, 0.0))


@rule("TAN")
def _tan(x: Interval) -> Value:
    if inside(x, -1.57, 1.57):
        return v.number(interval.about(math.tan(x.low), math.tan(x.high), 1e-9))
    return v.join(v.number(interval.between(-STEEPEST_TANGENT, STEEPEST_TANGENT)), _too_wide(x))


@rule("ATAN2")
def _atan2(x: Interval, y: Interval) -> Value:
    angles = interval.about(0.0 if y.low >= 0 else -math.pi, math.pi)
    return v.join(v.number(angles), risk(x.zero and y.zero, k.DIV0, "both coordinates may be zero"))


@rule("RANDBETWEEN")
def _random_between(bottom: Interval, top: Interval) -> Value:
    """With fractions for ends, it may round either way."""
    low, high = math.floor(min(bottom.low, top.low)), math.ceil(max(bottom.high, top.high))
    doubtful = bottom.high > top.low or max(-low, high) > interval.EXACT_BELOW
    return any_of(wholes(low, high), risk(doubtful, k.NUM, "the bottom may be above the top"))
