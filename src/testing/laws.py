"""The law kit: what the solver takes for granted of every lattice."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from hypothesis import strategies as st

from ..lattice import Lattice, Powerset, join_all
from .running import Check, for_all, require

T = TypeVar("T")

CHAIN = 300
MOST_WIDENINGS = 100
"""A widening that grows more often than this in a chain of `CHAIN` steps is taken never to end."""


def check_lattice(
    lattice: Lattice[T],
    elements: st.SearchStrategy[T] | Iterable[T] = (),
    *,
    chain: Callable[[int], T] | None = None,
    examples: int = 100,
) -> Check:
    """A test of the laws on some elements, their joins, bottom and top. A `Powerset` needs none to be given.

    For a lattice of infinite height, `chain(n)` gives ever new elements, on which widening must come to rest.
    """
    cases = joins(lattice, elements if isinstance(elements, st.SearchStrategy) else _sampled(lattice, elements))

    def test() -> None:
        for_all(st.tuples(cases, cases, cases), lambda three: _laws(lattice, *three), examples)
        if chain:
            check_widening(lattice, map(chain, range(CHAIN)), "the chain")

    return test


def _sampled(lattice: Lattice[Any], elements: Iterable[Any]) -> st.SearchStrategy[Any]:
    atoms = [frozenset([atom]) for atom in lattice.atoms] if isinstance(lattice, Powerset) else []
    return st.sampled_from([*elements, *atoms, lattice.bottom])


def joins(lattice: Lattice[T], elements: st.SearchStrategy[T]) -> st.SearchStrategy[T]:
    """The elements, joins of a few of them, and the two ends."""
    joined = st.lists(elements, min_size=2, max_size=3).map(lambda some: join_all(lattice, some))
    return st.one_of(elements, joined, st.sampled_from([lattice.bottom, lattice.top]))


def _laws(lattice: Lattice[T], a: T, b: T, c: T) -> None:
    join, leq = lattice.join, lattice.leq

    def same(x: T, y: T) -> bool:
        return leq(x, y) and leq(y, x)

    ab = join(a, b)
    laws = {
        "join(a, a) is a": join(a, a) == a,
        "join(bottom, a) is a": same(join(lattice.bottom, a), a),
        "bottom is below a, and a below top": leq(lattice.bottom, a) and leq(a, lattice.top),
        "join(a, b) is above a and b": leq(a, ab) and leq(b, ab),
        "join(a, b) is join(b, a)": same(ab, join(b, a)),
        "join(join(a, b), c) is join(a, join(b, c))": same(join(ab, c), join(a, join(b, c))),
        "joining b again changes nothing": join(ab, b) == ab,
        "a is below b just when join(a, b) is b": leq(a, b) == same(ab, b),
        "what is below join(a, b) is below anything above that": leq(a, join(ab, c)),
        "widen(a, b) is above a and b": leq(ab, lattice.widen(a, b)),
    }
    for law, holds in laws.items():
        require(holds, "it is not so that {}, for a = {!r}, b = {!r}, c = {!r}", law, a, b, c)


def check_widening(lattice: Lattice[T], elements: Iterable[T], what: str) -> None:
    """Widening over a sequence of elements must come to rest."""
    state, growths = lattice.bottom, 0
    for element in islice(elements, CHAIN):
        if not lattice.leq(element, state):
            state, growths = lattice.widen(state, lattice.join(state, element)), growths + 1
    require(growths <= MOST_WIDENINGS, "widening does not end on {}: it grew {} times", what, growths)
