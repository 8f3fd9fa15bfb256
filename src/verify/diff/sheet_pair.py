"""One sheet in both versions, aligned."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ...analysis.model import Model
from ...formula import Region
from ...smells.wording import formula_text, shortened, value_text
from ...workbook.sheet import Entry
from .align import Frame


@dataclass(frozen=True, eq=False)
class SheetPair:
    old: Model
    new: Model
    name: str
    """Its old name."""
    frame: Frame

    @cached_property
    def back(self) -> Frame:
        return self.frame.back_to(self.name)

    @property
    def hidden(self) -> bool:
        return self.old.workbook[self.name].hidden or self.new.workbook[self.frame.sheet].hidden

    @cached_property
    def used(self) -> Region:
        """From the first cell to the last that either version fills, in the old one's coordinates."""
        used = self.old.workbook[self.name].extent
        if extent := self.new.workbook[self.frame.sheet].extent:
            rows, columns = self.back.rows.hull(extent.top, extent.bottom), self.back.columns.hull(*extent[2::2])
            added = Region(self.name, rows[0], columns[0], rows[1], columns[1])
            used = used.hull(added) if used else added
        return used or Region.whole(self.name)

    def place(self, model: Model, region: Region) -> str:
        """An address, with what the headers call it."""
        label = None if self.hidden else model.labels.of(region)
        return f"{shortened(str(region), 100)} ({shortened(label)})" if label else shortened(str(region), 100)


def content_text(model: Model, cell: Region) -> str:
    """A region's first cell as it was typed."""
    if blocks := model.program.blocks_in(cell.first):
        text = formula_text(blocks[0].formula(cell.top, cell.left))
        return f"{{{text}}}" if blocks[0].pattern and blocks[0].pattern.entry is Entry.ARRAY else text
    value = model.workbook[cell.sheet].value_at(cell.top, cell.left)
    return repr(value).removesuffix(".0") if isinstance(value, float) else value_text(value)
