"""Tighter answers than the table's rows, by subject. Importing registers them."""

from . import (
    aggregates,
    arrays,
    criteria,
    dates,
    finance,
    formatting,
    limits,
    logic,
    lookup,
    mathematics,
    rounding,
    text,
)

__all__ = [
    "aggregates",
    "arrays",
    "criteria",
    "dates",
    "finance",
    "formatting",
    "limits",
    "logic",
    "lookup",
    "mathematics",
    "rounding",
    "text",
]
