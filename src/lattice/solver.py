"""The one fixpoint solver: chaotic iteration with widening, then narrowing (Cousot and Cousot, 1977).

A system is a set of rules. A rule reads unknowns and contributes to unknowns, and which it reads may depend
on what it finds, so the solver records the reads and reruns a rule only when one of them has grown.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from .protocol import Lattice, T

K = TypeVar("K", bound=Hashable)
R = TypeVar("R", bound=Hashable)

Transfer = Callable[[R, Callable[[K], T]], Iterable[tuple[K, T]]]
"""Given a rule and a way to read any unknown, what the rule contributes to which unknowns."""


def solve(
    lattice: Lattice[T],
    rules: Iterable[R],
    transfer: Transfer[R, K, T],
    *,
    widen_after: int = 2,
    narrowings: int = 0,
) -> dict[K, T]:
    """A state that holds every contribution of every rule. Unknowns that are absent are bottom.

    An unknown is widened once it has grown `widen_after` times. Each narrowing then recomputes the state from
    itself, which stays sound and wins back bounds that widening gave up.
    """
    rules = list(rules)
    state: dict[K, T] = {}
    readers: defaultdict[K, dict[R, None]] = defaultdict(dict)  # a set that keeps its order
    growths: Counter[K] = Counter()
    queue, queued = deque(rules), set(rules)
    bottom = lattice.bottom

    def read(key: K) -> T:
        readers[key][rule] = None
        return state.get(key, bottom)

    while queue:
        rule = queue.popleft()
        queued.remove(rule)
        for key, contribution in transfer(rule, read):
            old = state.get(key, bottom)
            new = lattice.join(old, contribution)
            if new != old:
                state[key] = new if growths[key] < widen_after else lattice.widen(old, new)
                growths[key] += 1
                woken = [reader for reader in readers.get(key, ()) if reader not in queued]
                queue += woken
                queued.update(woken)

    for _ in range(narrowings if max(growths.values(), default=0) > widen_after else 0):
        narrowed: dict[K, T] = {}
        for rule in rules:
            for key, contribution in transfer(rule, read):
                narrowed[key] = lattice.join(narrowed.get(key, bottom), contribution)
        state = narrowed
    return state
