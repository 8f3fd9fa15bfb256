"""The workbook under one set of assumptions, solved for just some cells."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice

from ...analysis.admitted import Admitted
from ...analysis.dependents import Dependents
from ...analysis.links import Links
from ...analysis.model import Model
from ...analysis.program import Block
from ...domains import kinds as k
from ...domains import value as v
from ...domains.region import union
from ...formula import MAX_COLUMN, MAX_ROW, Region
from ...workbook.sheet import Entry
from .verdicts import Inputs

STEPWISE_CELLS = 20_000
"""Recurrences of up to this many cells are followed step by step. A proof is worth a second or two."""


class World:
    def __init__(self, model: Model, admitted: Admitted, region: Region) -> None:
        self.model, self.admitted, self.region = model, admitted, region
        self.values = model.solve(admitted, scope=model.program.blocks_in(region), stepwise_cells=STEPWISE_CELLS)
        self.value = self.values.of(region)

    def given(self, inputs: Inputs) -> World:
        """The same cells for exactly these inputs, and every other as saved."""
        exact = tuple((region, v.of(value)) for region, value in inputs.items())
        return World(self.model, Admitted("saved", exact), self.region)

    @cached_property
    def _dependents(self) -> Dependents:
        return Dependents(Links(self.model.program, lambda: self.values))

    def reach(self, sources: Collection[Region]) -> list[Region]:
        """The sources and all that depends on them, unresolved references apart."""
        return [*sources, *(part for parts in self._dependents.reach(sources, False).values() for part in parts)]

    def reached(self, sources: Collection[Region]) -> list[Region]:
        """Those of its own cells that the sources reach."""
        return [part for region in self.reach(sources) if (part := region.intersection(self.region))]

    def reads_in(self, region: Region) -> tuple[Region, ...]:
        """The cells of a region that the solved formulas read, or that are its own."""
        links = Links(self.model.program, lambda: self.values)
        images = [self.region, *(link.image for block in self.values.solved for link in links.of(block))]
        return union(part for image in images if (part := image.intersection(region)))

    @cached_property
    def unresolved(self) -> list[Region]:
        """The formulas on which its cells depend, and that may read any cell."""
        found = (part.cells for parts in self.values.computed.values() for part in parts if part.anywhere)
        return [region for region in found if self.reached([region])]

    def obstacles(self, *varied: Region) -> Iterator[str]:
        """What stands in the way of any proof. With iteration off, Excel leaves all that follows a cycle stale."""
        for cycle in () if self.model.workbook.iterative else self.values.cycles:
            if self.reached(cycle.regions):
                kind = "a circular reference" if cycle.certain else "a possible circular reference"
                yield f"it depends on {kind} at {min(cycle.regions)}, which has no result"
        for region in self.unresolved[:1]:
            yield f"it depends on {region}, which may read any cell, itself included"
        for block, blank in islice(self._spills(varied), 1):
            yield f"it depends on blanks in {blank}, into which {block} may spill for other inputs"

    def _spills(self, varied: Collection[Region]) -> Iterator[tuple[Block, Region]]:
        """The analysis gives a dynamic array its saved extent. Other inputs can make it cover cells that are empty."""
        program = self.model.program
        if dynamic := [block for block in program.blocks if block.pattern and block.pattern.entry is Entry.DYNAMIC]:
            free, assumed = self.reach(varied), [region for region, _ in self.admitted.assumptions]
            moved = [*free, *self.reach(assumed)]
            for block in dynamic:
                grows = block.spans and any(map(block.region.overlaps, free))
                if grows or (any(map(block.region.overlaps, moved)) and self.values.of(block.region).kinds & k.SPILL):
                    for read in self.reads_in(block.region._replace(bottom=MAX_ROW, right=MAX_COLUMN)):
                        for part in read.without(block.region):
                            if self.values.of(part).kinds & k.BLANK and self.reached([part]):
                                yield block, part
