"""`check_domain`: all that the engine needs of an added domain, as one test."""

from __future__ import annotations

from ...domains.kit import Domain, FlowDomain, NumberDomain, StructureDomain
from ..running import Check
from .flow import check_flow
from .number import check_numbers
from .structure import check_structure


def check_domain(domain: Domain, *, examples: int = 100) -> Check:
    """A test of the lattice laws, monotonicity, the end of widening, and soundness, as in `test_x = check_domain(X())`.

    It raises `Counterexample`, which gives a wrong answer as formulas and their inputs.
    """
    if not isinstance(domain, NumberDomain | FlowDomain | StructureDomain):
        raise TypeError(f"{domain!r} is not an instance of NumberDomain, FlowDomain or StructureDomain")

    def test() -> None:
        if isinstance(domain, NumberDomain):
            check_numbers(domain, examples)
        elif isinstance(domain, FlowDomain):
            check_flow(domain, examples)
        else:
            check_structure(domain, examples)

    return test
