"""The results of a search and of a query, as text."""

from __future__ import annotations

from ..analysis.query import Found, Result, Shown
from ..analysis.structure import Axis
from ..smells.wording import counted
from ..workbook import Workbook
from .display import one_line, quoted, show_cell, show_region, show_value

LONGEST_TEXT = 80
"""Enough to know a text by. `read` gives it whole."""

DIGITS = 12
"""Fewer than a float holds, so that the noise of a long sum does not show."""


def found_text(workbook: Workbook, found: Found) -> str:
    lines = []
    sheet = None
    for cell, index, label, _ in found.hits:
        value = show_cell(workbook, workbook[cell.sheet], index, DIGITS, LONGEST_TEXT)
        named = f" ({quoted(label)})" if label and quoted(label) != value else ""
        lines.append(f"{cell.a1 if cell.sheet == sheet else show_region(cell)} {value}{named}")
        sheet = cell.sheet
    if found.total > len(found.hits):
        lines.append(f"{found.total - len(found.hits)} more; narrow the range")
    if not found.total:
        lines.append(
            "not found" + f"; {counted(found.hidden_sheets, 'hidden sheet')} not searched" * bool(found.hidden_sheets)
        )
    if found.uncalculated:
        lines.append(f"{counted(found.uncalculated, 'uncalculated formula')} not searched")
    return "\n".join(lines)


def result_text(workbook: Workbook, result: Result) -> str:
    """Comma-separated, each record after its row number or column letters."""

    def spell(shown: Shown) -> str:
        return "" if shown.value == "" else show_value(*shown, workbook.date1904, DIGITS, LONGEST_TEXT)

    noun = "row" if result.axis is Axis.DOWN else "column"
    lines = [f"{result.matched} of {result.records} {noun}s in {result.region.a1}"]
    if result.rows:
        lines.append(",".join(map(quoted, result.columns)))
    for place, row in enumerate(result.rows):
        lines.append((f"{result.addresses[place]}: " if result.addresses else "") + ",".join(map(spell, row)))
    if result.total > len(result.rows):
        lines.append(f"{result.total - len(result.rows)} more past the limit")
    return "\n".join([lines[0], *map(one_line, result.notes), *lines[1:]])
