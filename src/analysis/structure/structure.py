"""The structure fixpoint from end to end: lists, then tables, then the ranges that partition each sheet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...domains.kit import StructureDomain
from ...domains.type import Type
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.book import DeclaredTable
from ...workbook.sheet import Sheet
from ..program import Block, Program
from .cell_types import cell_types, format_types
from .evidence.axes import grains, runs_across
from .grid import Grid, Looks
from .lists import Lines, Steps, formula_lists
from .partition import partition
from .shapes import Axis, Range, Table
from .tables.grouping import group
from .tables.patch import Page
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
        return [*(found for table in self.tables for found in table.ranges), *self.loose]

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
    workbook = program.workbook
    formats, looks = format_types(workbook), Looks.of(workbook)
    blocks: defaultdict[str, list[Block]] = defaultdict(list)
    for block in program.blocks:
        blocks[block.region.sheet].append(block)
    declared: defaultdict[str, list[DeclaredTable]] = defaultdict(list)
    for table in workbook.tables:
        declared[table.region.sheet].append(table)
    grids = {
        sheet.name: Grid(
            sheet, program, blocks[sheet.name], cell_types(sheet, formats, inferred(sheet)), looks, domains
        )
        for sheet in workbook.sheets
    }
    state = formula_lists(program, grids, steps)
    found = {}
    for name, grid in grids.items():
        if len(grid.sheet):
            lists = Lists(grid, program, {axis: state.get(Lines(name, axis), ()) for axis in Axis}, steps)
            found[name] = _lay_out(
                grid, lists, group(Page(grid, lists), declared[name]) if Steps.GROUP in steps else []
            )
        else:
            found[name] = SheetStructure(grid, [], [])
    return found


def _lay_out(grid: Grid, lists: Lists, tables: list[Table]) -> SheetStructure:
    measured = grains(grid, lists, tables) if tables else []
    tables = [
        replace(table, axis=Axis.ACROSS if runs_across(grain) else Axis.DOWN, series=grain.series)
        for table, grain in zip(tables, measured, strict=True)
    ]
    *inside, loose = partition(grid, lists, tables)
    return SheetStructure(grid, [replace(t, ranges=tuple(own)) for t, own in zip(tables, inside, strict=True)], loose)
