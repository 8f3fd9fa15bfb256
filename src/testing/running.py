"""How every check runs under Hypothesis: seeded, with no database, and as long as the environment asks."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

Check = Callable[[], None]
"""A test: pytest collects it under any name that starts with `test_`, and anyone else calls it."""


class Counterexample(AssertionError):
    """What broke, on the smallest case that Hypothesis could find."""


def require(holds: object, message: str, *details: object) -> None:
    if not holds:
        raise Counterexample(message.format(*details))


def for_all(cases: SearchStrategy[T], check: Callable[[T], None], examples: int) -> None:
    """`SHEETLATTICE_EXAMPLES` replaces the number of examples, and `SHEETLATTICE_SEED` picks other ones."""

    @hypothesis.seed(int(os.environ.get("SHEETLATTICE_SEED", 0)))
    @hypothesis.settings(
        max_examples=int(os.environ.get("SHEETLATTICE_EXAMPLES", examples)),
        phases=[phase for phase in hypothesis.settings().phases if phase in (Phase.generate, Phase.shrink)],
        suppress_health_check=list(HealthCheck),
        database=None,
        deadline=None,
        report_multiple_bugs=False,
    )
    @hypothesis.given(cases)
    def run(case: T) -> None:
        check(case)

    run()
