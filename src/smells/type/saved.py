"""What the results saved in the file say. They prove nothing, but they tell what the author saw."""

from __future__ import annotations

from ...analysis.model import Model
from ...formula import ErrorValue, Region, Scalar


def saved_at(model: Model, cells: Region) -> Scalar | None:
    """The saved value of the first of some cells."""
    return model.workbook[cells.sheet].value_at(cells.top, cells.left)


def worked(model: Model, cells: Region) -> bool:
    """Whether the first of some formula cells has a saved result that is no error."""
    saved = saved_at(model, cells)
    return saved is not None and not isinstance(saved, ErrorValue)
