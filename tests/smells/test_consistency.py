"""What the consistency rules report, and above all what they leave alone."""

import copy
import gc
import pickle
import random
import weakref

import pytest
import sheetlattice
from books import book
from sheetlattice.formula import Region
from sheetlattice.smells import Settings, lint

CONSISTENCY = Settings(select=["consistency"])
LIST = {
    "A1": [["Item", "Qty", "Price", "Net"]],
    "A2": list("abcdefgh"),
    "B2": [3, 11, 4, 17, 5, 9, 26, 6],
    "C2:C9": 2.5,
}
FILLED = LIST | {"D2:D9": "=B2*C2"}
MONTHS = {"A1": [["Sales", 120, 135, 150, 171, 166, 190, 204], ["Costs", 80, 88, 93, 99, 104, 111, 117]]}
GROUPS = {
    "A1": [["Item", "Cost"], ["a", 11], ["b", 23], ["Sub", "=SUM(B2:B3)"], ["c", 7], ["d", 19], ["Sub", "=SUM(B5:B6)"]]
}
SECTIONS = {
    "A1": [["Item", "Qty", "Price", "Net"]],
    **{f"A{row}": [["a", row, 2.5], ["b", 7, 4], ["Part", f"=SUM(B{row}:B{row + 1})"]] for row in (2, 5, 8, 11)},
    **{f"D{row}:D{row + 1}": f"=B{row}*C{row}" for row in (2, 5, 8, 11)},
    **{f"D{row + 2}": f"=SUM(D{row}:D{row + 1})" for row in (2, 5, 8, 11)},
}
"""Pairs of items, each with a subtotal."""
TYPED_TOTAL = {"A1": [["Item", "Cost"], ["a", 117], ["b", 236], ["Total", 353]], "D1": "=B4*2"}

SOUND = {
    "short sections with subtotals": SECTIONS,
    "a row of subtotals beside codes": LIST | {"D2:E9": "=$B2*2", "D6:E6": "=SUM(D2:D5)"},
    "a typed total among typed figures": TYPED_TOTAL,
    "a ratio in a row of totals": MONTHS | {"B3:H3": "=SUM(B1:B2)", "E3": "=D3/C3"},
    "a ratio to another list": LIST | {"E2:E9": "=C2*2", "D2:D9": "=B2/E2"},
    "a filled column with its total": FILLED | {"A10": "Total", "D10": "=SUM(D2:D9)"},
    "a total that takes in a spacer row": FILLED | {"D11": "=SUM(D2:D10)"},
    "a total with room to grow": FILLED | {"F1": "=SUM(D2:D999)"},
    "an opening balance": LIST | {"D2": 100, "D3:D9": "=D2+B3"},
    "a running total that starts differently": LIST | {"D2": "=B2", "D3:D9": "=D2+B3"},
    "a growing range": LIST | {"D2:D9": "=SUM(B$2:B2)"},
    "a moving average": LIST | {"D4:D9": "=AVERAGE(B2:B4)"},
    "a change from the row above": LIST | {"D2:D9": "=IF(A2=A1,0,B2)"},
    "a sparse input": LIST | {"E2": 0.1, "D2:D9": "=B2*(1-E2)"},
    "actuals and then a forecast": MONTHS | {"E1:H1": "=D1*1.05", "E2:H2": "=E1*0.6"},
    "a step in a rate that is carried forward": {"A1": 0.05, "B1:H1": "=A1", "E1": 0.06},
    "a search of the rows below": LIST | {"D2:D9": "=MATCH(A2,A3:A9,0)"},
    "quarters of a year": MONTHS | {"J1": "=SUM(B1:D1)", "K1": "=SUM(E1:G1)"},
    "subtotals among row formulas": FILLED | {"A5": "Subtotal", "B5": None, "C5": None, "D5": "=SUM(D2:D4)"},
    "a total of subtotals": GROUPS | {"B8": "=B4+B7"},
    "a halved total": GROUPS | {"B8": "=SUM(B2:B7)/2"},
    "nested SUBTOTALs": GROUPS | {"B4": "=SUBTOTAL(9,B2:B3)", "B7": "=SUBTOTAL(9,B5:B6)", "B8": "=SUBTOTAL(9,B2:B7)"},
    "a year above a total's list": {"A1": [["Item", 2024], ["a", 5], ["b", 7], ["c", 9], ["Total", "=SUM(B2:B4)"]]},
    "a cell left out and then subtracted": LIST | {"B10": "=SUM(B2:B8)-B9"},
    "a lookup that stops above the total": LIST | {"A10": "Total", "B10": 81, "F1": '=VLOOKUP("c",A2:B9,2,0)'},
    "a sum range given by its corner": LIST | {"F1": '=SUMIF(A2:A9,"a",B2)'},
    "one column against itself": LIST | {"F1": '=COUNTIFS(B2:B8,">3",B3:B9,">3")'},
    "years over an interpolation": {"A1": [[2020, 2025, 2030], [4, "=(A2+C2)/2", 9]]},
}

FAULTY = {
    "a slip in a short section": (SECTIONS | {"D6": "=B6*C5"}, "inconsistent-formula", "D6", "=B6*C6"),
    "a subtotal in an item's place": (FILLED | {"D6": "=SUM(D2:D5)"}, "inconsistent-formula", "D6", "=B6*C6"),
    "a blank input left out": (
        LIST | {"D2:D9": "=B2+C2", "C5": None, "D5": "=B5"},
        "inconsistent-formula",
        "D5",
        "=B5+C5",
    ),
    "a stray blank cell": (LIST | {"D2:D9": "=B2+C2", "D5": "=B5+C5+G7"}, "inconsistent-formula", "D5", "=B5+C5"),
    "a typed total under a calculated one": (
        GROUPS | {"A9": [["e", 117], ["f", 236], ["g", 41], ["Total", 394]]},
        "typed-total",
        "B12",
        "=SUM(B9:B11)",
    ),
    "a rate that slides in a branch": (
        LIST | {"F1": 0.2, "D2:D9": '=IF(A2="",0,B2*F1)'},
        "drifting-anchor",
        "D2:D9",
        '=IF(A2="",0,B2*F$1)',
    ),
    "a total that slides into its list": (
        LIST | {"B1": "=SUM(B2:B9)", "D2:D9": "=B2/B1"},
        "drifting-anchor",
        "D2:D9",
        "=B2/B$1",
    ),
    "a header that slides into its table": (
        LIST | {"F2:F5": '=INDEX($B$2:$C$9,1,MATCH("Qty",$B1:$C1,0))'},
        "drifting-anchor",
        "F2:F5",
        '=INDEX($B$2:$C$9,1,MATCH("Qty",$B$1:$C$1,0))',
    ),
    "keys shorter than their table": (
        LIST | {"F1": '=INDEX(A2:C9,MATCH("c",A2:A8,0),2)'},
        "short-lookup",
        "F1",
        '=INDEX(A2:C9,MATCH("c",A2:A9,0),2)',
    ),
    "a short block to count in": (LIST | {"F1": "=COUNTIF(B2:C8,4)"}, "short-range", "F1", "=COUNTIF(B2:C9,4)"),
    "a constant at the end": (FILLED | {"D9": 77}, "constant-over-formula", "D9", "=B9*C9"),
    "two constants": (FILLED | {"D4:D5": 77}, "constant-over-formula", "D4:D5", "=B4*C4"),
    "arithmetic on typed numbers": (FILLED | {"D4": "=70+7"}, "constant-over-formula", "D4", "=B4*C4"),
    "a constant in a row": (MONTHS | {"B3:H3": "=B1-B2", "E3": 1}, "constant-over-formula", "E3", "=E1-E2"),
    "a wrong operator at the top": (FILLED | {"D2": "=B2+C2"}, "inconsistent-formula", "D2", "=B2*C2"),
    "another rate": (LIST | {"D2:D9": "=B2*1.2", "D5": "=B5*1.3"}, "inconsistent-formula", "D5", "=B5*1.2"),
    "a plug": (FILLED | {"D5": "=B5*C5+40"}, "adjusted-formula", "D5", "=B5*C5"),
    "a skipped first row": (LIST | {"B10": "=SUM(B3:B9)"}, "short-range", "B10", "=SUM(B2:B9)"),
    "a short row total": (MONTHS | {"I1:I2": "=SUM(B1:G1)"}, "short-range", "I1:I2", "=SUM(B1:H1)"),
    "a short SUMIF": (LIST | {"F1": '=SUMIF(A2:A8,"a",B2:B8)'}, "short-range", "F1", '=SUMIF(A2:A9,"a",B2:B9)'),
    "a sliding table": (
        LIST | {"F2:F5": "=VLOOKUP(A2,A2:B9,2,0)"},
        "drifting-anchor",
        "F2:F5",
        "=VLOOKUP(A2,A$2:B$9,2,0)",
    ),
    "a sliding total": (LIST | {"B10": "=SUM(B2:B9)", "D2:D9": "=B2/B10"}, "drifting-anchor", "D2:D9", "=B2/B$10"),
    "unequal ranges": (
        LIST | {"F1": '=SUMIFS(B2:B20,A2:A9,"a")'},
        "misaligned-ranges",
        "F1",
        '=SUMIFS(B2:B9,A2:A9,"a")',
    ),
    "INDEX a row off": (
        LIST | {"F1": '=INDEX(B1:B9,MATCH("c",A2:A9,0))'},
        "misaligned-ranges",
        "F1",
        '=INDEX(B2:B9,MATCH("c",A2:A9,0))',
    ),
    "all of a column": (GROUPS | {"B8": "=SUM(B2:B7)"}, "double-counting", "B8", "=SUM(B4,B7)"),
    "into the next table": (
        LIST | {"B11": ["Other", 4, 5, 6], "F1": "=SUM(B2:B12)"},
        "long-range",
        "F1",
        "=SUM(B2:B9)",
    ),
    "a total that does not add up": (LIST | {"C10": "=SUM(C2:C9)", "B10": 84}, "missing-formula", "B10", "=SUM(B2:B9)"),
}


def model_of(sheets, **options):
    return sheetlattice.analyze(book(sheets, **options)).model


def warnings(model):
    return [(found.rule, found.region.a1, found.fix) for found in lint(model, CONSISTENCY) if found.severity.fails]


def test_a_constant_that_differs_is_told_with_what_the_formula_gives():
    model = model_of({"S": LIST | {"C10": "=SUM(C2:C9)", "B10": 84}})
    total = sum(cell.value for cell in model.cells(model.region("B2:B9")))
    (found,) = lint(model, CONSISTENCY)
    assert found.message.endswith(f"=SUM(B2:B9), which is {total:g}")


@pytest.mark.parametrize("cells", SOUND.values(), ids=SOUND)
def test_sound_work_gives_no_warning(cells):
    assert warnings(model_of({"S": cells})) == []


@pytest.mark.parametrize("case", FAULTY.values(), ids=FAULTY)
def test_a_fault_is_reported_once_with_its_fix(case):
    assert warnings(model_of({"S": case[0]})) == [case[1:]]


@pytest.mark.parametrize("cells", [case[0] for case in FAULTY.values()], ids=FAULTY)
def test_a_scope_gives_just_the_findings_that_meet_it(cells):
    model, rng = model_of({"S": cells}), random.Random(0)
    everything = lint(model, CONSISTENCY)
    places = [Region.cell("S", rng.randint(1, 10), rng.randint(1, 6)) for _ in range(5)]
    for cell in [*places, *(found.region.first for found in everything)]:
        assert lint(model, CONSISTENCY, within=[cell]) == [found for found in everything if found.region.overlaps(cell)]


def test_each_sheet_gives_what_it_would_give_alone():
    sheets = {f"S{number}": case[0] for number, case in enumerate(FAULTY.values())}
    assert warnings(model_of(sheets)) == [case[1:] for case in FAULTY.values()]


def test_large_numbers_on_one_sheet_hide_no_total_on_the_next():
    large = TYPED_TOTAL | {"B2": [3e18, 4e18, 9e18]}
    found = lint(model_of({"Large": large, "S": TYPED_TOTAL}), CONSISTENCY)
    assert [(one.rule, str(one.region)) for one in found] == [("typed-total", "S!B4")]


def test_a_copy_of_a_finding_is_equal_and_lets_go_of_the_workbook():
    model = model_of({"S": FILLED | {"D5": 77}})
    [found], [again] = lint(model, CONSISTENCY), lint(model, CONSISTENCY)
    kept, alive = copy.copy(found), weakref.ref(model)
    assert pickle.loads(pickle.dumps(again)) == kept
    del model, found, again
    gc.collect()
    assert alive() is None
    assert kept.message.startswith("S!D5 (")


def test_another_sheet_alone_is_no_alarm():
    sheets = {"S": {"A1:A6": "=North!A1*2", "A3": "=South!A3*2"}, "North": {"A1:A6": 1}, "South": {"A1:A6": 2}}
    assert warnings(model_of(sheets)) == []


def test_another_spelling_is_info():
    [found] = lint(model_of({"S": LIST | {"D2:D9": "=SUM(B2:C2)", "D5": "=+C5+B5"}}), CONSISTENCY)
    assert (found.rule, found.severity) == ("inconsistent-formula", "info")


def test_a_named_range_that_is_short_has_no_fix():
    model = model_of({"S": {"A1": "=SUM(Amounts)"}, "Data": LIST}, names={"Amounts": "Data!$B$2:$B$8"})
    assert warnings(model) == [("short-range", "A1", None)]


def test_a_fix_that_would_be_circular_is_not_offered():
    rows = [[premium, f"=A{row}*C{row}", ratio] for row, (premium, ratio) in enumerate([(811, 0.61), (947, 0.73)], 2)]
    cells = {"A1": [["Premium", "Losses", "Ratio"], *rows, [1013, 577, "=B4/A4"], [1190, 803, "=B5/A5"]]}
    results = {"B2": [811 * 0.61, 947 * 0.73], "C4": [577 / 1013, 803 / 1190]}
    findings = lint(sheetlattice.analyze(book({"S": cells}, results=results)).model, CONSISTENCY)
    assert findings and all(found.fix is None and "the other way" in found.message for found in findings)
