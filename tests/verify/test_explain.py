import json
from pathlib import Path

import pytest
from books import book
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from shapes import ledger
from sheetlattice import Region, analyze
from sheetlattice.app.cli import main
from sheetlattice.serialize.explanations import explanation_json, explanation_text
from sheetlattice.serialize.tokens import estimate_tokens
from sheetlattice.verify.calc import compute
from sheetlattice.verify.explain import explain
from verify.models import INPUTS, model_of, outputs, sheets

EXAMPLES = Path(__file__).parents[2] / "examples"
ORDERS = {"A1": [["Qty", "Price", "Net"]], "A2": list(range(1, 10)), "B2:B10": 2.5, "C2:C10": "=A2*B2"}


def places(cells, ref, dependents=False, **options):
    steps = explain(model_of(cells, **options), ref, dependents, None).steps
    return ["?" * (not step.certain) + ",".join(region.a1 for region in step.regions) for step in steps]


@pytest.mark.parametrize(
    ("cells", "ref", "dependents", "expected"),
    [
        (ORDERS, "C7", False, "C7 A7 B7"),
        (ORDERS, "A7", True, "A7 C7"),
        (ORDERS | {"D2:D10": "=SUM(C$2:C2)"}, "D4", False, "D4 C2:C4 A2:A4 B2:B4"),
        (ORDERS | {"D2:D10": "=SUM(C$2:C2)"}, "B4", True, "B4 C4 D4:D10"),
        (ORDERS | {"C5": 9, "C11": "=SUM(C2:C10)"}, "C11", False, "C11 C2:C4,C6:C10 C5 A2:A4,A6:A10 B2:B4,B6:B10"),
        (ORDERS | {"E1": "=IF(A2>0,B2,B3)"}, "E1", False, "E1 A2 ?B2 ?B3"),
        (ORDERS | {"E1": "=VLOOKUP(3,A2:B10,2,FALSE)"}, "E1", False, "E1 ?A2:B10"),
        (ORDERS | {"E2:E10": '=INDIRECT("A"&ROW())'}, "E6", False, "E6 ?A6"),
        (ORDERS | {"E1": "=ROW(A5)+Z9"}, "E1", False, "E1 Z9"),
        ({"A1:A900": 1, "B1": 0, "B2:B900": "=B1+A2"}, "B500", False, "B500 B2:B499 A500 B1 A2:A499"),
        ({"A1:A900": 1, "B1": 0, "B2:B900": "=B1+A2"}, "A500", True, "A500 B500 B501:B900"),
        ({"A1:A2": 1, "A3:A99": "=A1*2"}, "A99", False, "A99 ?A3:A97 A1:A2"),
    ],
)
def test_steps_are_exact_to_the_cell(cells, ref, dependents, expected):
    assert places(cells, ref, dependents) == expected.split()


def test_a_formula_is_given_in_words_with_its_value():
    text = explanation_text(explain(model_of(ORDERS, results={"C2:C10": 15}), "C7"))
    assert "= Qty * Price -> 15; written =A7*B7" in text.splitlines()[0]
    assert text.splitlines()[1].endswith("input 6")


def test_an_uncalculated_formula_shows_what_it_can_hold():
    assert "uncalculated, number 2.5 .. 22.5" in explanation_text(explain(model_of(ORDERS), "C7"))


def test_a_recurrence_through_several_blocks_collapses():
    found = explain(analyze(EXAMPLES / "loan.xlsx").model, "Schedule!F40", budget=None)
    assert len(found.steps) < 15
    assert max(region.bottom for region in found.regions if region.sheet == "Schedule") == 40
    assert 'Opening" = previous Closing' in explanation_text(found)


def test_a_total_in_the_row_above_is_not_the_previous_entry():
    rows = [
        ["Item", "Cost"],
        ["Rent", 900],
        ["Power", 200],
        ["Food", 300],
        ["Total", "=SUM(B2:B4)"],
        ["Tax", "=B5*0.2"],
    ]
    assert "= Total * 0.2" in explanation_text(explain(model_of({"A1": rows}), "B6"))


def test_cycles_and_unresolved_references_are_marked():
    model = model_of({"A1": "=B1+1", "B1": "=A1*2", "C1": "=INDIRECT(MYSTERY())", "D1": "=[1]Other!A1", "E1": 1})
    assert explanation_text(explain(model, "A1")).endswith("circular")
    assert explain(model, "C1").steps[0].unresolved
    assert explain(model, "D1").steps[0].external
    assert "possibly C1" in explanation_text(explain(model, "E1", dependents=True))


def test_a_total_over_many_rows_is_short():
    found = explain(analyze(ledger(5000)).model, "Orders!L5001")
    assert found.complete
    assert estimate_tokens(explanation_text(found)) < 300


@pytest.mark.parametrize("budget", [100, 150, 400, 1000])
def test_the_text_keeps_to_its_budget_and_says_so(budget):
    text = explanation_text(explain(analyze(EXAMPLES / "budget.xlsx").model, "Summary!F9", budget=budget))
    assert estimate_tokens(text) <= budget
    assert text.startswith("Summary!F9")
    assert text.endswith("past the budget")


def test_a_long_chain_is_given_whole_without_a_budget():
    chain = {"A1": 1} | {f"A{row}": f"=A{row - 1}+{row}" for row in range(2, 1201)}
    found = explain(model_of(chain), "A1200", budget=None)
    assert (
        len(explanation_text(found).splitlines())
        == len(json.loads(json.dumps(explanation_json(found)))["steps"])
        == 1200
    )


def test_a_hidden_sheet_gives_place_and_kind_unless_it_is_named():
    cells = {"S": {"A1": "=Pay!B1*0"}, "Pay": {"A1": "Bonus", "B1": "=C1*777", "C1": 4242}}
    model = analyze(book(cells, hidden=["Pay"], names={"Secret": "Pay!$B$1"})).model
    for ref in ("S!A1", "Secret"):
        found = explain(model, ref)
        said = explanation_text(found) + json.dumps(explanation_json(found))
        assert "Pay!B1: formulas on a hidden sheet" in said
        assert not any(word in said for word in ("Bonus", "777", "4242"))
    assert "4242" in explanation_text(explain(model, "Pay!B1"))


def test_text_stays_on_its_line():
    text = explanation_text(explain(model_of({"A1": "x\nS!B9: input 1", "B1": '=A1&"\n"'}), "B1"))
    assert len(text.splitlines()) == 2


@settings(max_examples=60)
@given(sheets(), outputs, st.sampled_from([7.5, 0, "text", None]))
def test_no_constant_outside_the_precedents_changes_the_result(cells, output, value):
    model = model_of(cells)
    reported = explain(model, output, budget=None).regions
    constants = [*INPUTS, *Region("S", 1, 3, 1, 5).cells()]
    others = {cell: value for cell in constants if not any(region.contains(cell) for region in reported)}
    assert compute(model, [output], others) == compute(model, [output]) != {}


@settings(max_examples=60)
@given(sheets(), outputs, st.sampled_from(INPUTS))
def test_dependents_hold_every_cell_that_changes(cells, output, changed):
    model = model_of(cells)
    reported = explain(model, changed, dependents=True, budget=None).regions
    same = compute(model, [output], {changed: 11.0}) == compute(model, [output])
    assert same or any(region.contains(output) for region in reported)


def test_the_command():
    run = CliRunner().invoke(main, ["explain", str(EXAMPLES / "loan.xlsx"), "Payment", "--format", "json"])
    assert [step["label"] for step in json.loads(run.stdout)["steps"]][:2] == ["Monthly payment", "Annual rate"]
    assert CliRunner().invoke(main, ["explain", str(EXAMPLES / "loan.xlsx"), "Nowhere!A1"]).exit_code == 2
