"""The part of a workbook that one run of the linter looks at."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any, TypeVar

from ..analysis.model import Model
from ..analysis.program import Block
from ..analysis.structure import Range
from ..formula import Region
from .wording import shortened

T = TypeVar("T")


class Scope:
    """Some regions, or with None the whole workbook. A rule may look anywhere; only findings here are kept."""

    def __init__(self, model: Model, regions: Iterable[Region] | None = None, reveal: Collection[str] = ()) -> None:
        self.model = model
        self.regions = None if regions is None else list(regions)
        revealed = {name.casefold() for name in reveal}
        self._withheld = {s.name for s in model.workbook.sheets if s.hidden and s.name.casefold() not in revealed}
        self._shared: dict[Callable[[Scope], Any], Any] = {}
        self._names: dict[Region, str] = {}

    @cached_property
    def blocks(self) -> list[Block]:
        """The formula blocks that meet the scope."""
        if self.regions is None:
            return self.model.program.blocks
        return list({block: None for region in self.regions for block in self.model.program.blocks_in(region)})

    @cached_property
    def ranges(self) -> list[Range]:
        """The ranges and single cells that meet the scope."""
        return [found for found in self.model.ranges if self.meets(found.region)]

    def meets(self, region: Region) -> bool:
        return self.regions is None or any(region.overlaps(own) for own in self.regions)

    def shared(self, evidence: Callable[[Scope], T]) -> T:
        """`evidence(self)`, worked out once however many rules ask."""
        if evidence not in self._shared:
            self._shared[evidence] = evidence(self)
        found: T = self._shared[evidence]
        return found

    def forget(self) -> None:
        """Drop the shared evidence. It refers back to the scope, and would keep the workbook until a collection."""
        self._shared.clear()

    def withholds(self, region: Region) -> bool:
        """Whether the region's contents must stay out of messages, because its sheet is hidden."""
        return region.sheet in self._withheld

    def name(self, region: Region) -> str:
        """A place in the user's words, as in `Orders!F31000 (Net)`. On a hidden sheet, the place alone."""
        if region not in self._names:
            label = None if self.withholds(region) else self.model.labels.of(region)
            self._names[region] = f"{region} ({shortened(label)})" if label else str(region)
        return self._names[region]
