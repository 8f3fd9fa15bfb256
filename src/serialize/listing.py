"""Just the cells that were asked for, a page at a time: values row by row, and each formula once for its block."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ..analysis.addressing import AddressError
from ..analysis.model import Model
from ..formula import ErrorValue, Region, Scalar
from ..workbook.sheet import Cell, Entry
from .display import CELLS_TO_AN_ADDRESS, quoted, show_formula, show_region, show_value

VERSION = 1

PAGE_CELLS = 500
MOST_PAGE_CELLS = 100_000

TEXT_LENGTH = 500
"""Where a text is cut, unless its cell alone was asked for."""

Computer = Callable[[Region], Mapping[Region, Scalar]]
"""Gives values for the uncalculated cells of a region."""


@dataclass(frozen=True)
class Excerpt:
    """The cells of one requested range that fall on the page."""

    region: Region
    cells: Sequence[Cell]
    computed: frozenset[tuple[int, int]] = frozenset()
    """The places whose values were not saved, but worked out."""

    @property
    def hull(self) -> Region:
        columns = [cell.column for cell in self.cells]
        return Region(self.region.sheet, self.cells[0].row, min(columns), self.cells[-1].row, max(columns))


@dataclass(frozen=True)
class Listing:
    """One page. It prints as text."""

    model: Model
    excerpts: Sequence[Excerpt]
    page: int
    pages: int
    total: int
    """The non-empty cells of all the pages."""

    @property
    def count(self) -> int:
        """The cells on this page."""
        return sum(len(excerpt.cells) for excerpt in self.excerpts)

    def __str__(self) -> str:
        lines = [line for excerpt in self.excerpts for line in _lines(self.model, excerpt)]
        if any(excerpt.computed for excerpt in self.excerpts):
            lines.append("~ marks a value that was computed here, as the workbook has none saved")
        if self.pages > 1:
            onward = f"; ask for page {self.page + 1}, or for less" * (self.page < self.pages)
            lines.append(f"page {self.page} of {self.pages}, {self.total} cells in all{onward}")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        def entry(excerpt: Excerpt, cell: Cell) -> dict[str, Any]:
            address = Region.cell("", cell.row, cell.column).a1
            computed = (cell.row, cell.column) in excerpt.computed
            return {"cell": address, "value": json_value(cell.value), "formula": cell.formula, "computed": computed}

        ranges = [{"range": str(e.region), "cells": [entry(e, cell) for cell in e.cells]} for e in self.excerpts]
        return {"version": VERSION, "page": self.page, "pages": self.pages, "cells": self.total, "ranges": ranges}


def json_value(value: Scalar | None) -> Any:
    """An error is an object, so that no text can pass for one. Null is no value: uncalculated, or a blank input."""
    return {"error": value.value} if isinstance(value, ErrorValue) else value


def list_cells(
    model: Model,
    regions: Sequence[Region],
    page: int = 1,
    page_cells: int = PAGE_CELLS,
    computed: Computer | None = None,
) -> Listing:
    if not 1 <= page_cells <= MOST_PAGE_CELLS:
        raise AddressError(f"a page holds from 1 to {MOST_PAGE_CELLS:,} cells, not {page_cells:,}")
    counts = [model.workbook[region.sheet].rows[model.workbook[region.sheet].select(region)].size for region in regions]
    pages = max(1, -(-sum(counts) // page_cells))
    if not 1 <= page <= pages:
        raise AddressError(f"there is no page {page}; the pages run from 1 to {pages}")
    excerpts = []
    start = (page - 1) * page_cells
    for region, count in zip(regions, counts, strict=True):
        cells = model.cells(region, max(start, 0), max(start + page_cells, 0))
        if cells or (not count and page == 1):
            excerpts.append(_completed(Excerpt(region, cells), computed))
        start -= count
    return Listing(model, excerpts, page, pages, sum(counts))


def _completed(excerpt: Excerpt, computed: Computer | None) -> Excerpt:
    if computed is None or all(cell.value is not None for cell in excerpt.cells):
        return excerpt
    values = {(cell.top, cell.left): value for cell, value in computed(excerpt.hull).items()}
    cells = [replace(cell, value=values.get((cell.row, cell.column), cell.value)) for cell in excerpt.cells]
    return Excerpt(excerpt.region, cells, frozenset(values))


def _lines(model: Model, excerpt: Excerpt) -> Iterator[str]:
    region, workbook = excerpt.region, model.workbook
    sheet = workbook[region.sheet]
    shown = (sheet.extent and region.intersection(sheet.extent)) or region
    yield show_region(shown) + " empty" * (not excerpt.cells)
    if not excerpt.cells:
        return
    limit = None if region.size == 1 else TEXT_LENGTH
    for row, cells in groupby(excerpt.cells, lambda cell: cell.row):
        words, start, previous = [], 0, -1
        for cell in cells:
            number_format = workbook.styles[sheet.styles.item(sheet.find(row, cell.column) or 0)].number_format
            value = "~" * ((row, cell.column) in excerpt.computed)
            value += show_value(cell.value, number_format, workbook.date1904, limit=limit)
            if cell.column == previous + 1 and cell.column - start < CELLS_TO_AN_ADDRESS:
                words.append(f",{value}")
            else:
                words.append(f" {Region.cell('', row, cell.column).a1} {value}")
                start = cell.column
            previous = cell.column
        yield "".join(words)[1:]
    for block in model.program.blocks_in(excerpt.hull):
        assert block.pattern is not None
        part = block.region if block.spans else block.region.intersection(excerpt.hull) or block.region
        text = block.pattern.a1(part.top, part.left)
        if block.pattern.tree is None:
            yield f"{part.a1} unparsed {quoted(text)}"
        else:
            text = show_formula(text) if block.pattern.entry is Entry.PLAIN else f"{{{show_formula(text)}}}"
            yield f"{part.a1} {text}" + (" one array" if block.spans else " filled" * (part.size > 1))
