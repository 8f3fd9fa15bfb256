"""Which sheets' contents stay out of an answer."""

from __future__ import annotations

from ..analysis.model import Model
from ..formula import Region


def withheld_sheets(model: Model, ref: str | Region) -> frozenset[str]:
    """The hidden sheets, but for one that the reference spells out. A defined name does not ask for its sheet."""
    sheet = model.region(ref).sheet
    spelled = ref.sheet if isinstance(ref, Region) else (ref.rpartition("!")[0] or ref).strip("=' ").replace("''", "'")
    asked = sheet if spelled.casefold() == sheet.strip("=' ").casefold() else None
    return frozenset(other.name for other in model.workbook.sheets if other.hidden and other.name != asked)
