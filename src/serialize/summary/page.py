"""One sheet as a summary spells it: its cells' values, its labels and its formulas."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...analysis.model import Model
from ...analysis.structure import Axis
from ...domains.pattern import Pattern
from ...domains.type import Type, number_type
from ...formula import Region
from ...workbook.sheet import TEXT, Entry, Sheet
from ..display import CUT, quoted, show_cell, show_formula

Notation = Literal["r1c1", "a1"]

DIGITS = 6
"""Enough for cents on thousands. Every three more cost a token."""

LABEL_LENGTH = 40
"""A row label, a category or a sample of text is known by this many characters."""

FORMULA_LENGTH = 400
"""Few formulas are longer, and one of 8,192 characters would crowd out a whole sheet."""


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

    def place(self, index: int) -> Region:
        return Region.cell(self.sheet.name, self.sheet.rows.item(index), self.sheet.columns.item(index))

    def span(self, index: int, axis: Axis) -> Region:
        """The cell, with those that it is merged with along an axis."""
        cell = self.place(index)
        merge = self._merges.get((cell.top, cell.left), cell)
        return cell._replace(bottom=merge.bottom) if axis is Axis.DOWN else cell._replace(right=merge.right)

    def is_date(self, index: int) -> bool:
        return number_type(self.model.workbook.styles[self.sheet.styles.item(index)].number_format) is Type.DATE

    def value(self, index: int, limit: int = LABEL_LENGTH) -> str:
        return show_cell(self.model.workbook, self.sheet, index, DIGITS, limit)

    def text(self, index: int) -> str | None:
        """The words of a text cell, without its line breaks and indentation. None for any other cell."""
        if self.sheet.kinds.item(index) != TEXT:
            return None
        return " ".join(self.sheet.strings[int(self.sheet.numbers.item(index))].split())

    def label(self, index: int, limit: int = LABEL_LENGTH) -> str:
        text = self.text(index)
        return self.value(index) if text is None else quoted(text, limit)

    def labels(self, indexes: Sequence[int], limit: int = LABEL_LENGTH) -> list[str]:
        """Labels that would read the same once cut keep their endings too."""
        shown = [self.label(index, limit) for index in indexes]
        wholes: dict[str, set[str | None]] = {}
        for index, label in zip(indexes, shown, strict=True):
            if label.endswith(CUT):
                wholes.setdefault(label, set()).add(self.text(index))
        return [
            label + quoted((self.text(index) or "")[limit:][-limit:]) if len(wholes.get(label, ())) > 1 else label
            for index, label in zip(indexes, shown, strict=True)
        ]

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
