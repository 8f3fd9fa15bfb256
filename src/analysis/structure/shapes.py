"""What the structure fixpoint finds: ranges and tables. They are tuples because a model has tens of thousands."""

from __future__ import annotations

from enum import StrEnum
from typing import Final, NamedTuple

from ...domains.pattern import Pattern
from ...domains.type import Type
from ...formula import Region


class Axis(StrEnum):
    """The way a list runs."""

    DOWN = "down"
    ACROSS = "across"

    def upright(self, region: Region) -> Region:
        """The region turned so that lists on this axis run down it. Doing it twice turns it back."""
        return region if self is DOWN else region.transposed()


# Reading a member from its class is slow enough to show in inner loops.
DOWN: Final = Axis.DOWN
ACROSS: Final = Axis.ACROSS


class Stray(NamedTuple):
    """Cells inside a range that do not fit it. `type` is None where they are blank."""

    region: Region
    type: Type | None
    formula: Pattern | None = None
    array: Region | None = None
    """The whole block of the array formula that the cells are part of."""
    placeholder: bool = False
    """Whether they are text that stands for a missing value, such as `n/a` or `..`."""

    @property
    def pattern(self) -> str | None:
        return self.formula.r1c1 if self.formula else None


class Range(NamedTuple):
    """Cells of one type and one pattern, apart from the exceptions. A single cell is a range too."""

    region: Region
    type: Type
    formula: Pattern | None = None
    exceptions: tuple[Stray, ...] = ()
    array: Region | None = None
    """The whole block, where `formula` is one array formula written for that block's first cell."""

    @property
    def pattern(self) -> str | None:
        """The R1C1 formula, or None for constants."""
        return self.formula.r1c1 if self.formula else None


class Table(NamedTuple):
    region: Region
    """Headers, row labels and totals are in; titles and notes are out."""
    header: Region | None
    """The rows that name the columns."""
    ranges: tuple[Range, ...] = ()
    """Every range inside the region, those of the header too."""
    axis: Axis = Axis.DOWN
    """The way that the lists of its body run."""
    row_labels: Region | None = None
    """The columns that name the rows, below the header."""
    totals: tuple[Region, ...] = ()
    """Its rows of totals and subtotals."""
    sections: tuple[Region, ...] = ()
    """Its rows that only head the rows below them."""
    titles: tuple[Region, ...] = ()
    """Text cells above it that say what it is, or in what unit."""
    notes: tuple[Region, ...] = ()
    """Text cells below it."""
    name: str | None = None
    """Its name, where the workbook declares it."""
    series: bool = False
    """Whether its columns are periods, such as years, and so measure one thing."""

    @property
    def body(self) -> Region:
        """All below the header."""
        sheet, _, left, bottom, right = self.region
        return Region(sheet, self.header.bottom + 1, left, bottom, right) if self.header else self.region
