"""Units, seeded from number formats and headers, so that euros added to dollars, or a date to a date, shows.

An element is the set of things that a value can be measured in. Whatever could be a conversion, such as a product
with an unlabelled number, gives `UNKNOWN`, which clashes with nothing: the domain is quiet unless the workbook
itself states both units.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...formula import Region
from ...lattice import TOP, Extreme, Lattice
from ..kit import FlowDomain, Place
from .unit_names import DATE, PLAIN, same_unit, stated_unit

MOST_UNITS = 24
"""A value that can be in more units and clashes than this is in any."""

MOST_DATES = 3
"""How many dates a sum may hold before count is lost. A midpoint needs two, and a shifted span three."""


class Quantity(NamedTuple):
    name: str
    """A currency, a measure such as `kg`, `date` or `plain number`."""
    presumed: bool = False
    """Whether a number of unknown unit was added to it, and taken to be in the same."""
    times: int = 1
    """For dates, how many were added less how many were subtracted."""

    def __str__(self) -> str:
        return self.name + "?" * self.presumed


class Clash(NamedTuple):
    """Two units that were added, subtracted or ranked."""

    left: str
    right: str
    region: Region | None = None
    """The formula cells in which that happened."""

    def __str__(self) -> str:
        return f"{self.left} mixed with {self.right}" + (f" at {self.region}" if self.region else "")


Atom = Quantity | Clash
Units = frozenset[Atom] | Extreme

UNKNOWN, LITERAL, ZERO = Quantity("unknown"), Quantity("written number"), Quantity("zero")
_PLAIN, _DATE = Quantity(PLAIN), Quantity(DATE)
_UNITLESS = (UNKNOWN.name, LITERAL.name, ZERO.name, PLAIN)


def may_clash(units: Units) -> list[Clash]:
    """The clashes in some of the cells, or for some inputs."""
    return [] if isinstance(units, Extreme) else sorted((a for a in units if isinstance(a, Clash)), key=str)


def conflicts(units: Units) -> list[Clash]:
    """The clashes of a value that cannot be anything but a clash, or zero."""
    clashes = may_clash(units)
    return clashes if not isinstance(units, Extreme) and len(units - {ZERO}) == len(clashes) else []


def _units(atoms: Iterable[Atom]) -> Units:
    found = frozenset(atoms)
    return found if len(found) <= MOST_UNITS else TOP


class _UnitSets(Lattice[Units]):
    bottom, top = frozenset(), TOP

    def join(self, a: Units, b: Units) -> Units:
        return TOP if isinstance(a, Extreme) or isinstance(b, Extreme) else _units(a | b)


def _pairwise(combine: Callable[[Quantity, Quantity], Atom], a: Units, b: Units) -> Units:
    if isinstance(a, Extreme) or isinstance(b, Extreme):
        return TOP
    return _units(x if isinstance(x, Clash) else y if isinstance(y, Clash) else combine(x, y) for x in a for y in b)


def _alike(a: Quantity, b: Quantity) -> Atom:
    """Of two things that ought to be in one unit."""
    if ZERO in (a, b):
        return b if a == ZERO else a
    if a.name in _UNITLESS and b.name in _UNITLESS:
        return UNKNOWN if UNKNOWN in (a, b) else a if a == b else _PLAIN
    if a.name in _UNITLESS or b.name in _UNITLESS:
        return (b if a.name in _UNITLESS else a)._replace(presumed=True)
    if not same_unit(a.name, b.name):
        return Clash(min(a.name, b.name), max(a.name, b.name))
    return Quantity(max(a.name, b.name, key=len), a.presumed or b.presumed or a.name != b.name)


def _sum(a: Quantity, b: Quantity) -> Atom:
    if a.name == b.name == DATE:
        times, presumed = a.times + b.times, a.presumed or b.presumed
        if not times or abs(times) > MOST_DATES:
            return Clash(DATE, DATE) if times > 0 else UNKNOWN if times or presumed else _PLAIN
        return Quantity(DATE, presumed, times)
    date, span = (a, b) if a.name == DATE else (b, a)
    if date.name == DATE and span in (_PLAIN, LITERAL):
        return date
    return UNKNOWN if date.name == DATE and span == UNKNOWN and date.times != 1 else _alike(a, b)


def _negated(a: Quantity) -> Quantity:
    return a._replace(times=-a.times) if a.name == DATE else a


def _difference(a: Quantity, b: Quantity) -> Atom:
    """What is taken from a date may be days or another date."""
    return UNKNOWN if a.name == DATE and b == UNKNOWN else _sum(a, _negated(b))


def _product(a: Quantity, b: Quantity) -> Atom:
    if ZERO in (a, b):
        return ZERO
    if DATE in (a.name, b.name):
        return UNKNOWN
    if {a, b} <= {_PLAIN, LITERAL}:
        return LITERAL if LITERAL in (a, b) else _PLAIN  # a written number may be a rate of exchange
    return b if a == _PLAIN else a if b == _PLAIN else UNKNOWN


def _quotient(a: Quantity, b: Quantity) -> Atom:
    if a == b and a.name not in (*_UNITLESS, DATE) and not a.presumed:
        return _PLAIN
    return _product(a, b) if (a.name in _UNITLESS and b.name in _UNITLESS) or b in (_PLAIN, ZERO) else UNKNOWN


def _ranked(a: Quantity, b: Quantity) -> Atom:
    if DATE in (a.name, b.name):
        return a if a == b else _DATE._replace(presumed=True) if _DATE in (a, b) else UNKNOWN
    return _alike(a, b)


class Unit(FlowDomain[Units]):
    """An element is a set of `Quantity` and `Clash`, or `TOP`. `conflicts(element)` says what certainly clashed."""

    lattice = _UnitSets()
    number_formats = ("General", "[$€-407]0.00", "[$USD] 0.00", '0.0 "kg"', "0%", "yyyy-mm-dd", "h:mm")

    def source(self, inputs: Place) -> Units:
        return _units(Quantity(name) if name else UNKNOWN for name in _stated(inputs))

    def of(self, number: float) -> Units:
        return frozenset([LITERAL if number else ZERO])

    def default(self, elements: Sequence[Units]) -> Units:
        if TOP in elements:
            return TOP
        return _units([UNKNOWN, *(clash for units in elements for clash in may_clash(units))])

    def result(self, computed: Units, read: Units, cells: Place) -> Units:
        """A condition lends no unit. What the cells say of themselves outranks what was worked out."""
        if isinstance(computed, Extreme):
            return TOP
        stated = _stated(cells)

        def kept(atom: Atom, name: str | None) -> Atom:
            if isinstance(atom, Clash):
                return atom._replace(region=atom.region or cells.region)
            if atom.name == DATE and atom.times > 1:
                return Clash(DATE, DATE, cells.region)
            if name is None or atom == ZERO or (name in (DATE, PLAIN) and atom != UNKNOWN):
                return atom
            return atom if atom.name == name else Quantity(name, presumed=True)

        return _units(kept(atom, name) for atom in computed for name in stated)

    def add(self, a: Units, b: Units) -> Units:
        return _pairwise(_sum, a, b)

    def subtract(self, a: Units, b: Units) -> Units:
        return _pairwise(_difference, a, b)

    def negate(self, a: Units) -> Units:
        return self.subtract(self.of(0.0), a)

    def multiply(self, a: Units, b: Units) -> Units:
        return _pairwise(_product, a, b)

    def divide(self, a: Units, b: Units) -> Units:
        return _pairwise(_quotient, a, b)

    def maximum(self, a: Units, b: Units) -> Units:
        return _pairwise(_ranked, a, b)

    minimum = maximum

    def ROUND(self, a: Units, *_digits: Units) -> Units:
        return a

    ROUNDUP = ROUNDDOWN = INT = TRUNC = ROUND

    def DATE(self, *_arguments: Units) -> Units:
        return frozenset([_DATE])

    TODAY = NOW = EDATE = EOMONTH = WORKDAY = DATEVALUE = DATE

    def COUNT(self, *_arguments: Units) -> Units:
        return frozenset([_PLAIN])

    COUNTA = COUNTIF = COUNTIFS = TIME = DAYS = NETWORKDAYS = COUNT

    def rescaled(self, element: Units, number: float) -> float | None:
        """Each unit gets a power of two, which floats apply exactly. The calendar starts 1024 days earlier."""
        atoms = [] if isinstance(element, Extreme) else list(element - {ZERO} or element)
        if len(atoms) != 1 or isinstance(atom := atoms[0], Clash) or atom.presumed or atom == UNKNOWN:
            return None
        if atom.name == DATE:
            return None if element != frozenset([atom]) else number + 1024 * atom.times
        return number if atom.name in _UNITLESS else number * 2.0 ** (1 + zlib.crc32(atom.name.encode()) % 7)

    def show(self, element: Units) -> str:
        return "any" if isinstance(element, Extreme) else " or ".join(sorted(map(str, element))) or "none"


def _stated(cells: Place) -> set[str | None]:
    label = cells.label if cells.number_formats else None
    return {stated_unit(number_format, label) for number_format in cells.number_formats} or {None}
