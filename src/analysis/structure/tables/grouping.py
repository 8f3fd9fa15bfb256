"""The tables of a workbook: those that it declares, and those that its layout and formulas show."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ....formula import Region
from ....formula.index import RegionIndex
from ....workbook.book import DeclaredTable
from ..atlas import Atlas
from ..evidence.tables import Candidate, is_table
from ..shapes import Table
from ..ties import Lists
from .anatomy import FARTHEST_CAPTION, dissect
from .bands import Band, find_bands, span
from .cutting import cut
from .patch import Page, Patch
from .trimming import Piece


def group(atlas: Atlas, lists: Lists) -> list[Table]:
    """Disjoint tables by sheet and in reading order, still without their ranges and axis."""
    declared: list[list[DeclaredTable]] = [[] for _ in atlas.grids]
    for table in atlas.program.workbook.tables:
        declared[atlas.numbers[table.region.sheet]].append(table)
    declared = [_disjoint(tables) for tables in declared]
    inside = atlas.paint(atlas.boxed([table.region for tables in declared for table in tables])) >= 0
    bands = find_bands(atlas, lists.listed, ~inside)
    own = find_bands(atlas, lists.listed, inside) if any(declared) else [[] for _ in declared]
    sheets = zip(atlas.grids, bands, declared, own, strict=True)
    return [table for grid, free, named, held in sheets for table in _tables(Page(grid, lists), free, named, held)]


def _tables(page: Page, bands: list[Band], declared: Sequence[DeclaredTable], own: list[Band]) -> list[Table]:
    """Those of one sheet. `own` are the bands inside its declared tables, and `bands` the others."""
    regions = [table.region for table in declared]
    candidates = list(_candidates(page, bands, RegionIndex(regions)))
    main = max([*regions, *(table.region for _, table in candidates)], key=lambda region: region.size, default=None)
    tables = [table for patch, table in candidates if main and is_table(Candidate(page, patch, table, main))]
    tables += [_declared(page, table, own, bands) for table in declared]
    return sorted(tables, key=lambda table: table.region)


def _disjoint(declared: Sequence[DeclaredTable]) -> list[DeclaredTable]:
    """Excel lets no tables overlap, but other programs write them. The upper one stands."""
    kept: list[DeclaredTable] = []
    open_: list[Region] = []
    for table in sorted(declared, key=lambda table: table.region):
        open_ = [region for region in open_ if region.bottom >= table.region.top]
        if table.region.height > table.header_rows and not any(table.region.overlaps(region) for region in open_):
            kept.append(table)
            open_.append(table.region)
    return kept


def _candidates(page: Page, bands: list[Band], declared: RegionIndex) -> Iterator[tuple[Patch, Table]]:
    """What the layout shows outside the declared tables. A piece that lies around one is cut again without it."""
    pending = [bands] if bands else []
    while pending:
        for piece in cut(page, pending.pop()):
            patch = piece.patch
            if patch.rows < 2 or patch.cells.bit_count() < 2 or not any(band.listed for band in patch.bands):
                continue
            region = piece.region(page)
            if met := declared.overlapping(region):
                parts = region.without(declared.regions[met[len(met) // 2]])
                pending += filter(None, (_within(patch.bands, part) for part in parts))
            else:
                yield patch, dissect(page, piece, region)


def _declared(page: Page, declared: DeclaredTable, own: Sequence[Band], others: Sequence[Band]) -> Table:
    region = declared.region
    above = _within(others, region._replace(top=region.top - FARTHEST_CAPTION - 1, bottom=region.top - 1))
    titles = list(takewhile(lambda band: band.cells == band.words and band.cells.bit_count() <= 2, above[::-1]))
    piece = Piece(Patch(_within(own, region)), titles[::-1], ())
    table = dissect(page, piece, region, declared.header_rows)
    last = region._replace(top=region.bottom)
    missed = declared.totals_rows and last not in table.totals
    return table._replace(name=declared.name, totals=(*table.totals, last) if missed else table.totals)


def _within(bands: Sequence[Band], region: Region) -> list[Band]:
    _, top, left, bottom, right = region
    near = bands[bisect_left(bands, top, key=lambda b: b.bottom) : bisect_right(bands, bottom, key=lambda b: b.top)]
    columns = span(left, right)
    return [
        band.within(columns).rows(max(top, band.top), min(bottom, band.bottom)) for band in near if band.cells & columns
    ]
