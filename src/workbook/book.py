"""A workbook: its sheets, and what they share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..formula.region import Region
from .sheet import Sheet


@dataclass(frozen=True, slots=True)
class Style:
    """What a cell's format says about its meaning."""

    number_format: str = "General"
    bold: bool = False
    italic: bool = False
    font_size: float = 11.0
    fill: str | None = None
    """A name for the fill colour, equal for equal colours: `FFFF00`, `theme 4`. None without a fill."""
    borders: frozenset[str] = frozenset()
    """Any of `top`, `left`, `bottom`, `right`."""
    indent: int = 0
    alignment: str = "general"


@dataclass(frozen=True, slots=True)
class DefinedName:
    """`text` has no `=`, and its relative references count from A1. `sheet` is its scope, None for the workbook."""

    name: str
    text: str
    sheet: str | None = None
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class DeclaredTable:
    """A table made with Insert > Table. `region` holds its header and totals rows."""

    name: str
    region: Region
    columns: tuple[str, ...]
    header_rows: int = 1
    totals_rows: int = 0


@dataclass(frozen=True, eq=False)
class Workbook:
    sheets: Sequence[Sheet]
    """The worksheets, in tab order."""
    styles: Sequence[Style] = (Style(),)
    names: Sequence[DefinedName] = ()
    tables: Sequence[DeclaredTable] = ()
    date1904: bool = False
    iterative: bool = False
    """Whether circular references are calculated by iteration."""
    manual: bool = False
    """Whether calculation is manual, so that saved results may be stale."""
    precision_as_displayed: bool = False

    @cached_property
    def _sheets(self) -> dict[str, Sheet]:
        return {key: sheet for sheet in self.sheets for key in (sheet.name.casefold(), sheet.name)}

    @cached_property
    def _names(self) -> dict[tuple[str, str | None], DefinedName]:
        return {(name.name.casefold(), name.sheet): name for name in self.names}

    @cached_property
    def _tables(self) -> dict[str, DeclaredTable]:
        return {table.name.casefold(): table for table in self.tables}

    def __getitem__(self, name: str) -> Sheet:
        """The sheet that a `Region` names."""
        return self._sheets[name]

    def sheet(self, name: str) -> Sheet | None:
        """A sheet by its name in any letter case."""
        return self._sheets.get(name, self._sheets.get(name.casefold()))

    def name(self, name: str, sheet: str | None = None) -> DefinedName | None:
        """What a name means on a sheet: the sheet's own definition, else the workbook's."""
        key = name.casefold()
        return self._names.get((key, sheet)) or self._names.get((key, None))

    def table(self, name: str) -> DeclaredTable | None:
        return self._tables.get(name.casefold())
