"""The read-only model of one workbook, which rules, checks and serialisers receive. Every stage is lazy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..domains.kit import StructureDomain
from ..formula import Region
from ..workbook.book import Workbook
from ..workbook.sheet import Cell
from .addressing import find_region
from .program import Program
from .structure import Range, SheetStructure, Steps, Table, find_structure
from .structure.labels import Labels


class Model:
    def __init__(self, workbook: Workbook, domains: Sequence[StructureDomain[Any]] = (), steps: Steps = Steps.ALL):
        self.workbook = workbook
        self._domains = domains
        self._steps = steps

    @cached_property
    def program(self) -> Program:
        return Program(self.workbook)

    @cached_property
    def structure(self) -> dict[str, SheetStructure]:
        """By sheet name, in tab order."""
        return find_structure(self.program, lambda sheet: (), self._domains, self._steps)

    @cached_property
    def tables(self) -> list[Table]:
        return [table for sheet in self.structure.values() for table in sheet.tables]

    @cached_property
    def ranges(self) -> list[Range]:
        return [found for sheet in self.structure.values() for found in sheet.ranges]

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.structure)

    def region(self, ref: str | Region) -> Region:
        return find_region(self.program, ref)

    def formula_at(self, cell: Region) -> str | None:
        """The A1 formula of a region's first cell."""
        blocks = self.program.blocks_in(cell.first)
        return blocks[0].formula(cell.top, cell.left) if blocks else None

    def cells(self, region: Region, start: int = 0, stop: int | None = None) -> list[Cell]:
        """The region's non-empty cells in reading order, or a slice of them."""
        sheet = self.workbook[region.sheet]
        selection = sheet.select(region)
        found = np.arange(selection.start, selection.stop) if isinstance(selection, slice) else selection
        found = found[sheet.rows[found].argsort(kind="stable")][start:stop]
        places = np.stack([found, sheet.rows[found], sheet.columns[found], sheet.formulas[found]]).T.tolist()
        patterns, numbers = self.program.patterns.all, self.program.pattern_numbers[sheet.name]

        def formula(index: int, row: int, column: int, source: int) -> str | None:
            if source < 0:
                return None
            extent = sheet.sources[source].extent
            return patterns[numbers[index]].a1(*(extent[1:3] if extent and extent.size > 1 else (row, column)))

        return [Cell(place[1], place[2], sheet.value(place[0]), formula(*place)) for place in places]
