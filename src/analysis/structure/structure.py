"""The structure fixpoint from end to end: lists, then tables, then the ranges that partition each sheet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ...domains.kit import StructureDomain
from ...domains.type import Type
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.sheet import Sheet
from ..program import Program
from .atlas import Atlas
from .ends import with_ends_taken_in
from .evidence.axes import grains, runs_across
from .grid import Grid
from .lists import Steps
from .partition import partition
from .shapes import ACROSS, DOWN, Range, Table
from .tables.grouping import group
from .ties import Lists


@dataclass(frozen=True)
class SheetStructure:
    grid: Grid
    tables: list[Table]
    """Disjoint, in reading order."""
    loose: list[Range]
    """The ranges and single cells that are in no table."""

    @cached_property
    def ranges(self) -> list[Range]:
        """Disjoint. Each non-empty cell is in exactly one."""
        return [*chain.from_iterable(table.ranges for table in self.tables), *self.loose]

    def table_at(self, region: Region) -> Table | None:
        """The table that holds the region's first cell."""
        found = self._table_index.overlapping(region.first)
        return self.tables[found[0]] if found else None

    def tables_in(self, region: Region) -> list[Table]:
        """The tables that meet a region."""
        return [self.tables[at] for at in self._table_index.overlapping(region)]

    def ranges_in(self, region: Region) -> list[Range]:
        """The ranges that meet a region."""
        return [self.ranges[at] for at in self._range_index.overlapping(region)]

    @cached_property
    def _table_index(self) -> RegionIndex:
        return RegionIndex([table.region for table in self.tables])

    @cached_property
    def _range_index(self) -> RegionIndex:
        return RegionIndex([found.region for found in self.ranges])


def find_structure(
    program: Program,
    inferred: Callable[[Sheet], Iterable[tuple[Region, Type]]],
    domains: Sequence[StructureDomain[Any]] = (),
    steps: Steps = Steps.ALL,
) -> dict[str, SheetStructure]:
    """`inferred` gives the types of a sheet's formulas that have no saved result."""
    sheets = program.workbook.sheets
    if not any(sheets):
        none = np.zeros(0, dtype=np.uint8)
        return {sheet.name: SheetStructure(Grid(sheet, program, none, none), [], []) for sheet in sheets}
    atlas = Atlas(program, inferred, domains)
    lists = Lists(atlas, steps)
    tables = group(atlas, lists) if Steps.GROUP in steps else []
    tables = [
        table._replace(axis=ACROSS if runs_across(grain) else DOWN, series=grain.series)
        for table, grain in zip(tables, grains(atlas, lists, tables), strict=True)
    ]
    inside, loose = partition(atlas, lists, tables)
    found = {grid.sheet.name: SheetStructure(grid, [], []) for grid in atlas.grids}
    for table, own in zip(tables, inside, strict=True):
        found[table.region.sheet].tables.append(table._replace(ranges=tuple(with_ends_taken_in(program, table, own))))
    for one in loose:
        found[one.region.sheet].loose.append(one)
    return found
