"""What the page holds, and what it must not."""

import base64
import json
import re
import zlib
from itertools import pairwise

import pytest
import shapes
from books import book
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sheetlattice import analyze
from sheetlattice.app.cli import main
from sheetlattice.serialize.report import data, report_html
from sheetlattice.serialize.report.folding import fold, unfolded

PAYROLL = {
    "Front": {
        "A1:B1": ["Who", "Pay"],
        "A2:A9": [f"n{number}" for number in range(8)],
        "B2:B9": [11, 12, 13, 14, 15, 16, 17, 18],
        "B5": "=INDEX(Staff!B2:B9,RANDBETWEEN(1,8))",
        "D2": "=B5+0",
        "F2": "=B2*2",
    },
    "Staff": {
        "A1:C1": ["Codename", "Salary", "Bonus"],
        "A2:A9": [f"Agent {number}" for number in range(8)],
        "B2:B9": list(range(731_001, 731_009)),
        "C2:C9": "=B2*0.4242",
        "C6": 98765,
    },
}
SECRETS = ("Codename", "Salary", "Bonus", "Agent", "73100", "0.4242", "98765")


def packed(html):
    return zlib.decompress(base64.b64decode(re.search(r'id="data">([^<]*)', html)[1])).decode()


def held(workbook, **options):
    return json.loads(packed(report_html(analyze(workbook).model, **options)))


def tile_at(sheet, row, column):
    return next(
        t for t in sheet["tiles"][::-1] if t["box"][0] <= row <= t["box"][2] and t["box"][1] <= column <= t["box"][3]
    )


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 3000), max_size=12), st.integers(1, 3000))
def test_folds_hide_no_edge(edges, last):
    starts = fold(edges, last, 22)
    assert (starts[0], starts[-1]) == (1, last + 1)
    assert all(a < b for a, b in pairwise(starts))
    assert {line for edge in edges for line in (edge - 1, edge) if 1 <= line <= last} <= set(unfolded(starts).tolist())
    assert len(starts) - 1 <= max(22, 6 * (len(edges) + 1))


def test_what_fits_is_not_folded():
    assert fold([2], 20, 22) == list(range(1, 22))


@pytest.mark.parametrize("shape", [shapes.ledger, shapes.checkerboard])
def test_size_does_not_follow_the_rows(shape):
    short, long = (len(report_html(analyze(shape(rows)).model)) for rows in (500, 5_000))
    assert long < short + 1_000 < 100_000


def test_a_pattern_keeps_its_hue_and_its_neighbours_differ():
    columns = {f"{letter}1:{letter}9": f"=$A1*{factor}" for factor, letter in enumerate("BCDEFGHIJ", 2)}
    (sheet,) = held(book({"S": {"A1:A9": 1, **columns, "H5": "=$A5-1"}}))["sheets"]
    assert all(a != b for a, b in pairwise(tile_at(sheet, 1, column)["hue"] for column in range(2, 11)))
    assert tile_at(sheet, 4, 8)["hue"] == tile_at(sheet, 6, 8)["hue"] != tile_at(sheet, 5, 8)["hue"]


def test_flows_count_blocks_and_follow_computed_references():
    sheets = {"A": {"A1:A2": 1}, "B": {"A1": "=A!A1+A!A2", "C1": "=A!A1*2"}, "C": {"A1": '=INDIRECT("B!"&"C1")'}}
    assert held(book(sheets))["flows"] == [[0, 1, 2], [1, 2, 1]]


def test_past_the_limit_texts_are_the_last_captions_to_go(monkeypatch):
    workbook = book({"S": {"A1:A4": "word", "B1:B4": 2, "C1:C4": "=B1*2"}}, results={"C1:C4": 4})
    for most, expected in {12: {"word", "2", "4"}, 11: {"word", "2"}, 7: {"word"}}.items():
        monkeypatch.setattr(data, "MOST_CAPTIONS_A_SHEET", most)
        assert {text for _, _, text, _ in held(workbook)["sheets"][0]["captions"]} == expected


def test_a_hidden_sheet_is_outlined_and_no_more():
    html = report_html(analyze(book(PAYROLL, hidden=["Staff"])).model)
    assert [secret for secret in SECRETS if secret in packed(html) + html] == []
    found = json.loads(packed(html))
    front, staff = found["sheets"]
    assert (staff["name"], staff["tables"][0]["box"]) == ("Staff", [1, 1, 9, 3])
    assert [6, 3, 6, 3] in [finding["box"] for finding in found["findings"] if finding["sheet"] == 1]
    assert tile_at(front, 2, 4)["guarded"]
    assert tile_at(front, 2, 6)["value"].startswith("number 22")


def test_a_hidden_sheet_is_shown_when_named():
    text = json.dumps(held(book(PAYROLL, hidden=["Staff"]), reveal=["staff"]))
    assert [secret for secret in SECRETS if secret not in text] == []


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pay.xlsx").write_bytes(book(PAYROLL, hidden=["Staff"]))
    return lambda *arguments: CliRunner().invoke(main, ["report", *arguments], catch_exceptions=False)


def test_the_command_writes_the_page_with_the_lint_settings(run, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.sheetlattice.lint]\nselect = ["volatile-function"]\n')
    assert run("pay.xlsx", "-o", "out.html", "--reveal", "Staff").exit_code == 0
    html = (tmp_path / "out.html").read_text("utf-8")
    assert "<title>pay.xlsx</title>" in html
    assert "Codename" in packed(html)
    assert {finding["rule"] for finding in json.loads(packed(html))["findings"]} == {"volatile-function"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pay.xlsx", "-o", "pay.xlsx"], "it is an input"),
        (["pay.xlsx", "-o", "out.html", "--reveal", "Stuff"], "no sheet 'Stuff'"),
        (["pay.xlsx", "-o", "nowhere/out.html"], "cannot write"),
        (["gone.xlsx", "-o", "out.html"], "gone.xlsx"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(run, tmp_path, arguments, cause):
    before = (tmp_path / "pay.xlsx").read_bytes()
    result = run(*arguments)
    assert (result.exit_code, result.output.count("\n")) == (2, 1)
    assert cause in result.output
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"pay.xlsx": before}
