"""Every cell of a workbook in one set of arrays, in the product of the structure domains.

A NumPy call costs as much on a small sheet as ten lines of Python, so each bulk step runs once for all sheets.
A line is a column or row with the number of its sheet above it, and a key is a line with a position below it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, Final, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ...domains.kit import StructureDomain, StyledCell
from ...domains.pattern import PATTERNS, Pattern
from ...domains.type import TYPES, Type
from ...formula import Region
from ...lattice import Product
from ...workbook.sheet import CONSTANT, ROW_BITS, Sheet
from ..program import Program
from .cell_types import TYPE_CODES, cell_types
from .grid import Grid
from .roles import PLACEHOLDER, SPACE, WORD, cell_roles
from .shapes import ACROSS, DOWN, Axis

LOOSE_GAP: Final = 1
"""The blanks that a list may cross when no filled formula vouches for it."""

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Position = TypeVar("Position", int, Numbers)
Item = TypeVar("Item", bound=np.generic)

Element = tuple[Any, ...]
"""Type, pattern, and an element of each added domain."""


class Trait(Struct):
    """All that the domains see of a cell."""

    type: Type
    pattern: Pattern | None
    array: Region | None
    """The whole block, where the cell is part of an array formula."""
    element: Element
    """What must join below top within a range. A formula's type is left out: its pattern holds it together."""
    placeholder: bool
    """Whether it is constant text that stands for a missing value, such as `n/a`."""


class Walk(NamedTuple):
    """The cells in order along the lines of one axis."""

    order: slice | NDArray[np.intp]
    keys: Numbers
    touching: Flags
    """For each cell and the next, whether they are neighbours."""
    near: Flags
    """The same, across a loose gap."""

    @classmethod
    def of(cls, order: slice | NDArray[np.intp], keys: Numbers) -> Walk:
        steps = keys[1:] - keys[:-1]
        return cls(order, keys, steps == 1, steps <= LOOSE_GAP + 1)

    def ends(self, links: Flags) -> Flags:
        """For each cell in the atlas's own order, whether it is linked to the one before or after it."""
        return self.restored(either_end(links))

    def restored(self, flags: Flags) -> Flags:
        """A flag for each cell of the walk, in the atlas's own order."""
        found = np.empty_like(flags)
        found[self.order] = flags
        return found


class Atlas:
    """Sheet after sheet, each by column and then by row. The workbook must have a cell."""

    def __init__(
        self,
        program: Program,
        inferred: Callable[[Sheet], Iterable[tuple[Region, Type]]],
        domains: Sequence[StructureDomain[Any]],
    ) -> None:
        self.program, sheets = program, program.workbook.sheets
        self.numbers = {sheet.name: at for at, sheet in enumerate(sheets)}
        self.walks = _walks(sheets)
        self.styles = np.concatenate([sheet.styles for sheet in sheets])
        self.styles = self.styles.astype(np.min_scalar_type(len(program.workbook.styles)))
        self.patterns = np.concatenate([program.pattern_numbers[sheet.name] for sheet in sheets])
        self.types = cell_types(program.workbook, self.styles, inferred)
        """For each cell, an index into `TYPE_CODES`."""
        self.roles = cell_roles(sheets, self.types, self.patterns != CONSTANT)
        self.words: dict[Axis, Flags] = {axis: self.roles[walk.order] == WORD for axis, walk in self.walks.items()}
        """For each cell of each walk, whether it is a word."""
        self.boxes = self.boxed([block.region for block in program.blocks])
        """Those of the formula blocks."""
        self.owners = self.paint(self.boxes)
        """For each cell, an index into the formula blocks, or -1."""
        self.lattice = Product(TYPES, PATTERNS, *(domain.lattice for domain in domains))
        self.spans = np.array([block.spans for block in program.blocks] + [False])
        """For each block, and last for none, whether it is an array formula."""
        self._marks, self._added = self._mark(domains)
        parts = pairwise(accumulate(map(len, sheets), initial=0))
        self.grids = [
            Grid(sheet, program, self.types[start:stop], self.roles[start:stop])
            for sheet, (start, stop) in zip(sheets, parts, strict=True)
        ]
        for block in program.blocks:
            self.grids[self.numbers[block.region.sheet]].blocks.append(block)

    def trait(self, code: int) -> Trait:
        rest, type_code = divmod(code >> 1, len(TYPE_CODES))
        number, mark = divmod(rest, len(self._added))
        kind, added = TYPE_CODES[type_code], self._added[mark]
        if not number:
            return Trait(kind, None, None, (kind, None, *added), bool(code & 1))
        if number > 0:
            pattern = self.program.patterns.all[number + CONSTANT]
            return Trait(kind, pattern, None, (TYPES.bottom, pattern, *added), False)
        array = self.program.blocks[-1 - number]  # joins nothing but itself, though another have the same text
        return Trait(kind, array.pattern, array.region, (TYPES.bottom, array, *added), False)

    def join(self, a: Element, b: Element) -> Element | None:
        """The join, or None where it is no longer homogeneous."""
        if a[1] is not b[1]:  # the commonest case by far, and top in the flat lattice of patterns
            return None
        if a == b:
            return a
        if TYPES.join(a[0], b[0]) is TYPES.top:
            return None
        joined = self.lattice.join(a, b)
        return None if any(part == top for part, top in zip(joined, self.lattice.top, strict=True)) else joined

    def boxed(self, regions: Sequence[Region]) -> Numbers:
        """Five arrays: the number of each region's sheet, its top, left, bottom and right."""
        fields: list[Any] = list(chain.from_iterable(regions))
        fields[::5] = map(self.numbers.__getitem__, fields[::5])
        return np.array(fields, dtype=np.int64).reshape(-1, 5).T

    def paint(self, boxes: Numbers) -> NDArray[np.int32]:
        """For each cell, which of some disjoint boxes it lies in, or -1."""
        keys = self.walks[DOWN].keys
        owners, starts, stops = strips(keys, boxes)
        filled = (starts < stops).nonzero()[0]
        order = filled[starts[filled].argsort()]
        return spread(owners[order].astype(np.int32), starts[order], stops[order], len(keys), -1)

    @cached_property
    def codes(self) -> Numbers:
        """Equal for cells that no domain tells apart. `trait` reads one."""
        most = max(len(self.program.blocks), len(self.program.patterns.all)) + 1
        narrow = np.min_scalar_type(-2 * (most + 1) * len(self._added) * len(TYPE_CODES))
        formulas = (self.patterns - CONSTANT).astype(narrow)
        if self.spans.any():
            arrays = self.spans[self.owners]
            formulas[arrays] = -1 - self.owners[arrays]
        placeholders = ((self.roles == PLACEHOLDER) | (self.roles == SPACE)) & (formulas == 0)
        codes: Numbers = ((formulas * len(self._added) + self._marks) * len(TYPE_CODES) + self.types) * 2 + placeholders
        return codes

    def _mark(self, domains: Sequence[StructureDomain[Any]]) -> tuple[Numbers | int, list[Element]]:
        """Each cell's index into the distinct elements of the added domains, and those elements."""
        if not domains:
            return 0, [()]
        workbook = self.program.workbook
        cells = (
            StyledCell(Region.cell(sheet.name, row, column), sheet.value(index), workbook.styles[style])
            for sheet in workbook.sheets
            for index, (row, column, style) in enumerate(np.stack([sheet.rows, sheet.columns, sheet.styles]).T.tolist())
        )
        distinct: dict[Element, int] = {}
        marks = [distinct.setdefault(tuple(domain.of(cell) for domain in domains), len(distinct)) for cell in cells]
        return np.array(marks), list(distinct)


def _walks(sheets: Sequence[Sheet]) -> dict[Axis, Walk]:
    pages = (np.arange(len(sheets), dtype=np.int64) << ROW_BITS).repeat([len(sheet) for sheet in sheets])
    rows = np.concatenate([sheet.rows for sheet in sheets])
    columns = np.concatenate([sheet.columns for sheet in sheets])
    down = Walk.of(slice(None), (pages | columns) << ROW_BITS | rows)
    pages |= rows
    order = pages.argsort(kind="stable")
    return {DOWN: down, ACROSS: Walk.of(order, (pages << ROW_BITS | columns)[order])}


def key(sheet: Position, line: Position, position: Position) -> Position:
    return (sheet << ROW_BITS | line) << ROW_BITS | position


def strips(keys: Numbers, boxes: Numbers) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """For each column of some upright boxes: which box it is of, and where its cells start and stop among the keys."""
    sheet, top, left, bottom, right = boxes
    counts = right - left + 1
    owners = np.arange(len(counts)).repeat(counts)
    lines = (np.arange(len(owners)) + ((sheet << ROW_BITS) + left + counts - counts.cumsum())[owners]) << ROW_BITS
    return owners, keys.searchsorted(lines | top[owners]), keys.searchsorted(lines | bottom[owners], side="right")


def spread(values: NDArray[Item], starts: Numbers, stops: Numbers, size: int, rest: int) -> NDArray[Item]:
    """An array with a value in each of some ascending, disjoint slices, and `rest` everywhere else."""
    edges, fills = np.zeros(2 * len(values) + 2, dtype=np.intp), np.full(2 * len(values) + 1, rest, values.dtype)
    edges[1:-1:2], edges[2::2], edges[-1], fills[1::2] = starts, stops, size, values
    return fills.repeat(edges[1:] - edges[:-1])


def either_end(links: Flags) -> Flags:
    """For each cell, whether a link ends at it."""
    found = np.zeros(len(links) + 1, dtype=np.bool_)
    found[1:] = links
    found[:-1] |= links
    return found
