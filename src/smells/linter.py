"""Running the rules, and turning what they yield into findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter

from ..analysis.model import Model
from ..formula import Region
from .finding import Category, Finding, Severity
from .rule import Rule, Violation
from .scope import Scope
from .settings import Settings

_FAILING = frozenset(severity for severity in Severity if severity.fails)


def lint(model: Model, settings: Settings | None = None, *, within: Iterable[Region] | None = None) -> list[Finding]:
    """The findings by sheet, row, column and rule. With `within`, only those that meet these regions."""
    settings = settings or Settings()
    scope = Scope(model, within, settings.reveal)
    by_sheet: dict[str, list[Finding]] = {sheet.name: [] for sheet in model.workbook.sheets}
    for rule, violations in sorted(_violations(scope, settings.rules()), key=lambda pair: pair[0].name):
        for finding in _findings(scope, settings, rule, violations):
            by_sheet[finding.region.sheet].append(finding)
    scope.forget()
    return [finding for findings in by_sheet.values() for finding in sorted(findings, key=attrgetter("region"))]


def _violations(scope: Scope, rules: list[Rule]) -> Iterator[tuple[Rule, list[Violation]]]:
    """Each rule's, one for a region. A general rule keeps quiet where another of its category has given a warning."""
    explained: defaultdict[str, set[Region]] = defaultdict(set)
    # Consistency keeps arrays as long as the workbook, so it waits until others have had the structure worked out.
    for rule in sorted(rules, key=lambda rule: (rule.general, rule.category == Category.CONSISTENCY)):
        once: dict[Region, Violation] = {}
        for violation in rule.check(scope):
            once.setdefault(violation.region, violation)
        kept = [*once.values()] if scope.regions is None else [v for v in once.values() if scope.meets(v.region)]
        if rule.general:
            kept = [found for found in kept if found.region not in explained[rule.category]]
        usual = rule.severity
        explained[rule.category].update([found.region for found in kept if (found.severity or usual) in _FAILING])
        yield rule, kept


def _findings(scope: Scope, settings: Settings, rule: Rule, violations: list[Violation]) -> Iterator[Finding]:
    name, category, usual = rule.name, Category(rule.category), rule.severity
    chosen = Severity(settings.severity[name]) if name in settings.severity else None
    for found in violations:
        region, fix = found.region, found.fix
        if scope.withholds(region) or (found.quotes and any(map(scope.withholds, found.quotes))):
            message, fix = partial(_withheld, scope, region, rule), None
        else:
            message = partial(_message, scope, region, found.says)
        yield Finding(name, category, chosen or found.severity or usual, region, message, fix, found.metric, found.risk)


def _message(scope: Scope, region: Region, says: str) -> str:
    return f"{scope.name(region)} {says}"


def _withheld(scope: Scope, region: Region, rule: Rule) -> str:
    summary = rule.summary().removesuffix(".")
    return f"{scope.name(region)}: {summary[0].lower()}{summary[1:]} (details are on a hidden sheet)"
