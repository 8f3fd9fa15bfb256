"""The cells that hold some text or a value."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...formula import Region
from ...workbook.sheet import NUMBER, UNCALCULATED
from ..model import Model
from .literals import Literal, QueryError, spelled

MOST_HITS = 12
"""Enough to tell a label from its repeats. More call for a narrower search."""


class Hit(NamedTuple):
    cell: Region
    place: int
    """Its index in the sheet's arrays."""
    label: str | None
    whole: bool
    """Whether the match is all that the cell holds."""


@dataclass(frozen=True, slots=True)
class Found:
    hits: tuple[Hit, ...]
    """Whole matches before partial ones, each in tab and reading order."""
    total: int
    uncalculated: int
    """Formulas with no saved result, which may match once calculated."""
    hidden_sheets: int
    """Sheets that were not searched."""


def find(model: Model, wanted: str | float, within: str | Region | None = None, limit: int = MOST_HITS) -> Found:
    """Cells whose text contains `wanted` in any letter case, or whose number or ISO date it spells.

    A number with decimals also finds those that round to it. Without `within`, the visible sheets are searched.
    """
    workbook = model.workbook
    literal = Literal.read(str(wanted), workbook.date1904, rounded=True)
    if not literal.text:
        raise QueryError("give some text, a number or an ISO date to find")
    visible = [Region.whole(sheet.name) for sheet in workbook.sheets if not sheet.hidden]
    regions = visible if within is None else [model.region(within)]
    best: list[tuple[bool, int, Region, int]] = []
    total = uncalculated = 0
    for tab, region in enumerate(regions):
        sheet = workbook[region.sheet]
        cells = np.arange(len(sheet))[sheet.select(region)]
        kinds, numbers = sheet.kinds[cells], sheet.numbers[cells]
        matches = spelled(kinds, numbers, sheet.strings, lambda text: literal.text in text)
        if literal.span:
            matches |= (kinds == NUMBER) & (numbers >= literal.span[0]) & (numbers <= literal.span[1])
        uncalculated += int((kinds == UNCALCULATED).sum())
        cells, kinds, numbers = cells[matches], kinds[matches], numbers[matches]
        total += len(cells)
        partial = (kinds != NUMBER) & ~spelled(kinds, numbers, sheet.strings, literal.text.__eq__)
        for at in np.lexsort((sheet.rows[cells], partial))[:limit].tolist():
            index = cells.item(at)
            best.append(
                (
                    partial.item(at),
                    tab,
                    Region.cell(sheet.name, sheet.rows.item(index), sheet.columns.item(index)),
                    index,
                )
            )
    hits = tuple(Hit(cell, index, model.labels.of(cell), not part) for part, _, cell, index in sorted(best)[:limit])
    return Found(hits, total, uncalculated, len(workbook.sheets) - len(visible) if within is None else 0)
