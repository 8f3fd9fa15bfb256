"""Where the domains that a user adds meet the interpreter. They ride along in each value, and change no proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ...domains import kinds as k
from ...domains import value as v
from ...domains.cells import Cells
from ...domains.interval import ZERO
from ...domains.kit import FlowDomain, NumberDomain, Place, ValueDomain
from ...domains.lifting import Description, Lifted, element
from ...domains.value import Value
from ...formula import Region
from ...lattice import join_all
from ...workbook.book import Workbook
from ...workbook.sheet import Selection, Sheet

SINGLY = 16
"""A range of at most this many inputs shows each to the domains alone, so that each has its own label."""


class Added:
    def __init__(
        self, workbook: Workbook, domains: Sequence[ValueDomain[Any]], labeller: Callable[[Region], str | None]
    ) -> None:
        self.workbook = workbook
        self.domains = tuple(domains)
        self.labeller = labeller
        self._format_numbers = np.unique([style.number_format for style in workbook.styles], return_inverse=True)[1]
        self._lifted = [Lifted(domain) for domain in domains]

    def _with(self, value: Value, elements: Iterable[Any]) -> Value:
        return replace(value, facts=Description(self.domains, tuple(elements)))

    def literal(self, value: Value) -> Value:
        number = value.number
        return value if number is None else self._with(value, (domain.of(number.low) for domain in self.domains))

    def formats(self, sheet: Sheet, cells: Selection) -> frozenset[str]:
        return frozenset([self.workbook.styles[style].number_format for style in set(sheet.styles[cells].tolist())])

    def groups(self, sheet: Sheet, cells: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        """Some inputs, in the groups that the domains see: a few one by one, and more by their number format."""
        if len(cells) <= SINGLY:
            return list(cells.reshape(-1, 1))
        formats = self._format_numbers[sheet.styles[cells]]
        return [cells[formats == number] for number in np.unique(formats)]

    def input(self, value: Value, numbers: Iterable[float] | None, region: Region, formats: frozenset[str]) -> Value:
        """Inputs that hold exactly these numbers, or any in the value where None."""
        distinct = None if numbers is None else [0.0] if value.number == ZERO else sorted(set(numbers))

        def described(domain: ValueDomain[Any]) -> Any:
            if isinstance(domain, FlowDomain):
                return domain.source(Place(region, formats, self.labeller))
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

    def finished(self, result: Value, cells: Region, read: Sequence[Value], anywhere: bool) -> Value:
        """The result in some cells, given all that their formula read."""
        sheet = self.workbook[cells.sheet]

        def final(domain: ValueDomain[Any]) -> Any:
            own = element(domain, result)
            if not isinstance(domain, FlowDomain):
                return own
            seen = join_all(domain.lattice, (element(domain, value) for value in read))
            place = Place(cells, self.formats(sheet, sheet.select(cells)), self.labeller)
            return domain.result(own, domain.lattice.top if anywhere else seen, place)

        return self._with(result, map(final, self.domains))
