"""A hidden sheet is read only when a request spells out its name. A defined name that leads there does not."""

from __future__ import annotations

from dataclasses import replace

from ... import Analysis, Region
from ...analysis.abstract import AbstractValue
from ...domains.value import unknown
from ...formula.region import quote_sheet
from ...verify.check import Checked, check
from ...verify.check.edited import Edited
from ...verify.check.proposal import proposed_source
from ...verify.hidden import withheld_sheets
from .tool import ToolError

ENTRY = "dynamic"
"""A model's formula is for a person to type, and today's Excel enters what is typed in this way."""


def asked_region(analysis: Analysis, ref: str) -> Region:
    region = analysis.model.region(ref)
    if region.sheet in withheld_sheets(analysis.model, ref):
        raise ToolError(f"{ref!r} is on the hidden sheet {region.sheet!r}, which is read only when asked for by name")
    return region


def discreet_check(analysis: Analysis, ref: str, formula: str) -> Checked:
    """`check`, less the value where it would come from a hidden sheet that the request does not name."""
    model = analysis.model
    checked = check(model, asked_region(analysis, ref), formula, entry=ENTRY)
    spelled = checked.formula.casefold()
    withheld = {name for name in withheld_sheets(model, ref) if f"{quote_sheet(name)}!".casefold() not in spelled}
    if withheld:
        edited = Edited(model, checked.region, proposed_source(checked.region, formula, ENTRY)[0])
        if any(link.image.sheet in withheld for link in edited.links.of(edited.block)):
            return replace(checked, value=AbstractValue(unknown("reads a hidden sheet, so its value is left out")))
    return checked
