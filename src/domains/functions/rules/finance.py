"""Rules for annuities and depreciation, in their ordinary range: a rate that is not negative, and a period or more.

Each amount is multiplied by a factor that is bounded, not calculated.
"""

from __future__ import annotations

import math
from functools import reduce

from ... import interval
from ... import value as v
from ...cells import Cells
from ...interval import ZERO, Interval
from ...operators import BINARY
from ...value import Value
from ..table import rule
from .results import inside

LEAST_RATE = 1e-8
"""Below this, 1 + rate loses too many of the rate's digits."""

MOST_GROWTH = 1e8
"""Beyond this, a balance is the difference of numbers too large to leave it many digits."""

LARGEST_AMOUNT = 1e100
"""Below this, nothing overflows on the way."""

ERROR = 1e-5
"""Relative error allowed to a factor, within those limits."""


def _growth(rate: Interval, periods: Interval, *amounts: Interval) -> float | None:
    """The most that one unit grows to. None outside the ordinary range."""
    if rate.low < 0 or rate.least < LEAST_RATE or not inside(periods, 1, LARGEST_AMOUNT):
        return None
    exponent = periods.high * math.log1p(rate.high)
    ordinary = exponent <= math.log(MOST_GROWTH) and all(amount.magnitude < LARGEST_AMOUNT for amount in amounts)
    return math.exp(exponent) if ordinary else None


def _balancing(*terms: tuple[Interval, float, float]) -> Value:
    """Minus the sum of some amounts, each times a factor between two ends."""
    products = (interval.multiply(amount, interval.about(low, high, ERROR)) for amount, low, high in terms)
    return v.number(interval.negate(reduce(interval.add, products)))


@rule("PMT", defaults=True)
def _payment(
    rate: Interval, periods: Interval, present: Interval, future: Interval = ZERO, _due: Interval = ZERO
) -> Value | None:
    if _growth(rate, periods, present, future) is None:
        return None
    share = 1 / periods.low
    return _balancing((present, 1 / periods.high / (1 + rate.high), rate.high + share), (future, 0.0, share))


@rule("FV", defaults=True)
def _future(
    rate: Interval, periods: Interval, payment: Interval, present: Interval = ZERO, _due: Interval = ZERO
) -> Value | None:
    growth = _growth(rate, periods, payment, present)
    return None if growth is None else _balancing((present, 1.0, growth), (payment, periods.low, periods.high * growth))


@rule("PV", defaults=True)
def _present(
    rate: Interval, periods: Interval, payment: Interval, future: Interval = ZERO, _due: Interval = ZERO
) -> Value | None:
    growth = _growth(rate, periods, payment, future)
    if growth is None:
        return None
    return _balancing((future, 1 / growth, 1.0), (payment, periods.low / growth, periods.high))


@rule("IPMT", "PPMT", defaults=True)
def _part_of_payment(
    rate: Interval,
    period: Interval,
    periods: Interval,
    present: Interval,
    future: Interval = ZERO,
    _due: Interval = ZERO,
) -> Value | None:
    """Neither part is more than the whole debt with a period's interest."""
    if _growth(rate, periods, present, future) is None or not inside(period, 1, periods.low):
        return None
    reach = 1 + 2 * rate.high
    return _balancing((present, -reach, reach), (future, -reach, reach))


@rule("NPV")
def _net_present_value(rate: Interval, *flows: Cells) -> Value | None:
    terms = [term for cells in flows for term in cells.numbers()]
    periods = interval.exactly(float(max(1, sum(most for _, _, most in terms))))
    if _growth(rate, periods, *(amount for amount, _, _ in terms)) is None:
        return None
    discount = interval.about(0.0, 1.0, ERROR)
    return v.number(interval.total((interval.multiply(amount, discount), 0, most) for amount, _, most in terms))


@rule("SLN")
def _straight_line(cost: Interval, salvage: Interval, life: Interval) -> Value:
    return BINARY["/"](v.number(interval.subtract(cost, salvage)), v.number(life))
