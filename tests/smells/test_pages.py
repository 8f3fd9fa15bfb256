"""The example on every rule's page is run.

A `toml` block is a workbook: a table for each sheet, as `books.book` takes them, and its options under `[workbook]`.
The `text` block after it holds the rule's messages, in order, each followed by an indented `fix:` line if it has one.
A `toml` block with no `text` block is the remedy: laid over the example before it, it must give no finding.
"""

import re
import tomllib

import pytest
import sheetlattice
from books import book
from sheetlattice.smells import Settings, all_rules, lint

EXAMPLE = re.compile(r"```toml\n(.*?)```(?:(?:(?!```).)*```text\n(.*?)```)?", re.DOTALL)
RULES = pytest.mark.parametrize("rule", all_rules().values(), ids=list(all_rules()))


def findings(rule, tables):
    sheets = {name: cells for name, cells in tables.items() if name != "workbook"}
    return lint(sheetlattice.analyze(book(sheets, **tables.get("workbook", {}))).model, Settings(select=[rule.name]))


def overlaid(tables, changes):
    return {name: {**tables.get(name, {}), **changes.get(name, {})} for name in tables | changes}


@RULES
def test_the_page_has_a_summary_and_an_example(rule):
    assert rule.summary().endswith(".")
    assert any(said.strip() for _, said in EXAMPLE.findall(rule.page()))


@RULES
def test_the_example_gives_its_messages_and_the_remedy_gives_none(rule):
    tables = {}
    for text, said in EXAMPLE.findall(rule.page()):
        tables = tomllib.loads(text) if said else overlaid(tables, tomllib.loads(text))
        lines = [f"{found.message}\n" + f"  fix: {found.fix}\n" * bool(found.fix) for found in findings(rule, tables)]
        assert "".join(lines).split() == said.split(), "".join(lines)


@RULES
def test_a_fix_removes_its_finding(rule):
    for tables in (tomllib.loads(text) for text, said in EXAMPLE.findall(rule.page()) if said):
        for found in (found for found in findings(rule, tables) if found.fix):
            sheet = found.region.sheet
            cells = {key: value for key, value in tables[sheet].items() if key != found.region.a1}
            fixed = tables | {sheet: cells | {found.region.a1: found.fix}}
            assert found.region not in [left.region for left in findings(rule, fixed)]
