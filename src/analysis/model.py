"""The read-only model of one workbook, which rules, checks and serialisers receive. Every stage is lazy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..domains import kinds
from ..domains.kit import Domain, FlowDomain, StructureDomain, ValueDomain
from ..domains.type import Type
from ..formula import Region
from ..workbook.book import Workbook
from ..workbook.sheet import UNCALCULATED, Cell, Sheet
from .addressing import find_region
from .admitted import Admitted, Assumption, AssumptionError, Mode, assumed_value
from .dependents import Dependents
from .links import Links
from .program import Block, Program
from .room import room
from .structure import Range, SheetStructure, Steps, Table, find_structure
from .structure.labels import Labels

if TYPE_CHECKING:  # these import networkx, which a plain summary does without
    import networkx as nx

    from .graph import Node
    from .values import Values

_TYPES = {kinds.NUMBER: Type.NUMBER, kinds.TEXT: Type.TEXT, kinds.BOOLEAN: Type.BOOLEAN}


class Model:
    def __init__(
        self,
        workbook: Workbook,
        *,
        inputs: Mode = "saved",
        assume: Mapping[str | Region, Assumption] | None = None,
        domains: Sequence[Domain] = (),
        steps: Steps = Steps.ALL,
    ) -> None:
        self.workbook = workbook
        self.domains = tuple(domains)
        if strangers := [domain for domain in self.domains if not isinstance(domain, ValueDomain | StructureDomain)]:
            raise TypeError(f"a domain is an instance of one of the kit's base classes, not {strangers[0]!r}")
        self._steps = steps
        self.admitted = self.admit(inputs, assume or {})

    @cached_property
    @room(lasting=True)
    def program(self) -> Program:
        return Program(self.workbook)

    @cached_property
    def values(self) -> Values:
        """The value analysis under the model's own inputs and assumptions."""
        return self.saved_values if self.admitted.as_saved else self.solve(self.admitted)

    @cached_property
    def saved_values(self) -> Values:
        """The value analysis of the workbook as it stands, whatever the model assumes."""
        return self.solve(Admitted())

    @cached_property
    def described_values(self) -> Values:
        """`values` again, with the added domains riding along. They may read labels, which `values` must not."""
        added = [domain for domain in self.domains if isinstance(domain, ValueDomain)]
        return self.solve(self.admitted, added) if added else self.values

    @cached_property
    @room(lasting=True)
    def structure(self) -> dict[str, SheetStructure]:
        """By sheet name, in tab order."""
        added = [domain for domain in self.domains if isinstance(domain, StructureDomain)]
        return find_structure(self.program, self._inferred_types, added, self._steps)

    @cached_property
    def tables(self) -> list[Table]:
        return [table for sheet in self.structure.values() for table in sheet.tables]

    @cached_property
    def ranges(self) -> list[Range]:
        return [found for sheet in self.structure.values() for found in sheet.ranges]

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.structure)

    @property
    def links(self) -> Links:
        return Links(self.program, lambda: self.values)

    @cached_property
    @room()
    def dependents(self) -> Dependents:
        return Dependents(self.links)

    @cached_property
    @room()
    def graph(self) -> nx.DiGraph[Node]:
        from .graph import build_graph

        return build_graph(self.program, self.links)

    @room(lasting=True)
    def solve(
        self,
        admitted: Admitted,
        domains: Sequence[ValueDomain[Any]] = (),
        scope: Iterable[Block] | None = None,
        **options: Any,
    ) -> Values:
        """Another value analysis of this workbook. See `Values` for the options."""
        from .values import Added, Values

        labelled = any(isinstance(domain, FlowDomain) for domain in domains)
        added = Added(self.workbook, domains, self.labels.of if labelled else lambda _: None) if domains else None
        return Values(self.program, admitted, added, scope=scope, **options)

    def admit(self, inputs: Mode, assume: Mapping[str | Region, Assumption]) -> Admitted:
        """Check a mode and some assumptions against this workbook."""
        if inputs not in ("saved", "typed"):
            raise AssumptionError(f"inputs is 'saved' or 'typed', not {inputs!r}")
        assumptions = tuple((self.region(ref), assumed_value(assumption)) for ref, assumption in assume.items())
        for place, (region, _) in enumerate(assumptions):
            if blocks := self.program.blocks_in(region):
                raise AssumptionError(f"{region} covers the formula in {blocks[0].region.intersection(region)}")
            if other := next((other for other, _ in assumptions[:place] if other.overlaps(region)), None):
                raise AssumptionError(f"the assumptions on {other} and {region} overlap")
        return Admitted(inputs, assumptions)

    def region(self, ref: str | Region) -> Region:
        return find_region(self.program, ref)

    def formula_at(self, cell: Region) -> str | None:
        """The A1 formula of a region's first cell."""
        blocks = self.program.blocks_in(cell.first)
        return blocks[0].formula(cell.top, cell.left) if blocks else None

    def cells(self, region: Region, start: int = 0, stop: int | None = None) -> list[Cell]:
        """The region's non-empty cells in reading order, or a slice of them."""
        sheet = self.workbook[region.sheet]
        found = sheet.indexes(region)
        found = found[sheet.rows[found].argsort(kind="stable")][start:stop]
        places = np.stack([found, sheet.rows[found], sheet.columns[found], sheet.formulas[found]]).T.tolist()
        patterns, numbers = self.program.patterns.all, self.program.pattern_numbers[sheet.name]

        def formula(index: int, row: int, column: int, source: int) -> str | None:
            if source < 0:
                return None
            extent = sheet.sources[source].extent
            return patterns[int(numbers[index])].a1(*(extent[1:3] if extent and extent.size > 1 else (row, column)))

        return [Cell(place[1], place[2], sheet.value(place[0]), formula(*place)) for place in places]

    def _inferred_types(self, sheet: Sheet) -> Iterator[tuple[Region, Type]]:
        """What the value analysis says of formulas that have no saved result. A possible error is not a type."""
        if sheet.extent and (sheet.kinds == UNCALCULATED).any():
            for block in self.program.blocks_in(sheet.extent):
                for region, value in self.saved_values.segments(block):
                    found = [cell_type for bits, cell_type in _TYPES.items() if value.kinds & bits]
                    if len(found) <= 1:
                        yield region, found[0] if found else Type.ERROR
