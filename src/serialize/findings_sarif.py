"""Findings as SARIF 2.1.0, the format that code review tools read.

A workbook has no lines, so the file is the physical location and the cells are a logical one.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..smells import Finding, Rule, Severity
from .findings import Findings, finding_json

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def findings_sarif(books: Findings, rules: Mapping[str, type[Rule]], failures: Mapping[str, str]) -> dict[str, Any]:
    """`failures` gives the cause for each workbook that could not be read."""
    used = sorted({found.rule for findings in books.values() for found in findings})
    driver = {"name": "sheetlattice", "version": version("sheetlattice"), "rules": [_rule(rules[n]) for n in used]}
    notes = [
        {"level": "error", "message": _message(cause), "locations": [_location(path)]}
        for path, cause in failures.items()
    ]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": notes}],
        "results": [_result(path, found, used.index(found.rule)) for path in books for found in books[path]],
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: type[Rule]) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "defaultConfiguration": {"level": LEVELS[rule.severity]},
        "properties": {"tags": [str(rule.category)]},
    }


def _result(path: str, found: Finding, rule_index: int) -> dict[str, Any]:
    cells = {"name": found.region.a1, "fullyQualifiedName": str(found.region), "kind": "element"}
    details = finding_json(found)
    return {
        "ruleId": found.rule,
        "ruleIndex": rule_index,
        "level": LEVELS[found.severity],
        "message": _message(found.message + (f"; fix: {found.fix}" if found.fix else "")),
        "locations": [_location(path) | {"logicalLocations": [cells]}],
        "properties": {key: details[key] for key in ("fix", "metric", "risk") if details[key] is not None},
    }


def _location(path: str) -> dict[str, Any]:
    file = Path(path)
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix(), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}}}


def _message(text: str) -> dict[str, str]:
    """In a message, square brackets would make a link and braces a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
