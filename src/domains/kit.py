"""The three base classes that authors extend.

The engine owns Excel: kinds, coercion, errors, arrays, references and branches. An author gives a lattice and
as many rules as they care to. An operation's transfer is the domain's own rule, else a rewrite to primitives,
else the default of the function's family, else top, so every rule left out costs precision and nothing else.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ..formula import Region, Scalar
from ..lattice import Flat, Lattice, join_all
from ..workbook.book import Style
from .interval import Interval

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class StyledCell:
    """What a structure domain sees of a non-empty cell."""

    region: Region
    value: Scalar | None
    style: Style


class StructureDomain(ABC, Generic[T]):
    """One more thing that the cells of a range must agree on: their elements must join below top."""

    lattice: Lattice[Any] = Flat()

    @abstractmethod
    def of(self, cell: StyledCell) -> T: ...


class ValueDomain(ABC, Generic[T]):
    """What number and flow domains share.

    A rule is a method that takes and returns elements. The primitives are `add`, `negate`, `multiply`, `divide`,
    `power`, `maximum` and `minimum`; `subtract` may be given too. A rule for a worksheet function is a method of
    that name, such as `SQRT` or `STDEV_S`, and gets one element for each argument that the formula gives.
    """

    lattice: Lattice[T]

    @abstractmethod
    def of(self, number: float) -> T:
        """The element of one number."""

    @abstractmethod
    def default(self, elements: Sequence[T]) -> T:
        """The result of an operation of which nothing is known."""

    def show(self, element: T) -> str:
        """How the command line prints an element."""
        return "{" + ", ".join(sorted(map(str, element))) + "}" if isinstance(element, frozenset) else str(element)


class NumberDomain(ValueDomain[T]):
    """A property of numbers, such as sign or parity. An element describes the numbers that a cell can hold."""

    def within(self, numbers: Interval) -> T:
        """The element of an input that may be any of these numbers."""
        return self.lattice.top

    def default(self, elements: Sequence[T]) -> T:
        return self.lattice.top


@dataclass(frozen=True)
class Inputs:
    """What a flow domain sees of the inputs that a formula reads in one region."""

    region: Region
    """The region, cut down to the inputs in it. It may hold formulas too."""
    number_formats: frozenset[str]
    """The formats of the numbers among them."""
    labeller: Callable[[Region], str | None] = field(repr=False)

    @property
    def label(self) -> str | None:
        """What the headers call them."""
        return self.labeller(self.region)


class FlowDomain(ValueDomain[T]):
    """A property of where a value came from, such as its origin or its unit."""

    @abstractmethod
    def source(self, inputs: Inputs) -> T:
        """The element of some inputs."""

    def of(self, number: float) -> T:
        """The element of a number written in a formula."""
        return self.lattice.bottom

    def default(self, elements: Sequence[T]) -> T:
        return join_all(self.lattice, elements)

    def influenced(self, result: T, read: T) -> T:
        """A cell's element, given its result's and the join of all that it read, conditions and indexes too."""
        return self.lattice.join(result, read)


Domain = StructureDomain[Any] | ValueDomain[Any]
