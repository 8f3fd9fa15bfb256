"""Settings, outside rules, hidden sheets, the baseline and the command."""

import json
import re
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import sheetlattice
from books import book
from click.testing import CliRunner
from sheetlattice.app.cli import main
from sheetlattice.serialize.findings_manual import manual
from sheetlattice.smells import Baseline, Settings, SettingsError, all_rules, lint, registry

ROOT = Path(__file__).parents[2]


def orders(top=1, **changes):
    """A table whose header is in the given row, with a constant in its fourth record."""
    first, last = top + 1, top + 12
    cells = {
        f"A{top}": [["Item", "Qty", "Secret"]],
        f"A{first}": list("abcdefghijkl"),
        f"B{first}": list(range(3, 15)),
        f"C{first}:C{last}": f"=B{first}*B{first}",
    }
    return cells | {f"C{top + 4}": 987} | changes


def analysed(cells, **options):
    model = sheetlattice.analyze(book({"Front": {"A1": 1}, "Orders": cells}, **options)).model
    return model, lint(model, Settings(select=["consistency"]))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bad one.xlsx").write_bytes(book({"Orders": orders()}))
    Path("good.xlsx").write_bytes(book({"Orders": orders(C5="=B5*B5")}))
    return lambda *arguments: CliRunner().invoke(main, ["lint", *arguments], catch_exceptions=False)


def test_the_narrower_word_wins():
    def names(**words):
        return [rule.name for rule in Settings(**words).rules()]

    assert names(select=["short-range"], ignore=["consistency"]) == ["short-range"]
    assert set(all_rules()) - set(names(ignore=["short-range"])) == {"short-range"}
    assert names(select=["risk"], ignore=["risk"]) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("selct = []", "did you mean select"),
        ("select = 'risk'", "must be a list"),
        ("ignore = ['short-rang']", "did you mean short-range"),
        ("severity.short-range = 'fatal'", "not a severity"),
        ("thresholds.inconsistent-formula.end_suport = 3", "did you mean end_support"),
        ("thresholds.inconsistent-formula.end_support = true", "whole number"),
        ("thresholds.inconsistent-formula = 3", "expected a table"),
        ("[tool.sheetlattice.lnt]", "did you mean lint"),
        ("select = [", "pyproject.toml"),
    ],
)
def test_a_mistake_in_the_settings_is_an_error(run, text, cause):
    Path("pyproject.toml").write_text(f"[tool.sheetlattice.lint]\n{text}")
    result = run("good.xlsx")
    assert result.exit_code == 2
    assert cause in result.stderr


def test_settings_are_found_in_a_folder_above(run, monkeypatch):
    Path("pyproject.toml").write_text("[tool.sheetlattice.lint]\nseverity.constant-over-formula = 'info'")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    result = run("../bad one.xlsx", "--info")
    assert result.exit_code == 0
    assert "info constant-over-formula" in result.stdout


def test_an_outside_rule_is_found_by_entry_point_and_takes_thresholds(monkeypatch):
    entry = EntryPoint("x", "exact_comparison:ExactComparison", registry.ENTRY_POINTS)
    monkeypatch.setattr(registry, "entry_points", lambda group: [entry])
    monkeypatch.setattr("sheetlattice.smells.settings.all_rules", all_rules.__wrapped__)
    analysis = sheetlattice.analyze(book({"S": {"C1": "=SUM(A1:A3)=B1"}}))
    assert analysis.lint(Settings(["exact-comparison"])) == []
    assert len(analysis.lint(Settings(["exact-comparison"], thresholds={"exact-comparison": {"least_sums": 1}}))) == 1


@pytest.mark.parametrize(("target", "cause"), [("nowhere:Rule", "does not load"), ("json:loads", "is not a Rule")])
def test_a_broken_entry_point_is_named(monkeypatch, target, cause):
    monkeypatch.setattr(registry, "entry_points", lambda group: [EntryPoint("x", target, group)])
    with pytest.raises(SettingsError, match=cause):
        all_rules.__wrapped__()


def test_a_hidden_sheet_gives_place_and_kind_alone():
    model, [found] = analysed(orders(), hidden=["Orders"])
    assert found.message.startswith("Orders!C5: a constant interrupts")
    assert not re.search("987|Secret|=", found.message)
    assert found.fix is None
    [shown] = lint(model, Settings(["consistency"], reveal=["orders"]))
    assert "987" in shown.message


def test_text_in_a_cell_cannot_start_a_line_of_its_own():
    _, [found] = analysed(orders(C1="Net\nerror fake: x"))
    assert "\n" not in found.message


def test_a_baseline_survives_inserted_rows_and_hides_nothing_new():
    baseline = Baseline().accepting("b", *analysed(orders()))
    assert baseline.new("b", *analysed(orders(top=4))) == []
    assert [found.region.a1 for found in baseline.new("b", *analysed(orders(top=4, C12=987)))] == ["C12"]
    assert len(baseline.new("b", *analysed(orders(C5=988)))) == 1
    assert len(baseline.new("another", *analysed(orders()))) == 1
    assert "987" not in baseline.dumps()


def test_a_baseline_survives_a_row_that_cuts_a_block_in_two():
    def volatile(cells):
        model = sheetlattice.analyze(book({"S": cells})).model
        return model, lint(model, Settings(["multiple-operations"]))

    baseline = Baseline().accepting("b", *volatile({"B1:B9": "=A1*A1+A1/A1-A1*A1"}))
    model, findings = volatile({"B1": "=A1*A1+A1/A1-A1*A1", "B3:B10": "=A3*A3+A3/A3-A3*A3"})
    assert findings
    assert baseline.new("b", model, findings) == []


def test_accepting_keeps_the_other_workbooks_of_the_baseline(run):
    assert run("bad one.xlsx", "--baseline", "accepted.json").exit_code == 2
    assert run("bad one.xlsx", "--baseline", "accepted.json", "--accept").exit_code == 0
    assert run("good.xlsx", "--baseline", "accepted.json", "--accept").exit_code == 0
    assert run("bad one.xlsx", "--baseline", "accepted.json").exit_code == 0


@pytest.mark.parametrize("content", [b"{}", b"[1]", b"\xff", b'{"sheetlattice_baseline": 99}'])
def test_accepting_never_overwrites_another_file(run, content):
    Path("mine.json").write_bytes(content)
    assert run("good.xlsx", "--baseline", "mine.json", "--accept").exit_code == 2
    assert Path("mine.json").read_bytes() == content


def test_exit_codes_and_an_unreadable_file_among_others(run):
    assert run("good.xlsx").exit_code == 0
    assert run("good.xlsx", "bad one.xlsx").exit_code == 1
    result = run("missing.xlsx", "bad one.xlsx")
    assert result.exit_code == 2
    assert "missing.xlsx" in result.stderr
    assert "fix: =B5*B5" in result.stdout


def test_json(run):
    data = json.loads(run("bad one.xlsx", "--select", "consistency", "--format", "json").stdout)
    [found] = data["workbooks"][0]["findings"]
    assert (data["version"], found["region"], found["fix"]) == (1, "Orders!C5", "=B5*B5")


def test_sarif(run):
    Path("bad one.xlsx").write_bytes(book({"Orders": orders(C1="[Net](x) {0}")}))
    log = json.loads(run("bad one.xlsx", "missing.xlsx", "--select", "consistency", "--format", "sarif").stdout)
    [only] = log["runs"]
    [result] = only["results"]
    assert only["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "constant-over-formula"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "bad%20one.xlsx"
    assert r"\[Net\](x) {{0}}" in result["message"]["text"]
    assert not only["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize("name", ["budget", "loan", "quote_mended"])
def test_the_clean_examples_give_no_warning(run, name):
    assert run(str(ROOT / "examples" / f"{name}.xlsx")).exit_code == 0


def test_the_rule_pages_are_up_to_date():
    pages = {path.name: path.read_text("utf-8") for path in (ROOT / "docs" / "rules").iterdir()}
    assert pages == manual(all_rules().values()), "run: python -m sheetlattice.serialize.findings_manual docs/rules"


def test_the_tutorial_shows_the_example_rule_whole():
    source = (ROOT / "examples" / "exact_comparison.py").read_text("utf-8")
    assert source in (ROOT / "docs" / "writing-a-rule.md").read_text("utf-8")
    assert len(source.splitlines()) <= 25
