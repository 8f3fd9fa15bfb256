"""What a comparison reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from ...formula import Region


class Kind(StrEnum):
    SHEET_ADDED = "sheet added"
    SHEET_REMOVED = "sheet removed"
    SHEET_RENAMED = "sheet renamed"
    SHEET_MOVED = "sheet moved"
    SHEET_HIDDEN = "sheet hidden"
    SHEET_SHOWN = "sheet shown"
    ROWS_INSERTED = "rows inserted"
    ROWS_DELETED = "rows deleted"
    ROWS_MOVED = "rows moved"
    ROWS_REORDERED = "rows reordered"
    COLUMNS_INSERTED = "columns inserted"
    COLUMNS_DELETED = "columns deleted"
    COLUMNS_MOVED = "columns moved"
    CELLS_FILLED = "cells filled"
    CELLS_CLEARED = "cells cleared"
    VALUE_CHANGED = "value changed"
    FORMULA_CHANGED = "formula changed"
    FORMULA_OVERWRITTEN = "formula overwritten"
    VALUE_COMPUTED = "value replaced by formula"
    NAME_ADDED = "name added"
    NAME_REMOVED = "name removed"
    NAME_CHANGED = "name changed"
    TABLE_ADDED = "table added"
    TABLE_REMOVED = "table removed"
    TABLE_CHANGED = "table changed"
    SETTING_CHANGED = "setting changed"


@dataclass(frozen=True, eq=False)
class Change:
    """One edit, as a person would count it."""

    kind: Kind
    old: Region | None
    """The smallest region of the old version that holds it. None for what is new, and for names and settings."""
    new: Region | None
    """The same in the new version."""
    message: str
    """One line. For a hidden sheet it gives the place and the kind, and no contents."""
    touched: tuple[Region, ...] = field(default=(), repr=False)
    """The cells that must be allowed, in the old version's coordinates. With none, no range can allow it."""
    written: tuple[Region, ...] = field(default=(), repr=False)
    """Exactly the cells of the new version that it accounts for."""
    name: str | None = field(default=None, repr=False)
    """Which defined name, table or setting."""
    order: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    """For reordered rows, each row's number before and after the sort, both counted as in the new version."""

    def __str__(self) -> str:
        return self.message
