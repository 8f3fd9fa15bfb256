"""What a reader must know of a sheet before trusting what is said of its cells."""

from __future__ import annotations

import numpy as np

from ...formula.region import column_letters
from ...workbook.sheet import UNCALCULATED
from ..display import CUT
from .page import Page

MOST_RUNS = 4
"""How many runs of hidden rows, or columns, are given."""


def cautions(page: Page) -> str:
    """The formulas with no saved result, and those that do not parse."""
    sheet = page.sheet
    if not sheet.sources:
        return ""
    words = ""
    if count := np.count_nonzero(sheet.kinds == UNCALCULATED):
        words += f"; {count} uncalculated"
    blocks = page.model.structure[sheet.name].grid.blocks
    if unparsed := [block.region for block in blocks if block.pattern and block.pattern.tree is None]:
        words += f"; {sum(region.size for region in unparsed)} unparsed from {unparsed[0].first.a1}"
    return words


def hidden_lines(page: Page) -> str:
    """The hidden rows and columns that hold cells. Their contents are told like any others."""
    sheet, words = page.sheet, ""
    for name, hidden, used, spell in (
        ("rows", sheet.hidden_rows, sheet.rows, str),
        ("columns", sheet.hidden_columns, sheet.columns, column_letters),
    ):
        if lines := hidden and hidden.intersection(np.bincount(used).nonzero()[0].tolist()):
            starts, ends = (sorted(line for line in lines if line + step not in lines) for step in (-1, 1))
            runs = [spell(a) if a == b else f"{spell(a)}:{spell(b)}" for a, b in zip(starts, ends, strict=True)]
            words += f"; hidden {name} {','.join(runs[:MOST_RUNS])}{CUT * (len(runs) > MOST_RUNS)}"
    return words
