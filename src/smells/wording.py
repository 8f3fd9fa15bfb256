"""Values, formulas and counts as messages spell them: short, and on one line."""

from __future__ import annotations

import json

from ..analysis.model import Model
from ..formula import Region, Scalar

LONGEST_TEXT = 60
"""Characters of a label or a text value; enough to know it by."""
LONGEST_FORMULA = 120
"""Characters of a formula in a message. A fix is never cut."""


def shortened(text: str, longest: int = LONGEST_TEXT) -> str:
    text = text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= longest else text[: longest - 3] + "..."


def formula_text(formula: str | None) -> str:
    return shortened(formula or "", LONGEST_FORMULA)


def value_text(value: Scalar | None) -> str:
    """Text is quoted, so that "12" and 12 differ."""
    match value:
        case None:
            return "blank"
        case bool():
            return str(value).upper()
        case float() | int():
            return f"{value:.12g}"
        case str():
            return json.dumps(shortened(value), ensure_ascii=False)
    return str(value)


def counted(count: int, noun: str) -> str:
    """Such as "1 row" and "49,999 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def seen_from(region: Region, home: Region) -> str:
    """An address, without its sheet where that is the finding's own."""
    return region.a1 if region.sheet == home.sheet else str(region)


def constants_text(model: Model, region: Region) -> str:
    """Such as "is the constant 500" or "holds 3 constants"."""
    sheet = model.workbook[region.sheet]
    if region.size > 1:
        return f"holds {counted(sheet.rows[sheet.select(region)].size, 'constant')}"
    return f"is the constant {formula_text(model.formula_at(region)) or value_text(sheet.value_at(*region[1:3]))}"
