"""The constant domain: small sets of texts, closed under `&`. It is what resolves INDIRECT."""

from __future__ import annotations

from functools import lru_cache

from ..lattice import Lattice
from .interval import Interval

Texts = frozenset[str] | None
"""None is any text."""

MOST_TEXTS = 32
"""Enough for the sheets or categories that one formula chooses among."""

LONGEST_TEXT = 32767
"""Characters that a cell holds. What `&` makes of more is not known, and `A1&A1` filled down would fill memory."""

PLAIN_BELOW = 1e11
"""Whole numbers below this are written digit by digit, in every locale."""

NO_TEXTS: frozenset[str] = frozenset()


def bounded(texts: frozenset[str]) -> Texts:
    return texts if len(texts) <= MOST_TEXTS else None


def join(a: Texts, b: Texts) -> Texts:
    if a is None or b is None:
        return None
    return bounded(a | b) if a and b else a or b


def concatenate(a: Texts, b: Texts) -> Texts:
    if a is None or b is None or len(a) * len(b) > MOST_TEXTS:
        return None
    joined = frozenset([x + y for x in a for y in b])
    return joined if max(map(len, joined), default=0) <= LONGEST_TEXT else None


@lru_cache(maxsize=1024)
def spellings(numbers: Interval) -> Texts:
    """How these numbers read as text."""
    if not numbers.whole or numbers.magnitude >= PLAIN_BELOW or numbers.high - numbers.low >= MOST_TEXTS:
        return None
    return frozenset([str(n) for n in range(int(numbers.low), int(numbers.high) + 1) if numbers.admits(n)])


class TextsLattice(Lattice[Texts]):
    bottom, top = NO_TEXTS, None

    def join(self, a: Texts, b: Texts) -> Texts:
        return join(a, b)

    def widen(self, old: Texts, new: Texts) -> Texts:
        return old if join(old, new) == old else None


TEXTS = TextsLattice()
