"""Lattices built from plain values and from other lattices."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import Enum
from functools import reduce
from typing import Any, Generic, TypeVar

from .protocol import Lattice, T

K = TypeVar("K", bound=Hashable)


class Extreme(Enum):
    """The two ends, for lattices whose own values have none."""

    BOTTOM = "bottom"
    TOP = "top"

    def __repr__(self) -> str:
        return self.name


BOTTOM, TOP = Extreme.BOTTOM, Extreme.TOP


def join_all(lattice: Lattice[T], elements: Iterable[T]) -> T:
    return reduce(lattice.join, elements, lattice.bottom)


class Flat(Lattice[K | Extreme]):
    """Any values, none above another: two that differ join to `TOP`."""

    bottom, top = BOTTOM, TOP

    def join(self, a: K | Extreme, b: K | Extreme) -> K | Extreme:
        return b if a is BOTTOM else a if b is BOTTOM or a == b else TOP


class Powerset(Lattice[frozenset[K]]):
    """The subsets of some atoms, by inclusion."""

    def __init__(self, *atoms: K) -> None:
        self.atoms = atoms
        self.bottom, self.top = frozenset(), frozenset(atoms)

    def join(self, a: frozenset[K], b: frozenset[K]) -> frozenset[K]:
        return a | b


class Product(Lattice[tuple[Any, ...]]):
    """Tuples, compared place by place."""

    def __init__(self, *factors: Lattice[Any]) -> None:
        self.factors = factors
        self.bottom = tuple(factor.bottom for factor in factors)
        self.top = tuple(factor.top for factor in factors)

    def join(self, a: tuple[Any, ...], b: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple([factor.join(x, y) for factor, x, y in zip(self.factors, a, b, strict=True)])

    def widen(self, old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple([factor.widen(x, y) for factor, x, y in zip(self.factors, old, new, strict=True)])


class Map(Lattice[Mapping[K, T] | Extreme], Generic[K, T]):
    """Dictionaries, compared key by key. A key that is absent stands for bottom."""

    def __init__(self, values: Lattice[T]) -> None:
        self.values = values
        self.bottom, self.top = {}, TOP

    def join(self, a: Mapping[K, T] | Extreme, b: Mapping[K, T] | Extreme) -> Mapping[K, T] | Extreme:
        return self._merge(self.values.join, a, b)

    def widen(self, old: Mapping[K, T] | Extreme, new: Mapping[K, T] | Extreme) -> Mapping[K, T] | Extreme:
        return self._merge(self.values.widen, old, new)

    def _merge(
        self, merge: Callable[[T, T], T], a: Mapping[K, T] | Extreme, b: Mapping[K, T] | Extreme
    ) -> Mapping[K, T] | Extreme:
        if isinstance(a, Extreme) or isinstance(b, Extreme):
            return TOP
        bottom = self.values.bottom
        merged = {key: merge(a.get(key, bottom), b.get(key, bottom)) for key in {**a, **b}}
        return {key: value for key, value in merged.items() if value != bottom}
