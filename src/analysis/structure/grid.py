"""One sheet as the evidence and the labels look things up in it: a cell's type, role, text, style and merge."""

from __future__ import annotations

from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...formula import Region
from ...workbook.book import Style
from ...workbook.sheet import ROW_BITS, Sheet
from ..program import Block, Program
from .roles import SPACE

POSITION: Final = (1 << ROW_BITS) - 1
"""The bits of a key that give a cell's place along its line."""


class Grid:
    def __init__(self, sheet: Sheet, program: Program, types: NDArray[np.uint8], roles: NDArray[np.uint8]) -> None:
        self.sheet, self.workbook, self.roles = sheet, program.workbook, roles
        self.types = types
        """For each cell, an index into `TYPE_CODES`."""
        self.patterns = program.pattern_numbers[sheet.name]
        self.blocks: list[Block] = []
        found = ((merge, sheet.find(merge.top, merge.left)) for merge in sheet.merges)
        self.merges = {(m.top, m.left): m for m, index in found if index is not None and roles.item(index) != SPACE}
        """The merged regions that show something, by the row and column of their first cell."""

    def reach(self, row: int, columns: int) -> int:
        """The last row that a row's cells are merged down to. `columns` has a bit for each column to look at."""
        tall = self._tall_merges.get(row)
        return max((merge.bottom for merge in tall if columns >> merge.left & 1), default=row) if tall else row

    @cached_property
    def _tall_merges(self) -> dict[int, list[Region]]:
        found: dict[int, list[Region]] = {}
        for merge in self.merges.values():
            if merge.height > 1:
                found.setdefault(merge.top, []).append(merge)
        return found

    def text(self, row: int, column: int) -> str:
        """A cell's value as plain text, without spaces at its ends."""
        index = self.sheet.find(row, column)
        return "" if index is None else self.text_of(index)

    def text_of(self, index: int) -> str:
        value = self.sheet.value(index)
        return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value).strip()

    def style(self, row: int, column: int) -> Style:
        index = self.sheet.find(row, column)
        return self.workbook.styles[0 if index is None else self.sheet.styles.item(index)]
