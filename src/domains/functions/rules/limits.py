"""Rules that are only data: with its arguments within some limits, a function gives a number within others.

The limits are well inside what Excel accepts. Outside them, the function's row answers.
"""

from __future__ import annotations

from functools import partial

from ... import interval
from ... import kinds as k
from ... import value as v
from ...interval import Interval
from ...value import Value
from ..table import rule
from .results import inside

Limits = tuple[float, float]

_MODERATE = -1e15, 1e15
_POSITIVE = 1e-15, 1e15
_NONNEGATIVE = 0, 1e15
_CHANCE = 0, 1
_PROPER_CHANCE = 1e-15, 1 - 1e-15
_TAIL = 1e-6, 1 - 1e-6  # inverses are found by a search, which may fail further out
_FREEDOM = 1, 1e4
_EXPONENT = -700, 700
_FLAG = 0, 0  # stands for a boolean, which has no limits

LIMITS: dict[str, tuple[list[Limits], Limits]] = {
    "ACOSH": ([(1, 1e15)], (0, 36)),
    "ASINH": ([_MODERATE], (-36, 36)),
    "ATANH FISHER": ([(-1 + 1e-12, 1 - 1e-12)], (-15, 15)),
    "FISHERINV": ([(-300, 300)], (-1, 1)),
    "SINH": ([_EXPONENT], (-1e304, 1e304)),
    "COSH": ([_EXPONENT], (1, 1e304)),
    "SQRTPI": ([_NONNEGATIVE], (0, 1e8)),
    "FACT": ([(0, 170)], (1, 1e307)),
    "GAMMALN GAMMALN.PRECISE": ([_POSITIVE], (-1, 1e17)),
    "GAUSS PHI": ([_MODERATE], (-0.5, 0.5)),
    "ERFC ERFC.PRECISE": ([_NONNEGATIVE], _CHANCE),
    "STANDARDIZE": ([_MODERATE, _MODERATE, _POSITIVE], (-1e31, 1e31)),
    "NORM.S.DIST": ([_MODERATE, _FLAG], _CHANCE),
    "NORM.DIST NORMDIST": ([_MODERATE, _MODERATE, _POSITIVE, _FLAG], _NONNEGATIVE),
    "NORM.S.INV NORMSINV": ([_PROPER_CHANCE], (-9, 9)),
    "NORM.INV NORMINV": ([_PROPER_CHANCE, _MODERATE, _POSITIVE], (-1e16, 1e16)),
    "CONFIDENCE CONFIDENCE.NORM": ([_TAIL, _POSITIVE, (1, 1e9)], (0, 1e16)),
    "TDIST": ([(0, 1e6), _FREEDOM, (1, 2)], _CHANCE),
    "T.DIST": ([(-1e6, 1e6), _FREEDOM, _FLAG], _CHANCE),
    "T.DIST.RT": ([(-1e6, 1e6), _FREEDOM], _CHANCE),
    "T.DIST.2T CHIDIST CHISQ.DIST.RT": ([(0, 1e6), _FREEDOM], _CHANCE),
    "TINV T.INV.2T CHIINV CHISQ.INV CHISQ.INV.RT": ([_TAIL, _FREEDOM], (0, 1e7)),
    "T.INV": ([_TAIL, _FREEDOM], (-1e7, 1e7)),
    "FDIST F.DIST.RT": ([(0, 1e6), _FREEDOM, _FREEDOM], _CHANCE),
    "POISSON POISSON.DIST": ([(0, 1e6), (1e-15, 1e6), _FLAG], _CHANCE),
    "EXPONDIST EXPON.DIST": ([_NONNEGATIVE, _POSITIVE, _FLAG], _NONNEGATIVE),
    "EFFECT NOMINAL": ([(1e-9, 10), (1, 1e6)], (-1e-6, 3e4)),
}
"""By names, the limits of each argument and of the result."""


def _within(limits: list[Limits], result: Limits, *arguments: Interval | Value) -> Value | None:
    safe = all(inside(x, *ends) for x, ends in zip(arguments, limits, strict=True) if isinstance(x, Interval))
    return v.number(interval.between(float(result[0]), float(result[1]))) if safe else None


for _names, _limits in LIMITS.items():
    rule(*_names.split())(partial(_within, *_limits))

MOST_TRIALS = 1000
"""Binomial coefficients of more overflow."""


@rule("COMBIN")
def _combinations(items: Interval, chosen: Interval) -> Value | None:
    safe = inside(items, 0, MOST_TRIALS) and inside(chosen, 0, items.low)
    return v.number(interval.about(1.0, 2.0 ** (items.high + 1))) if safe else None


@rule("BINOMDIST", "BINOM.DIST")
def _binomial(successes: Interval, trials: Interval, chance: Interval, _cumulative: Value) -> Value | None:
    safe = inside(trials, 0, MOST_TRIALS) and inside(successes, 0, trials.low) and inside(chance, *_PROPER_CHANCE)
    return v.number(interval.about(*_CHANCE)) if safe else None


_UNITS = (
    "m km cm mm mi Nmi in ft yd",
    "g kg mg lbm ozm stone ton",
    "yr day hr mn sec",
    "l ml tsp tbs oz cup pt qt gal",
    "J kJ MJ cal kcal Wh kWh BTU",
    "W kW MW HP",
    "Pa kPa atm mmHg psi",
)
"""Common units of CONVERT, by what they measure. Temperatures are not here, because they are not multiples."""

LARGEST_FACTOR = 1e8
"""Between any two of those units that measure the same thing."""


@rule("CONVERT")
def _convert(amount: Interval, source: Value, target: Value) -> Value | None:
    units = v.join(source, target)
    if units.kinds & k.PROPER != k.FILLED_TEXT or units.texts is None or not inside(amount, *_MODERATE):
        return None
    if not any(units.texts <= set(alike.split()) for alike in _UNITS):
        return None
    return v.number(interval.multiply(amount, interval.between(1 / LARGEST_FACTOR, LARGEST_FACTOR)))
