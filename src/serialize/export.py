"""All that the summary knows, as versioned JSON. Nothing is left out for a budget or for being hidden."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..analysis.addressing import sheet_named
from ..analysis.model import Model
from ..analysis.room import room
from ..analysis.structure import Range, Stray, Table
from ..formula import Region
from ..workbook.sheet import NUMBER, Sheet
from .listing import json_value

VERSION = 1

MOST_VALUES = 64
"""A range of at most this many cells lists them all. A larger one gives its first, last, least and greatest."""


@room(lasting=True)
def export(model: Model, sheets: Sequence[str] | None = None) -> dict[str, Any]:
    workbook = model.workbook
    asked = None if sheets is None else {sheet_named(model.program, name) for name in sheets}
    return {
        "version": VERSION,
        "date1904": workbook.date1904,
        "sheets": [_sheet(model, sheet) for sheet in workbook.sheets if asked is None or sheet.name in asked],
        "names": [
            {"name": name.name, "sheet": name.sheet, "formula": f"={name.text}", "hidden": name.hidden}
            for name in workbook.names
        ],
    }


def _sheet(model: Model, sheet: Sheet) -> dict[str, Any]:
    structure = model.structure[sheet.name]
    return {
        "name": sheet.name,
        "hidden": sheet.hidden,
        "tables": [_table(model, table) for table in structure.tables],
        "ranges": [_range(model, found) for found in structure.loose],
    }


def _table(model: Model, table: Table) -> dict[str, Any]:
    return {
        "range": table.region.a1,
        "name": table.name,
        "axis": table.axis.value,
        "header": _a1(table.header),
        "row_labels": _a1(table.row_labels),
        **{part: [region.a1 for region in getattr(table, part)] for part in ("totals", "sections", "titles", "notes")},
        "ranges": [_range(model, found) for found in table.ranges],
    }


def _range(model: Model, found: Range) -> dict[str, Any]:
    exceptions = [_cells(model, stray) for stray in found.exceptions]
    return {**_cells(model, found), "label": model.labels.of(found.region), "exceptions": exceptions}


def _cells(model: Model, found: Range | Stray) -> dict[str, Any]:
    entry: dict[str, Any] = {"range": found.region.a1, "type": found.type.value if found.type else "blank"}
    entry["pattern"] = found.pattern
    if pattern := found.formula:
        entry |= {
            "entry": pattern.entry.value,
            "array": _a1(found.array),
            "error": pattern.error and str(pattern.error),
        }
    sheet = model.workbook[found.region.sheet]
    cells = sheet.indexes(found.region)
    if len(cells) <= MOST_VALUES:
        places = zip(cells.tolist(), sheet.rows[cells].tolist(), sheet.columns[cells].tolist(), strict=True)
        entry["values"] = {Region.cell("", row, column).a1: json_value(sheet.value(at)) for at, row, column in places}
    else:
        numbers = sheet.numbers[cells[sheet.kinds[cells] == NUMBER]]
        entry |= {"first": json_value(sheet.value(cells.item(0))), "last": json_value(sheet.value(cells.item(-1)))}
        entry |= {"min": float(numbers.min()), "max": float(numbers.max())} if len(numbers) else {}
    return entry


def _a1(region: Region | None) -> str | None:
    return region.a1 if region else None
