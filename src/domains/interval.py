"""The interval domain, for Excel's floating-point numbers.

An interval also knows how near to zero its other members come, so that a guard can take zero out of the middle
of one and a quotient stays bounded. Results are rounded outward, by enough to cover the way Excel snaps a very
near cancellation to zero. An operation that may overflow returns an infinite end, which `finite` takes off.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from ..lattice import Lattice

LARGEST = sys.float_info.max
SMALLEST = sys.float_info.min
"""Anything nearer to zero underflows to it."""

ROUNDING = 2e-15
"""Relative error of one operation: Excel keeps 15 digits, and cancels to zero within them."""

LIBRARY_ROUNDING = 1e-12
"""Relative error allowed to a mathematical function, which no two libraries round alike."""

EXACT_BELOW = 1e14
"""Arithmetic on whole numbers below this is exact."""

VAST = 1e290
"""A term that holds a sum's bound back counts for no more than this, so that such terms cannot overflow together."""

THRESHOLDS = (0.0, 1e24, 1e48, LARGEST)
"""Where widening stops. A bound this far above a step absorbs it, which proves that a running total cannot overflow."""


class Interval(Struct, frozen=True):
    """Build one with `between`, which keeps the fields consistent."""

    low: float
    high: float
    least: float
    """No member but zero is smaller in magnitude."""
    zero: bool
    whole: bool

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def point(self) -> float | None:
        return self.low if self.low == self.high else None

    @property
    def magnitude(self) -> float:
        return self.high if self.high > -self.low else -self.low

    def admits(self, number: float) -> bool:
        if number == 0:
            return self.zero
        return self.low <= number <= self.high and abs(number) >= self.least and (not self.whole or number % 1 == 0)


ZERO = Interval(0.0, 0.0, math.inf, True, True)
ANY = Interval(-LARGEST, LARGEST, SMALLEST, True, False)


def between(low: float, high: float, *, whole: bool = False, zero: bool = True, least: float = SMALLEST) -> Interval:
    """The numbers from `low` to `high`, less those that the options rule out. At least one must be left."""
    if least < 1.0 and (whole or least < SMALLEST):
        least = 1.0 if whole else SMALLEST
    if low >= SMALLEST or (low > -least and not zero):
        low = least = low if low >= least else min(least, high)
        return Interval(low, high, least, False, whole) if low > 0 else ZERO
    if high <= -SMALLEST or (high < least and not zero):
        high = max(min(high, -least), low)
        return Interval(low, high, -high, False, whole) if high < 0 else ZERO
    if low > -least:
        return ZERO if high < least else Interval(0.0, high, least, True, whole)
    return Interval(low, high if high >= least else 0.0, least, zero, whole)


def exactly(number: float) -> Interval:
    size = abs(number)
    return Interval(number, number, size, False, number % 1 == 0) if size >= SMALLEST else ZERO


def about(low: float, high: float, error: float = LIBRARY_ROUNDING) -> Interval:
    """From `low` to `high`, each moved outward by a relative error."""
    return between(low * (1 - error if low > 0 else 1 + error), high * (1 + error if high > 0 else 1 - error))


def finite(a: Interval) -> Interval:
    return between(
        min(max(a.low, -LARGEST), LARGEST),
        max(min(a.high, LARGEST), -LARGEST),
        whole=a.whole,
        zero=a.zero,
        least=min(a.least, LARGEST),
    )


def join(a: Interval, b: Interval) -> Interval:
    """`a` itself where it holds `b`, which spares its callers from building anything."""
    if a.low <= b.low and a.high >= b.high and a.least <= b.least and a.zero >= b.zero and a.whole <= b.whole:
        return a
    low, high = a.low if a.low < b.low else b.low, a.high if a.high > b.high else b.high
    return Interval(low, high, a.least if a.least < b.least else b.least, a.zero or b.zero, a.whole and b.whole)


def widen(old: Interval, new: Interval) -> Interval:
    low, high, least, zero, whole = astuple(join(old, new))
    if low < old.low:
        low = -next((step for step in THRESHOLDS if -step <= low), LARGEST) + 0.0
    if high > old.high:
        high = next((step for step in THRESHOLDS if step >= high), LARGEST)
    return between(low, high, whole=whole, zero=zero, least=least if least == old.least else SMALLEST)


def clip(a: Interval, low: float = -LARGEST, high: float = LARGEST, *, zero: bool = True) -> Interval | None:
    """The members from `low` to `high`, without zero if asked. None where there are none."""
    low, high = max(a.low, low), min(a.high, high)
    if a.whole and low <= high:
        low, high = float(math.ceil(low)), float(math.floor(high))
    zero = zero and a.zero and low <= 0 <= high
    if low > high or not (zero or low <= -a.least or high >= a.least):
        return None
    return between(low, high, whole=a.whole, zero=zero, least=a.least)


def truncated(a: Interval) -> Interval:
    """Without the fractions, as an index is taken. Excel first rounds what is within 15 digits of a whole number."""
    if a.whole:
        return a
    near = finite(about(a.low, a.high, 1e-9))
    low, high = a.low if a.low > 0 else near.low, a.high if a.high < 0 else near.high  # which is never toward zero
    return between(float(math.trunc(low)), float(math.trunc(high)), whole=True)


def negate(a: Interval) -> Interval:
    return Interval(0.0 - a.high, 0.0 - a.low, a.least, a.zero, a.whole)


def add(a: Interval, b: Interval) -> Interval:
    low, high, whole = a.low + b.low, a.high + b.high, a.whole and b.whole
    if not whole or a.magnitude + b.magnitude > EXACT_BELOW:
        low, high = _outward(a.low, b.low, -1), _outward(a.high, b.high, 1)
    least = min(a.least, b.least)
    if (a.low >= 0 and b.low >= 0) or (a.high <= 0 and b.high <= 0):
        return between(low, high, whole=whole, zero=a.zero and b.zero, least=least)
    return between(low, high, whole=whole, least=least * 2.0**-53)  # a difference is a multiple of the last digit


def _outward(x: float, y: float, way: int) -> float:
    """Rounding never costs more than the smaller operand, so a huge bound absorbs a small step as floats do."""
    a, b = abs(x), abs(y)
    return x + y + way * min(ROUNDING * a + ROUNDING * b, a, b)


def subtract(a: Interval, b: Interval) -> Interval:
    return add(a, negate(b))


def multiply(a: Interval, b: Interval) -> Interval:
    corners = a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high
    return _spanning(corners, a.least * b.least, a.zero or b.zero, a.whole and b.whole)


def divide(a: Interval, b: Interval) -> Interval | None:
    """The quotients by the members of `b` other than zero. None where it has no other."""
    if b.least == math.inf:
        return None
    divisors = [*((b.low, min(b.high, -b.least)) if b.low < 0 else ()), *((max(b.low, b.least), b.high) * (b.high > 0))]
    corners = [end / divisor for end in (a.low, a.high) for divisor in divisors]
    whole = a.whole and b.whole and a.low == a.high and b.low == b.high and a.magnitude < EXACT_BELOW
    return _spanning(corners, a.least / b.magnitude, a.zero, whole and a.low % b.low == 0)


def power(base: Interval, exponent: Interval) -> Interval | None:
    """The powers that exist: none of zero, unless the exponent is positive."""
    of_zero = base.zero and exponent.high > 0
    if base.least == math.inf:
        return ZERO if of_zero else None
    sizes = [_raised(size, end) for size in (base.least, base.magnitude) for end in (exponent.low, exponent.high)]
    least, most, whole = min(sizes), max(sizes), base.whole and exponent.whole and exponent.low >= 0
    even = exponent.point is not None and exponent.low % 2 == 0
    ends = [least, most, *((0.0,) * of_zero), *((-most,) * (base.low < 0 and not even))]
    return _spanning(ends, least, of_zero, whole, LIBRARY_ROUNDING)


def _raised(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return math.inf


def _spanning(ends: Sequence[float], least: float, zero: bool, whole: bool, error: float = ROUNDING) -> Interval:
    low, high = min(ends), max(ends)
    if not whole or high > EXACT_BELOW or low < -EXACT_BELOW:
        low *= 1 - error if low > 0 else 1 + error
        high *= 1 + error if high > 0 else 1 - error
        least *= 1 - error
    return between(low, high, whole=whole, zero=zero or least < SMALLEST, least=least)


def total(terms: Iterable[tuple[Interval, int, int]]) -> Interval:
    """The sum, in any order, of members of each interval, given the fewest and the most that it gives."""
    lows, highs = [0.0], [0.0]
    count, least, whole, nonzero = 0, math.inf, True, False
    for term, fewest, most in terms:
        if most and term != ZERO:  # adding zero rounds nothing
            lows.append(term.low * (most if term.low < 0 else fewest))
            highs.append(term.high * (most if term.high > 0 else fewest))
            count, least, whole = count + most, min(least, term.least), whole and term.whole
            nonzero = nonzero or (fewest > 0 and not term.zero)
    low, high = _summed(lows, count, whole, -1), _summed(highs, count, whole, 1)
    if min(lows) >= 0 or max(highs) <= 0:
        return between(low, high, whole=whole, zero=not nonzero, least=least)
    return between(low, high, whole=whole, least=least * 2.0**-53)


def _summed(ends: list[float], count: int, whole: bool, way: int) -> float:
    sizes = sorted(map(abs, ends))
    size = sum(sizes)
    if size > VAST and any(end * way < -VAST for end in ends):
        return _summed([-way * VAST if end * way < -VAST else end for end in ends], count, whole, way)
    if size == math.inf:
        return way * math.inf
    if whole and size < EXACT_BELOW:
        return sum(ends)
    error = ROUNDING * count * size
    return sum(ends) + way * (min(error, sum(sizes[:-1])) if count < len(ends) else error)


class IntervalLattice(Lattice[Interval | None]):
    """None is the empty interval."""

    bottom, top = None, ANY

    def join(self, a: Interval | None, b: Interval | None) -> Interval | None:
        return join(a, b) if a and b else a or b

    def widen(self, old: Interval | None, new: Interval | None) -> Interval | None:
        return widen(old, new) if old and new else old or new


INTERVALS = IntervalLattice()
