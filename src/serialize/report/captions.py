"""The cell values that are written on a map, so that a reader knows the sheet again."""

from __future__ import annotations

import numpy as np

from ...workbook.book import Workbook
from ...workbook.sheet import CONSTANT, ROW_BITS, TEXT, UNCALCULATED, Sheet
from ..display import CUT, one_line, show_cell
from .folding import unfolded

LONGEST_CAPTION = 80
DIGITS = 6

Caption = tuple[int, int, str, str]
"""Row, column, text, and how it is set: `figure`, `text`, or `spill` for text with an empty cell to its right."""


def captions(workbook: Workbook, sheet: Sheet, rows: list[int], columns: list[int], most: int) -> list[Caption]:
    """Of the cells outside the folds: the typed texts, then all other constants if they fit, then all results."""
    shown = np.isin(sheet.rows, unfolded(rows)) & np.isin(sheet.columns, unfolded(columns))
    constants = shown & (sheet.formulas == CONSTANT)
    choices = shown & (sheet.kinds != UNCALCULATED), constants
    chosen = next((cells for cells in choices if cells.sum() <= most), constants & (sheet.kinds == TEXT)).nonzero()[0]
    chosen = chosen[sheet.rows[chosen].argsort(kind="stable")][:most]
    hemmed = np.isin(sheet.keys[chosen] + (1 << ROW_BITS), sheet.keys)

    def caption(index: int, row: int, column: int, has_neighbour: int) -> Caption:
        value = sheet.value(index)
        if not isinstance(value, str):
            return row, column, show_cell(workbook, sheet, index, DIGITS), "figure"
        text = one_line(" ".join(value[:LONGEST_CAPTION].splitlines())) + CUT * (len(value) > LONGEST_CAPTION)
        return row, column, text, "text" if has_neighbour else "spill"

    return [caption(*cell) for cell in np.stack([chosen, sheet.rows[chosen], sheet.columns[chosen], hemmed]).T.tolist()]
