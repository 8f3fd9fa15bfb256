"""What the consistency rules report, and above all what they leave alone."""

import random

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

SOUND = {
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


def test_another_sheet_alone_is_no_alarm():
    sheets = {"S": {"A1:A6": "=North!A1*2", "A3": "=South!A3*2"}, "North": {"A1:A6": 1}, "South": {"A1:A6": 2}}
    assert warnings(model_of(sheets)) == []


def test_another_spelling_is_info():
    [found] = lint(model_of({"S": LIST | {"D2:D9": "=SUM(B2:C2)", "D5": "=+C5+B5"}}), CONSISTENCY)
    assert (found.rule, found.severity) == ("inconsistent-formula", "info")


def test_a_named_range_that_is_short_has_no_fix():
    model = model_of({"S": {"A1": "=SUM(Amounts)"}, "Data": LIST}, names={"Amounts": "Data!$B$2:$B$8"})
    assert warnings(model) == [("short-range", "A1", None)]
