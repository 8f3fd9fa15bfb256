"""The outputs that a change reaches, the findings gained and lost, and the command."""

import json

import pytest
import sheetlattice
from books import book
from click.testing import CliRunner
from sheetlattice.app.cli import main
from sheetlattice.serialize.changes import diff_text

ORDERS = {
    "A1": [["Item", "Qty", "Net", "Label"]],
    "A2": [[f"item {n}", n] for n in range(1, 21)],
    "C2:C21": "=B2*Rate",
    "D2:D21": '=A2&"!"',
    "C22": "=SUM(C2:C21)",
}
REPORT = {"A1": "=Orders!C22", "A2": 2, "A3": "=A2+1"}


def version(orders=ORDERS, rate="0.5", report=REPORT):
    return book({"Orders": orders, "Report": report}, names={"Rate": rate})


def reached(new):
    diff = sheetlattice.diff(version(), new)
    return [list(map(str, diff.outputs(change))) for change in diff.changes]


def test_outputs_are_exact_to_the_cell():
    assert reached(version(ORDERS | {"A7": "other"})) == [["Orders!D7"]]
    assert reached(version(ORDERS | {"B7": 99})) == [["Report!A1"]]
    assert reached(version(ORDERS | {"F1": "a note"})) == [[]]


def test_a_name_reaches_the_formulas_that_use_it():
    assert reached(version(rate="0.6")) == [["Report!A1"]]


def test_a_deleted_row_reaches_what_read_it():
    rows = [[f"item {n}", n] for n in range(1, 21) if n != 5]
    orders = {"A1": ORDERS["A1"], "A2": rows, "C2:C20": "=B2*Rate", "D2:D20": '=A2&"!"', "C21": "=SUM(C2:C20)"}
    assert reached(version(orders, report=REPORT | {"A1": "=Orders!C21"})) == [["Report!A1"]]


def test_findings_are_gained_and_lost():
    broken = version(ORDERS | {"C9": 500})
    diff, undone = sheetlattice.diff(version(), broken), sheetlattice.diff(broken, version())
    assert [str(found.region) for found in diff.findings_gained] == ["Orders!C9"]
    assert (diff.findings_lost, undone.findings_gained, undone.findings_lost) == ([], [], diff.findings_gained)


def test_a_finding_that_only_shifts_is_neither():
    old = book({"S": {"A1": range(20), "B1:B20": "=A1+A1", "B9": 500}})
    new = book({"S": {"A1": "Title", "A3": range(20), "B3:B22": "=A3+A3", "B11": 500}})
    diff = sheetlattice.diff(old, new)
    assert sheetlattice.analyze(old).findings
    assert (len(diff.changes), diff.findings_gained, diff.findings_lost) == (1, [], [])


@pytest.fixture
def run(tmp_path):
    (tmp_path / "old.xlsx").write_bytes(version())
    (tmp_path / "new.xlsx").write_bytes(version(ORDERS | {"C9": 500}))
    (tmp_path / "text.xlsx").write_text("not a workbook")

    def run(old, new, *options):
        return CliRunner().invoke(main, ["diff", str(tmp_path / old), str(tmp_path / new), *options])

    return run


def test_the_command_exits_with_1_only_for_an_edit_outside(run):
    assert run("old.xlsx", "old.xlsx").stdout.startswith("no changes\n")
    assert run("old.xlsx", "new.xlsx").exit_code == 0
    assert run("old.xlsx", "new.xlsx", "--allow", "Orders!C:C").exit_code == 0
    result = run("old.xlsx", "new.xlsx", "--allow", "Orders!B:B")
    lines = result.stdout.splitlines()
    assert result.exit_code == 1
    assert lines[1].endswith("=B9*Rate -> 500")
    assert {"    reaches Report!A1", "    not allowed: Orders!C9"} <= set(lines)
    assert lines[-1].startswith("not compared:")


def test_text_from_a_cell_stays_on_its_line():
    diff = sheetlattice.diff(version(), version(ORDERS | {"F1": 'a"\nnothing outside the allowed ranges'}))
    assert diff_text(diff, effects=False).splitlines()[1].endswith('"a\\" nothing outside the allowed ranges"')


def test_json(run):
    data = json.loads(run("old.xlsx", "new.xlsx", "--allow", "Report", "--format", "json").stdout)
    (change,) = data["changes"]
    assert (data["version"], data["findings_gained"][0]["region"]) == (1, "Orders!C9")
    assert (change["kind"], change["outside"], change["outputs"]) == ("formula overwritten", True, ["Report!A1"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("old.xlsx", "text.xlsx"), "NEW: "), (("old.xlsx", "new.xlsx", "--allow", "C9"), "needs its sheet")],
)
def test_bad_input_is_one_line(run, arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
