"""Findings as text and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..smells import Finding, Severity
from ..smells.wording import counted
from .display import one_line

VERSION = 1

Findings = Mapping[str, Sequence[Finding]]
"""By the path of the workbook."""


def finding_line(found: Finding) -> str:
    return f"{found.severity} {found.rule}: {found.message}"


def finding_lines(findings: Iterable[Finding], prefix: str = "") -> Iterator[str]:
    """A line for each finding, and another for its fix."""
    for found in findings:
        yield one_line(prefix + finding_line(found))
        if found.fix:
            yield f"  fix: {one_line(found.fix)}"


def findings_text(books: Findings, *, info: bool = True, accepted: int = 0) -> str:
    """Without `info`, findings of that severity are only counted. `accepted` is how many a baseline has taken out."""
    lines: list[str] = []
    for path, findings in books.items():
        lines += finding_lines((found for found in findings if info or found.severity.fails), f"{path}: ")
    counts = Counter(found.severity for findings in books.values() for found in findings)
    tally = [counted(counts[severity], severity) for severity in Severity if severity.fails and counts[severity]]
    tally = tally or ["no errors or warnings"]
    if counts[Severity.INFO]:
        tally.append(f"{counts[Severity.INFO]:,} info" + " (shown with --info)" * (not info))
    if accepted:
        tally.append(f"{accepted:,} in the baseline")
    return "\n".join([*lines, ", ".join(tally)])


def finding_json(found: Finding) -> dict[str, Any]:
    return {
        "rule": found.rule,
        "category": found.category.value,
        "severity": found.severity.value,
        "region": str(found.region),
        "message": found.message,
        "fix": found.fix,
        "metric": found.metric,
        "risk": found.risk and found.risk.value,
    }


def findings_json(books: Findings) -> dict[str, Any]:
    listed = [{"path": path, "findings": list(map(finding_json, findings))} for path, findings in books.items()]
    return {"version": VERSION, "workbooks": listed}
