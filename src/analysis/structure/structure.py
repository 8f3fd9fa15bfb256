"""The structure fixpoint from end to end: lists, then tables, then the ranges that partition each sheet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...domains.kit import StructureDomain
from ...domains.region import Regions, union
from ...domains.type import Type
from ...formula import Region
from ...workbook.sheet import Sheet
from ..program import Program
from .cell_types import cell_types, format_types
from .grid import Grid
from .grouping import group
from .homogeneity import ranges_along
from .lists import Line, Steps, expand, formula_lists
from .shapes import Axis, Range, Table


@dataclass(frozen=True)
class SheetStructure:
    grid: Grid
    tables: list[Table]
    """Disjoint, in reading order."""
    loose: list[Range]
    """The ranges and single cells that are in no table."""

    @property
    def ranges(self) -> list[Range]:
        """Each non-empty cell is in exactly one."""
        return [*(found for table in self.tables for found in table.ranges), *self.loose]


def find_structure(
    program: Program,
    inferred: Callable[[Sheet], Iterable[tuple[Region, Type]]],
    domains: Sequence[StructureDomain[Any]] = (),
    steps: Steps = Steps.ALL,
) -> dict[str, SheetStructure]:
    """`inferred` gives the types of a sheet's formulas that have no saved result."""
    formats = format_types(program.workbook)
    grids = {
        sheet.name: Grid(sheet, program, cell_types(sheet, formats, inferred(sheet)), domains)
        for sheet in program.workbook.sheets
    }
    lists: defaultdict[str, dict[Line, Regions]] = defaultdict(dict)
    for line, regions in formula_lists(program, grids, steps).items():
        lists[line.sheet][line] = regions
    return {name: _lay_out(grid, lists[name], steps) for name, grid in grids.items()}


def _lay_out(grid: Grid, lists: dict[Line, Regions], steps: Steps) -> SheetStructure:
    extent = grid.sheet.extent
    if extent is None:
        return SheetStructure(grid, [], [])
    if Steps.EXPAND in steps:
        for line, regions in expand(grid, Axis.DOWN, extent):
            lists[line] = union(lists.get(line, ()) + regions)
    tables = [_with_ranges(grid, table) for table in group(grid, lists)] if Steps.GROUP in steps else []
    outside = [extent]
    for table in tables:
        outside = [part for region in outside for part in region.without(table.region)]
    loose = [found for region in outside for found in ranges_along(grid, Axis.DOWN, region, gap=0)]
    return SheetStructure(grid, tables, sorted(loose, key=lambda found: found.region))


def _with_ranges(grid: Grid, table: Table) -> Table:
    header = ranges_along(grid, Axis.ACROSS, table.header) if table.header else []
    return replace(table, ranges=(*header, *ranges_along(grid, table.axis, table.body)))
