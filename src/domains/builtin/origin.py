"""Which inputs can influence a cell. Change any others, and the cell keeps its value."""

from __future__ import annotations

from ...lattice import Extreme
from ..kit import FlowDomain, Place
from ..region import REGIONS, Regions


class Origin(FlowDomain[Regions | Extreme]):
    """An element is a tuple of disjoint regions, or `TOP` where a computed reference may read anything."""

    lattice = REGIONS

    def source(self, inputs: Place) -> Regions:
        return (inputs.region,)

    def show(self, element: Regions | Extreme) -> str:
        return "anywhere" if isinstance(element, Extreme) else ", ".join(map(str, element)) or "no input"
