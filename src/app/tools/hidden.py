"""A hidden sheet is read only when a request spells out its name. A defined name that leads there does not."""

from __future__ import annotations

from ... import Analysis, Region
from ...verify import hidden
from ...verify.check import Checked, check

ENTRY = "dynamic"
"""A model's formula is for a person to type, and today's Excel enters what is typed in this way."""


def asked_region(analysis: Analysis, ref: str) -> Region:
    return hidden.asked_region(analysis.model, ref)


def discreet_check(analysis: Analysis, ref: str, formula: str) -> Checked:
    """`check`, refused where a defined name would put the formula on a hidden sheet."""
    return check(analysis.model, asked_region(analysis, ref), formula, entry=ENTRY)
