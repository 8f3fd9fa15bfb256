"""The check of a proposed formula, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..smells.wording import counted
from ..verify.check import Checked
from .display import one_line, quoted, show_region
from .findings import finding_json, finding_lines
from .values import values_json

VERSION = 1

MOST_EFFECTS = 5
"""Enough to show where new errors would spread."""


def check_text(checked: Checked) -> str:
    return "\n".join(map(one_line, _lines(checked)))


def _lines(checked: Checked) -> Iterator[str]:
    label = f" {quoted(checked.label)}" if checked.label else ""
    yield f"{checked.region}{label} {checked.formula}" + f" ({checked.entry})" * (checked.entry != "plain")
    yield from (f"  {note}" for note in checked.notes)
    yield f"gives {checked.value}"
    yield from (f"  {reason}" for reason in checked.value.reasons)
    if checked.dependents:
        yield f"feeds {counted(checked.dependents, 'other cell')}"
    for region, errors, certain in checked.effects[:MOST_EFFECTS]:
        yield f"  {show_region(region)} {'would' if certain else 'could'} become {' or '.join(sorted(errors))}"
    if len(checked.effects) > MOST_EFFECTS:
        yield f"  ... and {counted(len(checked.effects) - MOST_EFFECTS, 'more range')}"
    yield from finding_lines(checked.findings)
    if checked.ok:
        yield "no warnings"


def check_json(checked: Checked) -> dict[str, Any]:
    (value,) = values_json({checked.region: checked.value}, {})["values"]
    return {
        "version": VERSION,
        "ok": checked.ok,
        "label": checked.label,
        "formula": checked.formula,
        "entry": checked.entry,
        "notes": list(checked.notes),
        **{key: value[key] for key in ("region", "kinds", "bounds", "reasons")},
        "findings": list(map(finding_json, checked.findings)),
        "dependents": checked.dependents,
        "effects": [
            {"region": str(e.region), "errors": sorted(e.errors), "certain": e.certain} for e in checked.effects
        ],
    }
