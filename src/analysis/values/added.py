"""Where the domains that a user adds meet the interpreter. They ride along in each value, and change no proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...domains import kinds as k
from ...domains import value as v
from ...domains.cells import Cells
from ...domains.kit import FlowDomain, Inputs, NumberDomain, ValueDomain
from ...domains.lifting import Description, Lifted, element
from ...domains.value import Value
from ...formula import Region
from ...lattice import join_all


class Added:
    def __init__(self, domains: Sequence[ValueDomain[Any]], labeller: Callable[[Region], str | None]) -> None:
        self.domains = tuple(domains)
        self.labeller = labeller
        self._lifted = [Lifted(domain) for domain in domains]

    def _with(self, value: Value, elements: Iterable[Any]) -> Value:
        return value._replace(facts=Description(self.domains, tuple(elements)))

    def literal(self, value: Value) -> Value:
        number = value.number
        return value if number is None else self._with(value, (domain.of(number.low) for domain in self.domains))

    def input(self, value: Value, numbers: Iterable[float] | None, region: Region, formats: frozenset[str]) -> Value:
        """Inputs that hold exactly these numbers, or any in the value where None."""
        distinct = None if numbers is None else sorted(set(numbers))

        def described(domain: ValueDomain[Any]) -> Any:
            if isinstance(domain, FlowDomain):
                return domain.source(Inputs(region, formats, self.labeller))
            assert isinstance(domain, NumberDomain)
            if value.number is None:
                return domain.lattice.bottom
            return (
                domain.within(value.number) if distinct is None else join_all(domain.lattice, map(domain.of, distinct))
            )

        return self._with(value, map(described, self.domains))

    def operator(self, symbol: str, operands: Sequence[Value], result: Value) -> Value:
        if not result.kinds & k.PROPER:
            return result
        return self._with(result, (lifted.operator(symbol, operands) for lifted in self._lifted))

    def call(self, name: str, arguments: Sequence[Value | Cells], result: Value) -> Value:
        if not result.kinds & k.PROPER:
            return result
        return self._with(result, (lifted.call(name, arguments) for lifted in self._lifted))

    def converted(self, before: Value, after: Value) -> Value:
        """A value that was turned into a number."""
        return self._with(after, (lifted.coerced(before) for lifted in self._lifted))

    def filled(self, value: Value) -> Value:
        """A value whose blank becomes 0."""
        return v.join(value.only(~k.BLANK), self.literal(v.ZERO)) if value.kinds & k.BLANK else value

    def finished(self, result: Value, read: Sequence[Value], anywhere: bool) -> Value:
        """A cell's result, given all that its formula read."""

        def final(domain: ValueDomain[Any]) -> Any:
            own = element(domain, result)
            if not isinstance(domain, FlowDomain):
                return own
            seen = join_all(domain.lattice, (element(domain, value) for value in read))
            return domain.influenced(own, domain.lattice.top if anywhere else seen)

        return self._with(result, map(final, self.domains))
