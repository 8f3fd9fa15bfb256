"""A name in the user's words for any cell or range, from the headers of its row and column."""

from __future__ import annotations

from collections.abc import Mapping

from ...formula import Region
from .structure import SheetStructure


class Labels:
    def __init__(self, structure: Mapping[str, SheetStructure]) -> None:
        self._structure = structure

    def of(self, region: Region) -> str | None:
        """Such as "Revenue, 2025" for a cell, or "Net" for a column. None where nothing names it."""
        found = self._structure[region.sheet]
        for table in found.tables:
            if table.header and table.body.contains(region) and region.width == 1:
                return str(found.grid.sheet.value_at(table.header.bottom, region.left) or "") or None
        return None
