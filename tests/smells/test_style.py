"""The style metrics, and their closed forms against counting cell by cell."""

import random
from functools import cache

import pytest
import sheetlattice
from books import book
from sheetlattice.smells import Scope, Settings, lint
from sheetlattice.smells.style.chains import Chains
from sheetlattice.smells.style.coupling import Coupling
from sheetlattice.smells.style.metrics import measure


def model_of(sheets, **options):
    return sheetlattice.analyze(book(sheets, **options)).model


def metrics(rule, sheets, thresholds=None, **options):
    settings = Settings(select=[rule], thresholds={rule: thresholds or {}})
    return {str(found.region): (found.metric, found.risk) for found in lint(model_of(sheets, **options), settings)}


@pytest.mark.parametrize(
    ("formula", "operations", "references", "conditionals", "depth"),
    [
        ("=A1", 0, 1, 0, 0),
        ("=+(A1)", 0, 1, 0, 0),
        ("=-A1%", 2, 1, 0, 0),
        ("=A1*-5%", 1, 1, 0, 1),
        ("=A1+A1+$A$1", 2, 2, 0, 1),
        ("=SUM(A1:A9,Other!A1:A9)*Rate", 2, 3, 0, 2),
        ("=SUM(A1:INDEX(B:B,3))", 2, 2, 0, 2),
        ("=IF(A1>0,IFERROR(1/A1,0),0)", 4, 1, 2, 3),
        ("=IFS(A1,1,B1,2,TRUE,3)", 1, 2, 3, 1),
        ("=SWITCH(A1,1,5,2,6,7)", 1, 1, 2, 1),
        ("=LET(x,A1,x*x+Sales[Net])", 3, 2, 0, 3),
    ],
)
def test_metrics_of_a_formula(formula, operations, references, conditionals, depth):
    assert measure(sheetlattice.parse(formula)) == (operations, references, conditionals, depth)


@pytest.mark.parametrize(("count", "risk"), [(3, None), (4, "low"), (5, "moderate"), (8, "moderate"), (9, "high")])
def test_each_threshold_is_the_least_of_its_risk(count, risk):
    found = metrics("multiple-operations", {"S": {"B1": "=A1" + "+1" * count}})
    assert found == ({"S!B1": (count, risk)} if risk else {})


def test_thresholds_can_be_set():
    assert metrics("multiple-operations", {"S": {"B1": "=A1+1"}}, {"low": 1}) == {"S!B1": (1, "low")}


def test_copies_of_a_formula_are_reported_once_on_each_sheet():
    sheet = {"B1:B3": "=A1+1+2+3+4", "B5:B7": "=A5+1+2+3+4"}
    assert list(metrics("multiple-operations", {"S": sheet, "T": sheet})) == ["S!B1:B3", "T!B1:B3"]


def test_duplication_counts_a_formula_once_however_much_it_shares():
    sheet = {
        "C1:C2": "=SUM($A$1:$A$9)+MAX($B$1:$B$9)",
        "D1:D3": "=SUM($A$1:$A$9)*MAX($B$1:$B$9)",
        "E1:E4": "=MAX($B$1:$B$9)/2",
        "F1:F5": "=SUM($A$1:$A$9)/2",
        "G1:G9": "=SUM($A$1:$A$9)",
    }
    found = metrics("duplicated-formula", {"S": sheet, "T": {"F1:F9": "=SUM($A$1:$A$9)/3"}}, {"low": 1})
    assert {place: metric for place, (metric, _) in found.items()} == {
        "S!C1:C2": 12,
        "S!D1:D3": 11,
        "S!E1:E4": 5,
        "S!F1:F5": 5,
    }


@pytest.mark.parametrize("seed", range(40))
def test_links_equal_a_count_cell_by_cell(seed):
    pick = random.Random(seed)

    def corner():
        return f"{pick.choice(['', '$'])}{pick.choice('ABCDEF')}{pick.choice(['', '$'])}{pick.randint(1, 12)}"

    model = model_of({"S": {"C4:F11": f"=SUM(Data!{corner()}:{corner()})"}, "Data": {"A1:E10": 1}})
    expected = 0
    for block in model.program.blocks:
        [read] = model.program.precedents(block).reads
        for image in map(read.over, block.region.cells()):
            rows = 1 if read.rows[0] == read.rows[1] else len(range(image.top, min(image.bottom, 10) + 1))
            columns = 1 if read.columns[0] == read.columns[1] else len(range(image.left, min(image.right, 5) + 1))
            expected += rows * columns
    assert Coupling(Scope(model)).links["S", "Data"] == expected


def test_a_whole_column_ends_with_its_sheet():
    sheets = {"S": {"A1": "=SUM(Data!A:A)"}, "Data": {"A1:A6": 1}}
    assert metrics("feature-envy", sheets) == {"S!A1": (6, "moderate")}


def test_intimacy_counts_both_directions_and_reports_the_pair_once():
    sheets = {"S": {"A1:A5": 1, "B1:B5": "=T!A1+1"}, "T": {"A1:A5": 1, "B1:B4": "=S!A1+1"}}
    assert metrics("inappropriate-intimacy", sheets) == {"S!B1:B5": (9, "low")}


def test_shotgun_surgery_takes_the_higher_risk():
    sheets = {"Rates": {"A1": 1}} | {name: {"A1": "=Rates!A1*2"} for name in "STUV"}
    assert metrics("shotgun-surgery", sheets) == {"Rates!A1": (4, "high")}


def test_a_middle_man_counts_only_the_cells_that_are_passed_on():
    sheets = {"D": {"A1:A20": 1}, "M": {"A1:A8": "=D!A1", "A9:A20": "=D!A9*2"}, "R": {"A1:A20": "=+M!A1"}}
    assert metrics("middle-man", sheets) == {"M!A1:A8": (8, "low")}


def chains_by_cell(model):
    program = model.program

    @cache
    def length(cell):
        images = [image for block in program.blocks_in(cell) for _, image in program.images(block, cell)]
        return max((1 + length(read) for image in images for read in image.cells()), default=0)

    return {block: max(map(length, block.region.cells())) for block in program.blocks}


@pytest.mark.parametrize(
    "sheet",
    [
        {"A1": 1, "B1": "=A1", "C1": "=B1+A1", "D1": "=1+2", "E1": "=D1"},
        {"A1": 1, "A2:A30": "=A1+1"},
        {"A30": 1, "A1:A29": "=A2+1"},
        {"A1": 1, "B1:Z1": "=A1*2", "B2:Z2": "=B1+1", "A4": "=D2", "A5": "=SUM(B2:Z2)"},
        {"A1": 1, "A2:A30": "=A1+1", "B2:B30": "=SUM(A$2:A2)", "C1": "=B5"},
        {"A30": 1, "A1:A29": "=A2+1", "B1:B29": "=A1", "C1": "=B25"},
        {"A1": 1, "A2:A30": "=SUM(A$1:A1)"},
        {"A1:A2": 1, "A3:A30": "=A1+1"},
        {"C1": 100, "A2:A30": "=C1", "B2:B30": "=A2*0.1", "C2:C30": "=A2+B2", "E1": "=B9"},
        {"A1:H1": 1, "A2:A8": 1, "B2:H8": "=A2+B1"},
    ],
)
def test_chains_equal_a_walk_cell_by_cell(sheet):
    model = model_of({"S": sheet})
    assert {block: int(length) for block, length in Chains(model).lengths.items()} == chains_by_cell(model)


@pytest.mark.parametrize("seed", range(60))
def test_chains_are_never_shorter_than_a_walk_cell_by_cell(seed):
    pick = random.Random(seed)
    columns, sheet = "ABCDE", {"A1:E3": 1}

    def reference(own):
        other = pick.choice(columns)
        row = pick.randint(2, 4 if other < own else 3)
        return pick.choice([f"{other}{row}", f"{other}{row}", f"SUM({other}$1:{other}{row})"])

    for column in columns:
        sheet[f"{column}4:{column}{pick.randint(8, 14)}"] = f"={reference(column)}+{reference(column)}"
    model = model_of({"S": sheet | {"G1": f"={pick.choice(columns)}{pick.randint(4, 12)}"}})
    lengths = Chains(model).lengths
    assert all(lengths[block] >= length for block, length in chains_by_cell(model).items())


def test_a_chain_is_reported_at_its_end_and_a_cycle_ends():
    sheet = {"A1": 1, "A2:A5000": "=A1+1", "B1": "=A5000*2", "D1": "=D2", "D2": "=D1"}
    assert metrics("long-calculation-chain", {"S": sheet}) == {"S!B1": (5000, "high")}
