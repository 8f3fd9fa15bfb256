"""A part of a sheet that may be a table, and the sheet that it lies on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ....formula import Region
from ..grid import Grid
from ..ties import Lists
from .bands import Band, leftmost, rightmost

HEAD = 6
"""A header is among this many first bands."""


@dataclass(slots=True)
class Page:
    """All that evidence may consult besides the bands."""

    grid: Grid
    lists: Lists

    def text(self, band: Band) -> str:
        """The first word of a band's first row."""
        return self.grid.text(band.top, leftmost(band.words)) if band.words else ""

    def gap(self, upper: Band, lower: Band) -> int:
        """The empty rows between two bands. Rows that a cell is merged down into are not empty."""
        gap = lower.top - upper.bottom - 1
        return gap and max(0, lower.top - self.grid.reach(upper.bottom, upper.cells) - 1)

    def region(self, top: int, bottom: int, columns: int) -> Region:
        return Region(self.grid.sheet.name, top, leftmost(columns), bottom, rightmost(columns))


class Patch:
    """Bands from the top down, and the columns in which any of them has cells of each kind."""

    __slots__ = ("bands", "cells", "cover", "figures", "labels", "periods", "records", "rows", "words")

    def __init__(self, bands: Iterable[Band] = ()) -> None:
        self.bands: list[Band] = []
        self.cells = self.cover = self.words = self.periods = self.figures = 0
        self.labels = 0
        """The columns that hold words in rows with figures."""
        self.rows = 0
        """How many rows hold something."""
        self.records = 0
        """How many rows hold figures."""
        self.extend(bands)

    def extend(self, bands: Iterable[Band]) -> None:
        for band in bands:
            self.bands.append(band)
            self.cells |= band.cells
            self.cover |= band.cover
            self.words |= band.words
            self.periods |= band.periods
            self.rows += band.height
            if band.figures:
                self.figures |= band.figures
                self.labels |= band.words
                self.records += band.height

    @property
    def top(self) -> int:
        return self.bands[0].top

    @property
    def bottom(self) -> int:
        return self.bands[-1].bottom
