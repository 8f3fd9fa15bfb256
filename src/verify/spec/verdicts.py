"""What verification answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ...analysis.abstract import AbstractValue
from ...formula import Region, Scalar
from .assertions import Assertion

Inputs = Mapping[Region, Scalar | None]
"""The one value that each cell of a region is given. None empties it."""


class Outcome(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"


class Run(NamedTuple):
    """One concrete calculation. Inputs that it does not list are as saved."""

    inputs: Inputs
    cell: Region
    result: Scalar | None


@dataclass(frozen=True, slots=True)
class Verdict:
    assertion: Assertion
    region: Region
    outcome: Outcome
    value: AbstractValue | None = None
    """What the cells can hold, for an assertion about that."""
    provisos: tuple[str, ...] = ()
    """What a proof rests on."""
    runs: tuple[Run, ...] = ()
    """A refutation: the run that breaks the assertion or, for independence, two that differ."""
    reasons: tuple[str, ...] = ()
    """Why there is no proof."""
    candidates: tuple[Inputs, ...] = ()
    """Inputs that may break the assertion, but that no replay confirmed."""


@dataclass(frozen=True, slots=True)
class Verification:
    """True only if every assertion is proved, so a test can `assert` it."""

    verdicts: tuple[Verdict, ...]
    assumed: Mapping[Region, AbstractValue]
    names: Mapping[Region, str]
    """For the cells mentioned, the name that the spec uses or else their label, where there is one."""

    @property
    def proved(self) -> bool:
        return all(verdict.outcome is Outcome.PROVED for verdict in self.verdicts)

    def __bool__(self) -> bool:
        return self.proved

    def __repr__(self) -> str:
        """What pytest prints of a failed `assert`."""
        failed = [verdict for verdict in self.verdicts if verdict.outcome is not Outcome.PROVED]
        return f"<{'; '.join(map(_briefly, failed)) or 'all proved'}>"


def _briefly(verdict: Verdict) -> str:
    runs = [
        f"{cell} is {result!s}" + "".join(f", {region}={value!r}" for region, value in inputs.items())
        for inputs, cell, result in verdict.runs
    ]
    why = " but ".join(runs) or ", ".join(verdict.reasons)
    return f"{verdict.outcome}: {verdict.assertion.cells} {verdict.assertion.claim} ({why})"
