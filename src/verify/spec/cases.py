"""Proof by cases. Intervals forget that `x - x` uses one x twice; over a narrower x they lose less by it."""

from __future__ import annotations

from collections.abc import Callable, Collection

from ...analysis.admitted import Admitted
from ...domains import interval
from ...domains import kinds as k
from ...domains import value as v
from ...domains.value import Value
from ...formula import Region
from .world import World

MOST_CASES = 256
MOST_EVALUATIONS = 60_000
"""Of formulas, over all the cases of one assertion: a few seconds."""


def by_cases(world: World, inputs: Collection[Region], holds: Callable[[Value], bool]) -> Value | None:
    """The join over cases that cover the assumptions and in each of which the assertion holds; else None.

    Only single cells are split. The cells of a range are free of one another, so its halves would not cover it.
    """
    assumptions = world.admitted.assumptions
    places = [place for place, (region, _) in enumerate(assumptions) if region.size == 1 and region in inputs]
    left = min(MOST_CASES, MOST_EVALUATIONS // (world.values.evaluations + 1))
    pending, joined = [(assumptions, 0)], v.NOTHING
    while pending:
        case, turn = pending.pop()
        splits = [(place, halves) for place in places if (halves := _halves(case[place][1]))]
        if not splits or left < 2:
            return None
        place, halves = splits[turn % len(splits)]
        for half in halves:
            narrower = (*case[:place], (case[place][0], half), *case[place + 1 :])
            value = World(world.model, Admitted("saved", narrower), world.region).value
            left -= 1
            if holds(value):
                joined = v.join(joined, value)
            else:
                pending.append((narrower, turn + 1))
    return joined


def _halves(value: Value) -> list[Value]:
    """Two values whose union is this one: by kind while it has several, and then at the middle of its numbers."""
    bits = value.kinds & ~k.MARKS
    if bits & (bits - 1):
        lowest = bits & -bits
        return [value.only(lowest), value.only(~lowest)]
    number = value.number
    if number is None or number.point is not None:
        return []
    middle = number.low / 2 + number.high / 2
    below, above = (
        (middle // 1, middle // 1 + 1) if number.whole and number.magnitude < interval.EXACT_BELOW else (middle, middle)
    )
    parts = interval.clip(number, number.low, below), interval.clip(number, above, number.high)
    return [value.narrowed(part) for part in parts if part]
