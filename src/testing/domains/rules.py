"""What number and flow domains must both satisfy: their rules are monotone, and their recurrences end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hypothesis import strategies as st

from ...domains.functions import Role, function
from ...domains.functions.table import rows
from ...domains.kit import PRIMITIVES, ValueDomain
from ...domains.lifting import Lifted
from ..laws import check_lattice, check_widening, joins
from ..running import for_all, require

MOST_ARGUMENTS = 3
"""Optional arguments past this many are left out."""


class Rule(NamedTuple):
    """A primitive or a worksheet function, with a number of arguments that the domain's own method takes."""

    name: str
    arity: int

    def apply(self, lifted: Lifted, elements: Sequence[Any]) -> Any:
        own = lifted.rule(self.name, self.arity)
        assert own is not None
        return lifted.apply(self.name, *elements) if self.name in PRIMITIVES else own(*elements)

    @property
    def template(self) -> str:
        """A call of the function, for generated workbooks."""
        row = function(self.name)
        assert row is not None
        roles = [row.role(place) for place in range(self.arity)]
        holes = [_HOLES.get(role, "nmo" if role.single else "rpq")[place % 3] for place, role in enumerate(roles)]
        return f"{self.name}({','.join('{' + hole + '}' for hole in holes)})"


_HOLES = {Role.TEXT: "tut", Role.BOOLEAN: "bdb"}


def own_rules(lifted: Lifted) -> list[Rule]:
    rules = [Rule(*primitive) for primitive in PRIMITIVES.items()]
    for name in rows():
        if hasattr(lifted.domain, name.replace(".", "_")) and (row := function(name)):
            counts = range(row.required, max(row.required, MOST_ARGUMENTS) + 1)
            rules += [Rule(name, count) for count in counts if row.accepts(count)]
    return [rule for rule in rules if lifted.rule(*rule)]


def check_rules(domain: ValueDomain[Any], seeds: st.SearchStrategy[Any], examples: int) -> None:
    """On the seeds, on what the rules make of them, and on joins of those."""
    lifted, lattice, show = Lifted(domain), domain.lattice, domain.show
    rules = own_rules(lifted)
    binary = [name for name, count in PRIMITIVES.items() if count == 2]
    elements = seeds | st.builds(lifted.apply, st.sampled_from(binary), seeds, seeds)
    check_lattice(lattice, elements, examples=examples)()

    def monotone(drawn: list[Any]) -> None:
        extra, *given = drawn
        for rule in rules:
            small = [given[place % len(given)] for place in range(rule.arity)]
            for place in range(rule.arity):
                large = [*small[:place], lattice.join(small[place], extra), *small[place + 1 :]]
                below, above = rule.apply(lifted, small), rule.apply(lifted, large)
                require(
                    lattice.leq(below, above),
                    "{0} is not monotone: {0}({1}) is {2}, but {0}({3}) is {4}",
                    *(rule.name, ", ".join(map(show, small)), show(below), ", ".join(map(show, large)), show(above)),
                )

    for_all(st.lists(joins(lattice, elements), min_size=4, max_size=4), monotone, examples)

    def ends(pair: tuple[Any, Any]) -> None:
        for name in binary:
            what = f"{name} repeated with {show(pair[1])}, from {show(pair[0])}"
            check_widening(lattice, _recurrence(lifted, name, *pair), what)

    for_all(st.tuples(seeds, seeds), ends, examples // 10 + 1)


def _recurrence(lifted: Lifted, primitive: str, state: Any, step: Any) -> Iterator[Any]:
    while True:
        yield state
        state, before = lifted.apply(primitive, state, step), state
        if state == before:
            return
