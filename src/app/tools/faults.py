"""Lint findings as a model is told them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...analysis.model import Model
from ...formula import Region
from ...formula.region import quote_sheet
from ...serialize.display import one_line
from ...smells import Category, Finding, Settings, Severity, lint
from .tool import Reply


def faults(model: Model, within: Sequence[Region] | None) -> list[Finding]:
    """The gravest first, and each rule's first before any rule's second. Matters of taste are left out."""
    settings = Settings(ignore=[Category.STYLE], reveal=[region.sheet for region in within or ()])
    findings = [f for f in lint(model, settings, within=within) if f.severity.fails or f.category != Category.RISK]
    findings.sort(key=lambda found: found.region.size)  # one odd cell among many is likelier a slip than a block is
    turns: Counter[str] = Counter()
    ranks: list[tuple[int, int, int]] = []
    for found in findings:
        turns[found.rule] += 1
        ranks.append((list(Severity).index(found.severity), turns[found.rule], len(ranks)))
    return [findings[place] for _, _, place in sorted(ranks)]


def told(findings: Sequence[Finding], within: Sequence[Region] | None, most: int) -> Reply:
    """The first few in full, like beside like so that they can be compared, and a count of the rest."""
    kinds = list(dict.fromkeys((found.severity, found.rule) for found in findings[:most]))
    shown, rest = sorted(findings[:most], key=lambda found: kinds.index((found.severity, found.rule))), findings[most:]
    sheet = f"{quote_sheet(within[0].sheet)}!" if within and len(within) == 1 else ""
    lines = [one_line(f"{f.severity}: {f.message.removeprefix(sheet)}" + f"; fix {f.fix}" * bool(f.fix)) for f in shown]
    lines.append(f"others: {tally(rest)}" if rest else "no others")  # or a model lints each part of the range again
    return Reply("\n".join(lines), len(shown))


def tally(findings: Sequence[Finding]) -> str:
    return ", ".join(f"{count} {rule}" for rule, count in Counter(found.rule for found in findings).items())
