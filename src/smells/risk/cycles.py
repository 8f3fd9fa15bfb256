"""The circular references that the value analysis found, in words."""

from __future__ import annotations

from collections.abc import Iterator

from ...formula import Region
from ..scope import Scope
from ..wording import counted, seen_from

PLACES_NAMED = 4
"""Enough of a cycle to start following it."""


def cycles(scope: Scope, certain: bool) -> Iterator[tuple[Region, str]]:
    """One place for each cycle that meets the scope, and the words for the rest of it."""
    for cycle in scope.model.saved_values.cycles:
        if cycle.certain == certain and (met := [region for region in cycle.regions if scope.meets(region)]):
            first = min(met)
            others = sorted(region for region in cycle.regions if region != first)
            named = ", ".join(seen_from(region, first) for region in others[:PLACES_NAMED])
            more = f" and {counted(len(others) - PLACES_NAMED, 'more place')}" if len(others) > PLACES_NAMED else ""
            yield first, f" through {named}{more}" if others else ""
