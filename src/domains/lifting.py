"""From the few rules of an author's domain to a transfer for every operation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature
from typing import Any, NamedTuple

from msgspec.structs import astuple, replace

from ..lattice import join_all, solve
from . import kinds as k
from .cells import Cells, Part
from .functions import Family, Role, function
from .kit import NumberDomain, ValueDomain
from .value import Value

OPERATORS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power"}

UNROLLED = 12
"""A fold over at most this many cells, as a year's months are, is done step by step. A longer one is a fixpoint."""


class Description(NamedTuple):
    """An element of each added domain. It is what a `Value` holds as its facts."""

    domains: tuple[ValueDomain[Any], ...]
    elements: tuple[Any, ...]

    def join(self, other: Description) -> Description:
        pairs = zip(self.domains, self.elements, other.elements, strict=True)
        return Description(self.domains, tuple([domain.lattice.join(a, b) for domain, a, b in pairs]))

    def widen(self, new: Description) -> Description:
        pairs = zip(self.domains, self.elements, new.elements, strict=True)
        return Description(self.domains, tuple([domain.lattice.widen(a, b) for domain, a, b in pairs]))

    def undescribed(self) -> Description:
        return Description(self.domains, tuple([domain.default(()) for domain in self.domains]))


def element(domain: ValueDomain[Any], value: Value) -> Any:
    """What a domain knows of a value."""
    if isinstance(domain, NumberDomain) and value.number is None:
        return domain.lattice.bottom
    if isinstance(value.facts, Description):
        return value.facts.elements[value.facts.domains.index(domain)]
    return domain.default(()) if value.number else domain.lattice.bottom


class Lifted:
    """One domain, able to answer for any operator or function."""

    def __init__(self, domain: ValueDomain[Any]) -> None:
        self.domain = domain
        self.lattice = domain.lattice
        self.rule = cache(self._rule)

    def _rule(self, name: str, count: int) -> Callable[..., Any] | None:
        """The domain's own rule, if it has one that takes this many elements."""
        own: Callable[..., Any] | None = getattr(self.domain, name.replace(".", "_"), None)
        try:
            return own if callable(own) and signature(own).bind(*range(count)) else None
        except TypeError:
            return None

    def coerced(self, value: Value) -> Any:
        """The element of a value that is used as a number."""
        domain = self.domain
        elements = [element(domain, value)]
        if value.kinds & (k.BLANK | k.FALSE):
            elements.append(domain.of(0.0))
        if value.kinds & k.TRUE:
            elements.append(domain.of(1.0))
        if value.kinds & k.FILLED_TEXT:
            elements.append(domain.default(()))
        return join_all(self.lattice, elements)

    def operator(self, symbol: str, operands: Sequence[Value]) -> Any:
        elements = [self.coerced(operand) for operand in operands]
        if symbol == "%":
            return self.apply("divide", *elements, self.domain.of(100.0))
        if symbol in OPERATORS:
            return self.apply(OPERATORS[symbol] if len(elements) == 2 else "negate", *elements)
        return self.domain.default(elements)

    def call(self, name: str, arguments: Sequence[Value | Cells]) -> Any:
        """Single arguments come as they were before coercion."""
        elements = [element(self.domain, a.value) if isinstance(a, Cells) else self.coerced(a) for a in arguments]
        if own := self.rule(name, len(elements)):
            return own(*elements)
        if name in _FOLDS:
            primitive, choose = _FOLDS[name]
            ranges = [a for a in choose(arguments) if isinstance(a, Cells)]
            parts = [part if choose is list else replace(part, fewest=0) for cells in ranges for part in cells.parts]
            folded = self._fold(primitive, parts)
            if not name.startswith("AVERAGE"):
                return folded
            most = sum(part.most for part in parts if part.value.number)
            return self.apply("divide", folded, self._repeated("add", self.domain.of(1.0), 1, most))
        if name == "ABS":
            return self.apply("maximum", *elements, self.apply("negate", *elements))
        if name == "POWER":
            return self.apply("power", *elements)
        row = function(name)
        if row is not None and row.family is Family.SELECT:
            places = [place for place in range(len(arguments)) if row.role(place) not in (Role.NUMBER, Role.BOOLEAN)]
            return join_all(self.lattice, [self.domain.of(0.0), *(elements[place] for place in places)])
        return self.domain.default(elements)

    def apply(self, primitive: str, *elements: Any) -> Any:
        if isinstance(self.domain, NumberDomain) and self.lattice.bottom in elements:
            return self.lattice.bottom
        if own := self.rule(primitive, len(elements)):
            return own(*elements)
        if primitive == "subtract":
            return self.apply("add", elements[0], self.apply("negate", elements[1]))
        return (
            join_all(self.lattice, elements) if primitive in ("maximum", "minimum") else self.domain.default(elements)
        )

    def _fold(self, primitive: str, parts: list[Part]) -> Any:
        """A primitive over the numbers of some cells. With no number at all, Excel gives 0."""
        lattice = self.lattice
        groups = [
            (element(self.domain, value), fewest if value.kinds & k.PROPER == k.NUMBER else 0, most)
            for value, fewest, most in map(astuple, parts)
            if value.number and most
        ]
        if isinstance(self.domain, NumberDomain) and sum(most for _, _, most in groups) > 2:
            terms, fewests, mosts = zip(*groups, strict=True)  # floating-point results depend on the order
            groups = [(join_all(lattice, terms), sum(fewests), sum(mosts))]
        folded, started, empty = lattice.bottom, False, True
        for term, fewest, most in groups:
            group = self._repeated(primitive, term, max(fewest, 1), most)
            outcomes = [self.apply(primitive, folded, group)] if started else []
            folded = join_all(lattice, [*outcomes, *[group] * empty, *[folded] * (not fewest)])
            started, empty = True, empty and not fewest
        return lattice.join(folded, self.domain.of(0.0)) if empty else folded

    def _repeated(self, primitive: str, term: Any, fewest: int, most: int) -> Any:
        """A primitive over `fewest` to `most` numbers that each have one element."""
        results = [term]
        while len(results) < min(most, UNROLLED):
            results.append(self.apply(primitive, results[-1], term))
        reached = join_all(self.lattice, results[min(fewest, UNROLLED) - 1 :])
        if most <= UNROLLED:
            return reached

        def step(_rule: None, read: Callable[[None], Any]) -> list[tuple[None, Any]]:
            return [(None, reached), (None, self.apply(primitive, self.lattice.join(reached, read(None)), term))]

        return solve(self.lattice, [None], step).get(None, self.lattice.bottom)


_Choose = Callable[[Sequence[Value | Cells]], Sequence[Value | Cells]]
_FOLDS: dict[str, tuple[str, _Choose]] = {
    "SUM": ("add", list),
    "AVERAGE": ("add", list),
    "PRODUCT": ("multiply", list),
    "MAX": ("maximum", list),
    "MIN": ("minimum", list),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), ("add", lambda arguments: arguments[2:] or arguments[:1])),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS"), ("add", lambda arguments: arguments[:1])),
    "MAXIFS": ("maximum", lambda arguments: arguments[:1]),
    "MINIFS": ("minimum", lambda arguments: arguments[:1]),
}
"""For each fold, its primitive and which arguments hold the numbers. All but `list` may skip any of them."""
