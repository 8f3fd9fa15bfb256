"""What an explanation is made of."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ...analysis.abstract import AbstractValue
from ...domains.region import union
from ...formula import Region, Scalar


class Holding(StrEnum):
    FORMULAS = "formulas"
    CONSTANTS = "constants"
    EMPTY = "empty"


class Sample(NamedTuple):
    """A value as it is saved."""

    value: Scalar
    number_format: str


@dataclass(frozen=True, slots=True)
class Step:
    """Cells of one sheet that hold one formula, or none. On a hidden sheet only place and kind are filled in."""

    regions: tuple[Region, ...]
    holds: Holding
    parent: int | None
    """The place in `Explanation.steps` of the step that it was reached from."""
    certain: bool
    """False where the link with the parent holds for some inputs or cells only, as in a branch or a lookup."""
    branches: int
    """How many steps lead on from it, those that the budget left out too."""
    recurrence: bool = False
    """Whether it stands for all the further steps of a recurrence."""
    repeated: bool = False
    """Whether its cells are followed further from another step."""
    circular: bool = False
    """Whether it is a cell that was reached from itself."""
    unresolved: bool = False
    """Whether it has a reference that may lead to any cell."""
    external: bool = False
    """Whether it reads another workbook."""
    hidden: bool = False
    label: str | None = None
    formula: str | None = None
    """In A1, as it reads in the first cell."""
    words: str | None = None
    """The formula with labels for references, as in `Qty * Price`."""
    saved: tuple[Sample, ...] = ()
    """The value of its one cell, or of its first and last."""
    value: AbstractValue | None = None
    """What it can hold, given where no result is saved."""


@dataclass(frozen=True, slots=True)
class Explanation:
    region: Region
    dependents: bool
    steps: tuple[Step, ...]
    """Breadth first, so that any start of the list is a tree too."""
    roots: int
    """How many steps the region itself makes."""
    complete: bool
    budget: int | None
    """The tokens that its text may take."""
    date1904: bool = False

    @property
    def regions(self) -> tuple[Region, ...]:
        """Every cell that a step names, as disjoint rectangles."""
        return union(region for step in self.steps for region in step.regions)
