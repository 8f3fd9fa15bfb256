"""One sheet as a summary spells it: its cells' values, its labels and its formulas."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...analysis.model import Model
from ...analysis.structure import Axis
from ...analysis.structure.shapes import DOWN
from ...domains.pattern import Pattern
from ...domains.type import Type, number_type
from ...formula import Region
from ...formula.region import as_region
from ...workbook.sheet import TEXT, Entry, Sheet
from ..display import quoted, show_cell, show_formula

Notation = Literal["r1c1", "a1"]

DIGITS = 6
"""Enough for cents on thousands. Every three more cost a token."""

LABEL_LENGTH = 40
"""A row label, a category or a sample of text is known by this many characters."""

FORMULA_LENGTH = 400
"""Few formulas are longer, and one of 8,192 characters would crowd out a whole sheet."""

_FEW_COLUMNS = 16
"""So many cells of a row are quicker to look up one by one than with NumPy."""


class Page:
    def __init__(self, model: Model, sheet: Sheet, notation: Notation = "r1c1") -> None:
        self.model = model
        self.sheet = sheet
        self.notation = notation

    @cached_property
    def _indexes(self) -> NDArray[np.intp]:
        return np.arange(len(self.sheet))

    @cached_property
    def _merges(self) -> dict[tuple[int, int], Region]:
        return {(merge.top, merge.left): merge for merge in self.sheet.merges}

    def cells(self, region: Region) -> NDArray[np.intp]:
        """The indexes of the non-empty cells, by column and then by row."""
        return self._indexes[self.sheet.select(region)]

    def indexes(self, region: Region) -> Sequence[int]:
        """The same, for going through one by one."""
        _, top, left, bottom, right = region
        if top == bottom and right - left < _FEW_COLUMNS:
            find = self.sheet.find
            return [index for column in range(left, right + 1) if (index := find(top, column)) is not None]
        found = self.sheet.select(region)
        return range(found.start, found.stop) if isinstance(found, slice) else found.tolist()

    def place(self, index: int, merged: Axis | None = None) -> Region:
        """The cell, with those that it is merged with along the axis `merged`."""
        sheet = self.sheet
        row, column = sheet.rows.item(index), sheet.columns.item(index)
        merge = merged and self._merges.get((row, column))
        if not merge:
            return as_region((sheet.name, row, column, row, column))
        bottom, right = (merge.bottom, column) if merged is DOWN else (row, merge.right)
        return Region(sheet.name, row, column, bottom, right)

    def is_date(self, index: int) -> bool:
        return number_type(self.model.workbook.styles[self.sheet.styles.item(index)].number_format) is Type.DATE

    def value(self, index: int, limit: int = LABEL_LENGTH) -> str:
        return show_cell(self.model.workbook, self.sheet, index, DIGITS, limit)

    def text(self, index: int) -> str | None:
        """The words of a text cell, without its line breaks and indentation. None for any other cell."""
        if self.sheet.kinds.item(index) != TEXT:
            return None
        return " ".join(self.sheet.strings[int(self.sheet.numbers.item(index))].split())

    def labels(self, texts: Mapping[int, str | None], limit: int = LABEL_LENGTH) -> list[str]:
        """Of cells given with their `text`. Labels that would read the same once cut keep their endings too."""
        shown = [self.value(index) if text is None else quoted(text, limit) for index, text in texts.items()]
        cut = [(at, text) for at, text in enumerate(texts.values()) if text and len(text) > limit]
        wholes: dict[str, set[str]] = {}
        for _, text in cut:
            wholes.setdefault(text[:limit], set()).add(text)
        for at, text in cut:
            if len(wholes[text[:limit]]) > 1:
                shown[at] += quoted(text[limit:][-limit:])
        return shown

    def formula(self, pattern: Pattern, region: Region) -> str:
        """The pattern that fills a region. An array formula is in braces, and says its extent if that is another."""
        block = None if pattern.entry is Entry.PLAIN else self.model.program.blocks_in(region.first)[0]
        origin = block.region if block and block.spans else region
        text = show_formula(pattern.a1(*origin[1:3]) if self.notation == "a1" else pattern.r1c1, FORMULA_LENGTH)
        if pattern.tree is None:
            return f"unparsed {quoted(pattern.r1c1, FORMULA_LENGTH)}"
        if block is None:
            return text
        return f"{{{text}}}" + (f" one array over {origin.a1}" if block.spans else "")
