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

PRIMITIVES = {"add": 2, "subtract": 2, "negate": 1, "multiply": 2, "divide": 2, "power": 2, "maximum": 2, "minimum": 2}
"""The operations that the rest are rewritten to, and how many elements each takes."""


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
    that name, such as `SQRT` or `STDEV_S`, and gets one element for each argument that the formula gives. Where
    the method does not take that many, it is not used. A rule speaks only of results that are numbers.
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
        """The element of an input that may be any of the numbers from `numbers.low` to `numbers.high`."""
        return self.lattice.top

    def default(self, elements: Sequence[T]) -> T:
        return self.lattice.top


@dataclass(frozen=True)
class Place:
    """What a flow domain sees of some inputs, or of the cells that a formula fills."""

    region: Region
    """The smallest region that holds them. It may hold other cells too."""
    number_formats: frozenset[str]
    """Their number formats. Inputs that are not numbers have none."""
    labeller: Callable[[Region], str | None] = field(repr=False)

    @property
    def label(self) -> str | None:
        """What the headers call them."""
        return self.labeller(self.region)


class FlowDomain(ValueDomain[T]):
    """A property of where a value came from, such as its origin or its unit.

    A fold such as SUM combines its cells in groups, so `add` and `multiply` should not depend on the order.
    """

    number_formats: Sequence[str] = ("General",)
    """The formats that `check_domain` gives to inputs."""

    @abstractmethod
    def source(self, inputs: Place) -> T:
        """The element of some inputs."""

    def of(self, number: float) -> T:
        """The element of a number written in a formula."""
        return self.lattice.bottom

    def default(self, elements: Sequence[T]) -> T:
        return join_all(self.lattice, elements)

    def result(self, computed: T, read: T, cells: Place) -> T:
        """The element of formula cells, given their result's and the join of all they read, conditions included."""
        return self.lattice.join(computed, read)

    def rescaled(self, element: T, number: float) -> float | None:
        """What a number becomes if every unit is changed, or None where the element does not say.

        A domain that gives this is checked by rescaling all inputs. Any other is checked by changing one input: if a
        cell changes too, the input's element must lie below the cell's.
        """
        return None


Domain = StructureDomain[Any] | ValueDomain[Any]
