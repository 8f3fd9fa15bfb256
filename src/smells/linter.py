"""Running the rules, and turning what they yield into findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ..analysis.model import Model
from ..formula import Region
from .finding import Category, Finding, Severity
from .rule import Rule, Violation
from .scope import Scope
from .settings import Settings


def lint(model: Model, settings: Settings | None = None, *, within: Iterable[Region] | None = None) -> list[Finding]:
    """The findings by sheet, row, column and rule. With `within`, only those that meet these regions."""
    settings = settings or Settings()
    scope = Scope(model, within, settings.reveal)
    found: list[tuple[Rule, Violation]] = []
    for rule in settings.rules():
        once: dict[Region, Violation] = {}
        for violation in rule.check(scope):
            once.setdefault(violation.region, violation)
        found += [(rule, violation) for violation in once.values() if scope.meets(violation.region)]
    findings = [_finding(scope, settings, rule, violation) for rule, violation in _most_specific(found)]
    tabs = {sheet.name: place for place, sheet in enumerate(model.workbook.sheets)}
    return sorted(findings, key=lambda finding: (tabs[finding.region.sheet], finding.region, finding.rule))


def _most_specific(found: list[tuple[Rule, Violation]]) -> list[tuple[Rule, Violation]]:
    """Without what a general rule says of the same cells as another rule of its category."""
    explained: defaultdict[str, set[Region]] = defaultdict(set)
    kept = []
    for rule, violation in sorted(found, key=lambda pair: pair[0].general):
        if not (rule.general and violation.region in explained[rule.category]):
            kept.append((rule, violation))
            if (violation.severity or rule.severity).fails:
                explained[rule.category].add(violation.region)
    return kept


def _finding(scope: Scope, settings: Settings, rule: Rule, violation: Violation) -> Finding:
    region, says, fix, severity, metric, risk, quotes = violation
    if scope.withholds(region) or any(map(scope.withholds, quotes)):
        summary = rule.summary().removesuffix(".")
        message, fix = f"{scope.name(region)}: {summary[0].lower()}{summary[1:]} (details are on a hidden sheet)", None
    else:
        message = f"{scope.name(region)} {says}"
    severity = Severity(settings.severity[rule.name]) if rule.name in settings.severity else severity or rule.severity
    return Finding(rule.name, Category(rule.category), severity, region, message, fix, metric, risk)
