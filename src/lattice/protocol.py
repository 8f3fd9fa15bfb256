"""What the solver needs from a set of abstract values.

A lattice is an object apart from its elements, so an element can be any immutable, hashable Python value.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

T = TypeVar("T")


class Lattice(ABC, Generic[T]):
    """Give `bottom`, `top` and `join`. A lattice with infinite ascending chains also gives `widen`."""

    bottom: T
    """No value at all."""
    top: T
    """Any value."""

    @abstractmethod
    def join(self, a: T, b: T) -> T:
        """The least element above both."""

    def leq(self, a: T, b: T) -> bool:
        return self.join(a, b) == b

    def widen(self, old: T, new: T) -> T:
        """An element above both, such that every chain of widenings ends."""
        return self.join(old, new)
