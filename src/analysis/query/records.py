"""A table as records with named fields, whichever way it runs."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...formula import Region
from ...formula.region import column_letters
from ...workbook.sheet import TEXT
from ..model import Model
from ..structure import Axis, Table
from .literals import Mask, QueryError, folded, spelled, unquoted

BLANK: Final = 255
"""The kind of a field where a record has no cell."""

MOST_OFFERED = 30
"""How many fields or tables an error message offers."""


class UnknownField(QueryError):
    """A name that fits no field, or several. It may still fit the table read the other way."""


@dataclass(frozen=True, eq=False)
class Field:
    """One entry in each array for each record."""

    name: str
    cells: NDArray[np.intp]
    """Indexes into the sheet's arrays, and -1 where blank."""
    kinds: NDArray[np.uint8]
    numbers: NDArray[np.float64]


def table_regions(model: Model, ref: str | Region) -> list[Region]:
    """A range means itself; a cell, the table that it is in; a sheet, any of its tables."""
    region = model.region(ref)
    if region.size == 1 or region == Region.whole(region.sheet):
        tables = sorted(table.region for table in model.structure[region.sheet].tables_in(region))
        if not 0 < len(tables) <= MOST_OFFERED:
            raise which_table([table.region for table in model.structure[region.sheet].tables])
        return tables
    extent = model.workbook[region.sheet].extent
    if extent is None or (inside := region.intersection(extent)) is None:
        raise QueryError(f"{region} is empty")
    return [inside]


def which_table(regions: Sequence[Region]) -> QueryError:
    known = ", ".join(region.a1 for region in regions[:MOST_OFFERED]) + ", ..." * (len(regions) > MOST_OFFERED)
    return QueryError(f"give one table as a range with its sheet; the tables: {known or 'none'}")


class Records:
    """The rows of a region, or on the axis ACROSS its columns. Headers, totals and sections are marked, not dropped."""

    def __init__(self, model: Model, region: Region, axis: Axis) -> None:
        self.model, self.region, self.axis = model, region, axis
        self.sheet = sheet = model.workbook[region.sheet]
        self._down = axis is Axis.DOWN
        self._along = sheet.rows if self._down else sheet.columns
        self._tables = sorted(model.structure[region.sheet].tables_in(region), key=lambda table: table.region)
        self._fields: dict[int, Field] = {}
        self.positions = np.unique(self._along[sheet.select(region)])
        """The row of each record, or its column. Empty lines are no records."""

    def address(self, position: int) -> str:
        """A record's row number or column letters."""
        return str(position) if self._down else column_letters(position)

    @cached_property
    def asides(self) -> dict[str, Mask]:
        """The lines that hold no record, by what they are."""
        found: dict[str, list[Region]] = {"header": [], "total": [], "section": [], "title or note": []}
        for table in self._tables:
            found["header"] += filter(None, [table.header if self._down else table.row_labels])
            if self._down:
                found["total"] += table.totals
                found["section"] += table.sections
                found["title or note"] += [text for text in (*table.titles, *table.notes) if self._is_alone(text)]
            else:
                found["total"] += self._total_columns(table)
        return {what: self._among(regions) for what, regions in found.items()}

    @cached_property
    def hidden(self) -> Mask:
        return np.isin(self.positions, list(self.sheet.hidden_rows if self._down else self.sheet.hidden_columns))

    def field(self, name: str) -> Field:
        """By its whole name, else one cell of its header, its column letters or row number, or a part of its name."""
        wanted = folded(unquoted(name).removeprefix("[").removesuffix("]"))
        names = {line: folded(label) for line, label in self.names.items()}
        lines = (
            [line for line, label in names.items() if label and label in (wanted, folded(name))]
            or self._headed(wanted)
            or [line for line in names if self._line_address(line).casefold() == wanted]
            or [line for line, label in names.items() if label.endswith("…") and wanted.startswith(label[:-1])]
            or [line for line, label in names.items() if len(wanted) > 2 and wanted in label]
        )
        if len(lines) == 1:
            return self.line(lines[0])
        noun, key = ("column", "letter") if self._down else ("row", "number")
        offered = [
            f"{self._line_address(line)} {json.dumps(self.names[line], ensure_ascii=False)}" for line in lines or names
        ]
        problem = f"{len(lines)} {noun}s fit" if lines else f"no {noun} is called"
        listed = ", ".join(offered[:MOST_OFFERED]) + ", ..." * (len(offered) > MOST_OFFERED)
        raise UnknownField(f"{problem} {name!r}; use the name or {key} of one: {listed}")

    @cached_property
    def names(self) -> dict[int, str]:
        """For each column that has cells, or each row, what the nearest table's headers call it."""
        across = self.sheet.columns if self._down else self.sheet.rows
        return {line: self._name(line) for line in np.unique(across[self.sheet.select(self.region)]).tolist()}

    def line(self, line: int) -> Field:
        if line not in self._fields:
            sheet = self.sheet
            strip = self.axis.upright(self.axis.upright(self.region)._replace(left=line, right=line))
            own = sheet.indexes(strip)
            cells = np.full(len(self.positions), -1, dtype=np.intp)
            cells[self.positions.searchsorted(self._along[own])] = own
            for merge in filter(strip.overlaps, sheet.merges):  # a merged label holds for each record beside it
                if (first := sheet.find(merge.top, merge.left)) is not None and sheet.kinds[first] == TEXT:
                    cells[self._slice(merge)] = first
            kinds, numbers = sheet.kinds[cells], sheet.numbers[cells]
            blank = (cells < 0) | ((kinds == TEXT) & (numbers == 0))
            kinds[blank], numbers[blank], cells[blank] = BLANK, 0, -1
            self._fields[line] = Field(self.names[line] or self._line_address(line), cells, kinds, numbers)
        return self._fields[line]

    def _headed(self, wanted: str) -> list[int]:
        """The lines with a header cell of just this text. A name is made of only the first few cells of a header."""
        sheet, lines = self.sheet, set()
        for table in self._tables:
            if header := table.header if self._down else table.row_labels:
                cells = sheet.select(header)
                fits = spelled(sheet.kinds[cells], sheet.numbers[cells], sheet.strings, wanted.__eq__)
                lines |= set((sheet.columns if self._down else sheet.rows)[cells][fits].tolist())
        return sorted(lines & self.names.keys()) if wanted else []

    def _line_address(self, line: int) -> str:
        return column_letters(line) if self._down else str(line)

    def _name(self, line: int) -> str:
        labels, sheet = self.model.labels, self.sheet.name
        for table in self._tables:
            _, top, left, bottom, right = table.region
            if self._down and left <= line <= right and table.header:
                return labels.column(Region.cell(sheet, bottom, line)) or ""
            if not self._down and top <= line <= bottom:
                if table.header and line <= table.header.bottom:
                    corner = self.sheet.value_at(line, left)
                    return corner if isinstance(corner, str) else "header"
                return labels.row(Region.cell(sheet, line, right)) or ""
        return ""

    def _total_columns(self, table: Table) -> Iterable[Region]:
        """Columns that are headed as totals, or that sum a run of their own rows."""
        for column in range(table.region.left, table.region.right + 1):
            strip = table.body._replace(left=column, right=column)
            if "total" in folded(self.model.labels.column(strip) or "").split():
                yield strip
        for found in table.ranges:
            if found.region.width == 1 and (found.pattern or "").startswith("=SUM(RC") and ":" in (found.pattern or ""):
                yield found.region

    def _is_alone(self, text: Region) -> bool:
        """Whether no table runs beside some text."""
        return not any(table.region.top <= text.top <= table.region.bottom for table in self._tables)

    def _slice(self, region: Region) -> slice:
        _, first, _, last, _ = self.axis.upright(region)
        return slice(*self.positions.searchsorted([first, last + 1]).tolist())

    def _among(self, regions: Iterable[Region]) -> Mask:
        among = np.zeros(len(self.positions), dtype=np.bool_)
        for region in regions:
            among[self._slice(region)] = True
        return among
