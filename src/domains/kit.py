"""The base classes that authors extend."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..formula import Region, Scalar
from ..lattice import Flat, Lattice
from ..workbook.book import Style

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class StyledCell:
    """What a structure domain sees of a non-empty cell."""

    region: Region
    value: Scalar | None
    style: Style


class StructureDomain(ABC, Generic[T]):
    """One more thing that the cells of a range must agree on: their elements must join below top."""

    lattice: Lattice[Any] = Flat()

    @abstractmethod
    def of(self, cell: StyledCell) -> T: ...
