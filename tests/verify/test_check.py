import json
from pathlib import Path

import pytest
from books import book
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sheetlattice import AddressError, FormulaError, Region, analyze
from sheetlattice.app.cli import main
from sheetlattice.serialize.checks import check_json, check_text
from sheetlattice.verify.calc import compute
from sheetlattice.verify.check import check
from sheetlattice.verify.check.edited import Edited
from sheetlattice.workbook.sheet import Source
from verify.models import COLUMNS, ROWS, formulas, model_of, sheets

EXAMPLE = Path(__file__).parents[2] / "examples" / "orders.xlsx"


@pytest.fixture(scope="module")
def orders():
    return analyze(EXAMPLE).model


def alarms(checked):
    return {finding.rule: finding for finding in checked.findings if finding.severity.fails}


@pytest.mark.parametrize(
    ("cells", "formula", "rule", "fix"),
    [
        ("G2", "=Price!A2", "broken-reference", "=Prices!A2"),
        ("H1", "=SUMM(F2:F301)", "unknown-function", "=SUM(F2:F301)"),
        ("H1", "=Rate*2", "undefined-name", None),
        ("H1", "=ROUND(F2)", "argument-count", None),
        ("F302", "=SUM(F2:F300)", "short-range", "=SUM(F2:F301)"),
        ("G2:G301", "=VLOOKUP(C2,Prices!A2:C25,3,FALSE)", "drifting-anchor", "=VLOOKUP(C2,Prices!A$2:C$25,3,FALSE)"),
        ("G2:G320", "=D2*E2", "fill-past-end", None),
        ("F302", "=SUM(F2:F302)", "circular-reference", None),
        ("D5", "=F302", "circular-reference", None),
        ("D2:D301", "=ROW()", "overwritten-data", None),
        ("F212", "=D212*E212", "overwritten-data", None),
        ("F9", "=D9*E8", "inconsistent-formula", "=D9*E9"),
        ("H2", "=SUM(D2:D301*E2:E301)", "implicit-intersection", None),
        ("G2:G301", "=B2*D2", "arithmetic-on-text", None),
    ],
)
def test_a_fault_is_named(orders, cells, formula, rule, fix):
    checked = check(orders, f"Orders!{cells}", formula)
    assert not checked
    assert fix in (None, alarms(checked)[rule].fix)


@pytest.mark.parametrize(
    ("cells", "formula"),
    [
        ("G2:G301", "=F2/D2"),
        ("G2:G301", "=VLOOKUP(C2,Prices!$A$2:$C$25,2,FALSE)"),
        ("G2:G301", "=SUM(F$2:F2)"),
        ("G2:G400", '=IF(D2="","",D2*2)'),
        ("D302", "=SUM(D2:D301)"),
        ("F9", "=D9*E9"),
        ("G2:G301", "=D:D*E:E"),
        ("H2", "=SUMPRODUCT(D2:D301*E2:E301)"),
        ("H2", "{=SUM(D2:D301*E2:E301)}"),
        ("H2", "=max(byrow(D2:E301,sum))"),
    ],
)
def test_a_correct_formula_passes(orders, cells, formula):
    assert alarms(check(orders, f"Orders!{cells}", formula)) == {}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("D2*2", "=D2*2"),
        (" =sum(d2 , e2) ", "=SUM(D2,E2)"),
        ('=IF(D2>1,5;"a;b";D2)', '=IF(D2>1.5,"a;b",D2)'),
        ("=SUM({1,2;3,4})", "=SUM({1,2;3,4})"),
        ("=RC[-1]*R2C4", "=F2*$D$2"),
    ],
)
def test_the_text_is_read_as_it_was_meant(orders, typed, meant):
    assert check(orders, "Orders!G2", typed).formula == meant


def test_what_cannot_be_checked_is_refused_with_the_cause(orders):
    with pytest.raises(FormulaError, match=r"\) is missing"):
        check(orders, "Orders!G2", "=SUM(D2")
    with pytest.raises(AddressError, match="at most"):
        check(orders, "Orders", "=1")


def test_kinds_bounds_and_causes():
    checked = check(model_of({"A1": [2, 0, 4], "B1": [1, 1, 1]}), "C1:C3", "=B1/A1")
    assert checked.value.kinds == {"number", "#DIV/0!"}
    assert checked.value.bounds == pytest.approx((0.25, 0.5))
    assert [reason.region.a1 for reason in checked.value.reasons] == ["C2"]


def test_errors_that_would_spread_are_listed():
    checked = check(model_of({"A1": "=1+1", "B1": "=10/A1", "C1": "=A1+1"}), "A1", "=1-1")
    assert checked.dependents == 2
    assert checked.effects == ((Region.cell("S", 1, 2), {"#DIV/0!"}, True),)


def test_typed_results_that_the_formula_reproduces_are_no_alarm():
    cells = {"A1": [1, 2, 3], "B1": [2, 4, 6]}
    assert [finding.severity for finding in check(model_of(cells), "B1:B3", "=A1+A1").findings] == ["info"]
    assert "overwritten-data" in alarms(check(model_of(cells), "B1:B3", "=A1*A1"))
    assert "overwritten-data" in alarms(check(model_of(cells | {"D9": "=B1"}), "B1:B3", "=A1+A1"))


def test_part_of_an_array_cannot_be_written():
    model = model_of({"A1": [1, 2, 3]}, arrays={"B1:B3": "=A1:A3*2"}, spills={"D1:D3": "=A1:A3"})
    assert "part-of-array" in alarms(check(model, "B2", "=A2"))
    assert "part-of-array" not in alarms(check(model, "B1:B3", "=A1")) | alarms(check(model, "D1", "=A1"))


def test_a_hidden_sheet_is_not_quoted_unless_it_is_named():
    model = analyze(
        book({"S": {"A1": 1}, "Pay": {"A1": "Bonus", "B1": 4242}}, hidden=["Pay"], names={"Secret": "Pay!$B$1"})
    ).model
    checked = check(model, "Secret", "=S!A1")
    said = check_text(checked) + json.dumps(check_json(checked))
    assert "overwritten-data" in said
    assert "4242" not in said and "Bonus" not in said
    assert "4242" in check_text(check(model, "Pay!B1", "=S!A1"))


def test_only_what_depends_on_the_range_is_solved_again(orders):
    edited = Edited(orders, Region("Orders", 2, 7, 301, 7), Source("F2*2", 2, 7))
    assert all(edited.values.solved[block] is orders.values.solved[block] for block in orders.program.blocks)
    assert edited.values.evaluations == len(edited.values.segments(edited.block))
    assert orders.formula_at(Region.cell("Orders", 2, 7)) is None


@settings(max_examples=60)
@given(sheets(), st.data())
def test_the_edited_model_is_sound_for_the_workbook_as_it_would_be_written(cells, data):
    column, bottom = data.draw(st.sampled_from("B" + COLUMNS)), data.draw(st.integers(2, ROWS + 1))
    formula, place = (
        data.draw(formulas(column).filter(lambda text: column != "B" or "IND" not in text)),
        f"{column}2:{column}{bottom}",
    )
    model = model_of(cells)
    rest = {key: value for key, value in cells.items() if key != place}
    written, edited = (
        model_of(rest | {place: formula}),
        Edited(model, model.region(place), Source(formula[1:], 2, ord(column) - 64)),
    )
    whole = Region("S", 1, 1, ROWS + 1, 5)
    assert [(c.row, c.column, c.formula) for c in edited.cells(whole)] == [
        (c.row, c.column, c.formula) for c in written.cells(whole)
    ]
    for cell, value in compute(written, [whole]).items():
        assert edited.values.of(cell).admits(value)


def test_the_command_exits_with_1_on_a_warning_and_leaves_the_file():
    def run(*arguments):
        return CliRunner().invoke(main, ["check", str(EXAMPLE), *arguments])

    before = EXAMPLE.read_bytes()
    assert run("Orders!G2:G301", "-F2").exit_code == 0
    assert run("Orders!G2", "=SUM(").exit_code == 2
    faulty = run("Orders!F302", "=SUM(F2:F300)", "--format", "json")
    assert (faulty.exit_code, json.loads(faulty.stdout)["findings"][0]["rule"]) == (1, "short-range")
    assert EXAMPLE.read_bytes() == before
