"""A comparison of two workbooks as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..formula import Region
from ..smells.wording import counted
from ..verify.diff import Change, Diff
from .display import one_line, show_region
from .findings import finding_json, finding_line

VERSION = 1

MOST_CHANGES = 100
"""Lines of a list in the text, past which nobody reads. Edits outside the allowed ranges are counted in full."""

MOST_PLACES = 4
"""Ranges named on one line."""

NOT_COMPARED = (
    "formats and styles",
    "merged, hidden and filtered cells",
    "charts",
    "images",
    "pivot tables",
    "comments",
    "data validation",
    "macros",
)


def diff_text(diff: Diff, *, effects: bool = True, limit: int | None = MOST_CHANGES) -> str:
    """With `effects`, also the outputs that each change reaches, and the findings gained and lost."""
    return "\n".join(map(one_line, _lines(diff, effects, limit)))


def _lines(diff: Diff, effects: bool, limit: int | None) -> Iterator[str]:
    def rest(items: Sequence[object]) -> list[str]:
        return [f"  ... and {len(items) - limit:,} more"] if limit is not None and len(items) > limit else []

    yield counted(len(diff.changes), "change") if diff.changes else "no changes"
    for change in diff.changes[:limit]:
        yield f"  {change.message}"
        if effects and (outputs := diff.outputs(change)):
            yield f"    reaches {_places(outputs)}"
    yield from rest(diff.changes)
    for verb, findings in (("gained", diff.findings_gained), ("lost", diff.findings_lost)) if effects else ():
        if findings:
            yield f"{counted(len(findings), 'finding')} {verb}"
            yield from (f"  {finding_line(found)}" for found in findings[:limit])
            yield from rest(findings)
    if diff.allowed:
        yield f"{counted(len(diff.outside), 'change') if diff.outside else 'nothing'} outside the allowed ranges"
    for change in diff.outside[:limit]:
        yield f"  {change.message}"
        if beyond := diff.beyond(change):
            yield f"    not allowed: {_places(beyond)}"
    yield from rest(diff.outside)
    yield "not compared: " + "; ".join(NOT_COMPARED)


def _places(regions: Sequence[Region]) -> str:
    more = len(regions) - MOST_PLACES
    return ", ".join(map(show_region, regions[:MOST_PLACES])) + f" and {more:,} more" * (more > 0)


def diff_json(diff: Diff, *, effects: bool = True) -> dict[str, Any]:
    """Every change. Ranges are A1 text with their sheet."""
    outside = set(diff.outside)

    def entry(change: Change) -> dict[str, Any]:
        return {
            "kind": change.kind.value,
            "old": change.old and str(change.old),
            "new": change.new and str(change.new),
            "name": change.name,
            "message": change.message,
            "written": list(map(str, change.written)),
            "outside": change in outside,
            "not_allowed": list(map(str, diff.beyond(change))) if change in outside else [],
            "outputs": list(map(str, diff.outputs(change))) if effects else None,
        }

    return {
        "version": VERSION,
        "allowed": list(map(str, diff.allowed)),
        "changes": list(map(entry, diff.changes)),
        "findings_gained": list(map(finding_json, diff.findings_gained)) if effects else None,
        "findings_lost": list(map(finding_json, diff.findings_lost)) if effects else None,
        "not_compared": list(NOT_COMPARED),
    }
