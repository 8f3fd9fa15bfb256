"""The pieces from which rules build their results."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import product
from typing import Any

from ... import constant, interval
from ... import kinds as k
from ... import value as v
from ...cells import SINGLE, Cells, Shape
from ...coercion import stored
from ...interval import Interval
from ...value import Value

ONE = interval.exactly(1.0)

LONGEST_KEY = 255
"""Characters that the older functions take in a key, a criterion, a link or a format."""

_LONGEST_NUMBER = 32  # characters of a number or a boolean written out, with room to spare


def risk(possible: object, errors: int, cause: str) -> Value:
    """Some errors, if they are possible."""
    return v.failure(errors, cause) if possible else v.NOTHING


def any_of(*values: Value) -> Value:
    return v.join_all(values)


def wholes(low: float, high: float) -> Value:
    return v.number(interval.between(float(low), float(high), whole=True))


def exp(x: float) -> float:
    """Infinite where it overflows."""
    return math.exp(x) if x < math.log(interval.LARGEST) else math.inf


def hull(intervals: Iterable[Interval]) -> Interval | None:
    listed = list(intervals)
    return reduce(interval.join, listed) if listed else None


def inside(x: Interval, low: float, high: float) -> bool:
    return low <= x.low and x.high <= high


def members(x: Interval) -> list[int] | None:
    """The whole numbers that an argument is cut down to, where they are few."""
    x = interval.truncated(x)
    if x.high - x.low >= constant.MOST_TEXTS or x.magnitude > interval.EXACT_BELOW:
        return None
    return [n for n in range(int(x.low), int(x.high) + 1) if x.admits(n)]


def among(x: Interval, allowed: Iterable[int]) -> bool:
    found = members(x)
    return found is not None and set(found) <= set(allowed)


def each(compute: Callable[..., Value], *choices: Any) -> Value | None:
    """A function of every combination of a few known arguments. None where one is not known, or they are too many."""
    if None in choices or math.prod(map(len, choices)) > constant.MOST_TEXTS:
        return None
    return v.join_all(compute(*chosen) for chosen in product(*map(sorted, choices)))


def longest(value: Value) -> int:
    """The most characters that a value has as text."""
    if value.texts is None:
        return constant.LONGEST_TEXT
    return max([_LONGEST_NUMBER if value.kinds & (k.NUMBER | k.BOOLEAN) else 0, *map(len, value.texts)])


def copied(cells: Cells) -> Value:
    """What an element is once it has been copied into an array, where a blank may or may not become 0."""
    value = cells.value
    return v.join(value, stored(value))


def array(value: Value, shape: Shape, *failures: Value) -> Value | Cells:
    """An array, or one error in its place."""
    failed = v.join_all(failures)
    if shape == SINGLE:
        return v.join(value, failed)
    return Cells.filled(v.join(value, failed), shape.join(SINGLE) if failed.kinds else shape)


def may_be_single(cells: Cells) -> bool:
    """Whether an argument may be one value given directly, which many functions treat unlike a range."""
    return cells.shape.size.fewest == 1


def aligned(*ranges: Cells) -> bool:
    """Whether some ranges surely have one shape."""
    shape = ranges[0].shape
    return len(ranges) == 1 or (shape.size.exact is not None and all(other.shape == shape for other in ranges))
