"""The manual of the rules, from their docstrings. `python -m sheetlattice.serialize.findings_manual docs/rules`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from ..smells import Rule, all_rules

_INDEX = """# Rules

Each page is made from the docstring of its rule. In an example, a TOML table is a sheet: a formula given for a range
is filled over it, and a list is laid out from its cell. [Linting](../lint.md) says how to choose rules.

| rule | category | severity | what it finds |
| --- | --- | --- | --- |
"""


def rule_page(rule: type[Rule]) -> str:
    page = f"# {rule.name}\n\nCategory: {rule.category}. Severity: {rule.severity}.\n\n{rule.page()}\n"
    if thresholds := rule.thresholds():
        settings = "".join(f"{name} = {json.dumps(default)}\n" for name, default in thresholds.items())
        page += f"\n## Settings\n\n```toml\n[tool.sheetlattice.lint.thresholds.{rule.name}]\n{settings}```\n"
    return page


def manual(rules: Iterable[type[Rule]]) -> dict[str, str]:
    """The text of each file, by its name."""
    pages, index = {}, _INDEX
    for rule in rules:
        pages[f"{rule.name}.md"] = rule_page(rule)
        index += f"| [{rule.name}]({rule.name}.md) | {rule.category} | {rule.severity} | {rule.summary()} |\n"
    return pages | {"README.md": index}


if __name__ == "__main__":
    for name, text in manual(all_rules().values()).items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
