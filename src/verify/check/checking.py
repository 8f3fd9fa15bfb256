"""The value of a proposed formula, the findings that it would add, and the errors that it would pass on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...analysis.abstract import AbstractValue
from ...analysis.model import Model
from ...analysis.room import room
from ...domains import kinds as k
from ...domains.value import Value, unknown
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ...smells import Category, Finding, Scope, Settings, Severity, lint
from ...smells.evidence.spans import LOOKUPS
from ..hidden import Discretion, hidden_sheets, withheld_sheets
from .edited import Edited
from .hazards import HAZARDS
from .proposal import proposed_source

NOT_RUN = ("style", "stale-result", "constant-over-formula", "missing-formula", "typed-total", "number-as-text")
"""Style is measured over whole workbooks, saved results go stale with any edit, and the rest judge other cells."""


class Effect(NamedTuple):
    """Other cells that could hold errors which they cannot hold now, or that could then hold nothing else."""

    region: Region
    errors: frozenset[str]
    certain: bool


@dataclass(frozen=True, slots=True)
class Checked:
    region: Region
    label: str | None
    formula: str
    """As it was understood, in A1 for the first cell."""
    entry: str
    notes: tuple[str, ...]
    """How the text was read, where that was not as it stood."""
    value: AbstractValue
    """What any cell of the range could then hold."""
    findings: tuple[Finding, ...]
    """Those in the range, and those that would be new around it. The gravest come first."""
    dependents: int
    """How many other formula cells would be calculated from it."""
    effects: tuple[Effect, ...]

    @property
    def ok(self) -> bool:
        """Whether there is no warning and no error."""
        return not any(finding.severity.fails for finding in self.findings)

    def __bool__(self) -> bool:
        return self.ok


@room()
def check(
    model: Model, region: str | Region, formula: str, *, entry: str = "plain", settings: Settings | None = None
) -> Checked:
    """Analyse a formula, written for the region's first cell, as if it were filled over the region.

    `entry` is `plain`, as libraries store a formula; `dynamic`, as today's Excel takes a typed one; or `array`, for
    one Ctrl+Shift+Enter formula over the region. Raises FormulaError on text that is no formula.
    """
    withheld, region = withheld_sheets(model, region), model.region(region)
    source, notes = proposed_source(model.workbook, region, formula, entry)
    edited = Edited(model, region, source)
    settings = settings or Settings()
    withheld &= hidden_sheets(model, settings.reveal)
    reveal = {sheet.name for sheet in model.workbook.sheets} - withheld
    searches = edited.block.pattern and not LOOKUPS.isdisjoint(edited.block.pattern.functions)
    skipped = NOT_RUN if searches else (*NOT_RUN, "mismatched-key")  # which surveys every lookup of the workbook
    settings = replace(settings, ignore=(*settings.ignore, *skipped), reveal=reveal)
    scope = Scope(edited, [region], reveal)
    own = [finding for hazard in HAZARDS for finding in hazard(edited, scope)]
    said = {(finding.rule, finding.region) for finding in own}
    findings = own + [found for found in _added(edited, settings) if (found.rule, found.region) not in said]
    others = [rest for regions in edited.reached.values() for part in regions for rest in part.without(region)]
    return Checked(
        region,
        None if scope.withholds(region) else model.labels.of(region),
        "=" + source.text,
        source.entry.value,
        tuple(notes),
        AbstractValue(_told(edited, withheld)),
        tuple(sorted(findings, key=lambda finding: list(Severity).index(finding.severity))),
        sum(part.size for part in others),
        tuple(_effects(edited, others)),
    )


def _told(edited: Edited, withheld: frozenset[str]) -> Value:
    """The formula's value, less what it would give away of a hidden sheet that it does not spell out."""
    block, value = edited.block, edited.values.of(edited.block.region)
    if not withheld or not block.pattern or not block.pattern.tree:
        return value
    prefixes = [node.prefix for node in ast.walk(block.pattern.tree) if isinstance(node, ast.Reference | ast.Name)]
    spelled = {name.casefold() for p in prefixes if p for name in (p.sheet, p.last_sheet) if name}
    withheld = frozenset(name for name in withheld if name.casefold() not in spelled)
    images = [link.image for link in edited.links.of(block)]
    if any(image.sheet in withheld for image in images):
        return unknown("reads a hidden sheet, so its value is left out")
    return Discretion(edited.original, withheld).told(value, images)


def _added(edited: Edited, settings: Settings) -> list[Finding]:
    """A new cell can also leave a neighbour the odd one out, or a total next to it short."""
    region = edited.block.region
    after = _lint(edited, region, settings)
    outside = [found for found in after if not found.region.overlaps(region)]
    if not outside:
        return after
    rules = sorted({found.rule for found in outside})
    before = _lint(edited.original, region, replace(settings, select=rules))
    old = [new for new in outside if any(f.rule == new.rule and f.region.overlaps(new.region) for f in before)]
    return [found for found in after if found not in old]


def _lint(model: Model, region: Region, settings: Settings) -> list[Finding]:
    """The range is one pattern, so the rules that compare neighbours need look only round its two ends."""
    sheet, top, left, bottom, right = region
    corners = [
        Region(sheet, max(row - 1, 1), max(column - 1, 1), min(row + 1, MAX_ROW), min(column + 1, MAX_COLUMN))
        for row, column in {(top, left): None, (bottom, right): None}
    ]
    rules = settings.rules()
    comparing = [rule.name for rule in rules if rule.category is Category.CONSISTENCY]
    others = [rule.name for rule in rules if rule.name not in comparing]
    found = lint(model, replace(settings, select=comparing), within=corners)
    return found + lint(model, replace(settings, select=others), within=[region])


def _effects(edited: Edited, others: list[Region]) -> Iterator[Effect]:
    for region in others:
        old, new = edited.original.values.of(region), edited.values.of(region)
        certain = not new.kinds & k.PROPER
        known = 0 if certain and old.kinds & k.PROPER else old.kinds  # an error that was only possible is news too
        if not new.kinds & k.UNKNOWN and (errors := new.kinds & ~known & k.ERRORS & ~k.OVERFLOW):
            yield Effect(region, k.names(errors), certain)
