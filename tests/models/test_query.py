"""Finding cells, and filtering, grouping and aggregating tables."""

import datetime
import random
import statistics

import pytest
from books import book
from sheetlattice import ErrorValue, analyze
from sheetlattice.analysis.query import QueryError, find, query

SALES = [
    ["Date", "City", "Qty", "Share > plan"],
    [datetime.datetime(2024, 1, 5), "Rome", 3, 0.25],
    [datetime.datetime(2024, 1, 31, 15, 30), "Oslo", 10, 0.5],
    [datetime.datetime(2024, 2, 1), "rome ", 4, 0.125],
    [datetime.datetime(2024, 2, 9), "Romeo", 1234.567, 0.75],
    [datetime.datetime(2024, 3, 2), "Oslo", None, 0.5],
    [datetime.datetime(2024, 3, 9), "Lima", 7, 0.1],
]


def model_of(cells, **options):
    return analyze(book({"S": cells}, **options)).model


def rows(model, table="S", **request):
    return [[shown.value for shown in row] for row in query(model, table, **request).rows]


@pytest.fixture(scope="module")
def sales():
    return model_of({"A1": SALES, "A8": "Total", "C8": "=SUM(C2:C7)"}, results={"C8": 1258.567})


@pytest.mark.parametrize(
    ("where", "lines"),
    [
        ("City = ROME", "2 4"),
        ('"City" == "Oslo"', "3 6"),
        ("B<>Oslo", "2 4 5 7"),
        ("City~rom", "2 4 5"),
        ("City contains eo", "5"),
        ("Qty>=7", "3 5 7"),
        ("Qty = 1,234.567", "5"),
        ('Qty = ""', "6"),
        ("Date <= 2024-01-31", "2 3"),
        ("Date > 2024-01-31", "4 5 6 7"),
        ("Date = 2024-01-31T15:30", "3"),
        ("Share > plan > 25%", "3 5 6"),
    ],
)
def test_conditions(sales, where, lines):
    assert query(sales, "S", where=[where]).addresses == tuple(lines.split())


def test_a_total_is_left_out_and_named(sales):
    result = query(sales, "S!B3", select=["sum(Qty)", "count", "count(Qty)"])
    assert [shown.value for shown in result.rows[0]] == [pytest.approx(1258.567), 6, 5]
    assert result.notes == ("left out 1 total row: 8",)


def test_blanks_sort_last_either_way(sales):
    assert query(sales, "S", sort="-Qty").addresses == ("5", "3", "7", "4", "2", "6")
    assert query(sales, "S", sort="Qty", limit=2).addresses == ("2", "4")


def test_no_match_has_a_sum_but_no_average(sales):
    nowhere = {"select": ["sum(Qty)", "avg(Qty)", "median(Qty)", "distinct(City)"], "where": ["City=Bern"]}
    assert rows(sales, **nowhere) == [[0, "", "", 0]]
    assert rows(sales, group=["City"], **nowhere) == []


def test_a_range_keeps_to_its_rows(sales):
    assert rows(sales, "S!B2:C4", select=["sum(Qty)"]) == [[17]]


def test_groups_agree_with_plain_python():
    rng = random.Random(4)
    records = [[rng.choice("abcd") * 2, rng.choice(["x", "y"]), rng.randrange(-20, 20)] for _ in range(300)]
    model = model_of({"A1": [["Kind", "Side", "Amount"], *records]})
    groups = {}
    for kind, side, amount in records:
        if amount > -15:
            groups.setdefault((kind, side), []).append(amount)
    folds = {"sum": sum, "avg": statistics.mean, "min": min, "max": max, "median": statistics.median, "count": len}
    folds["distinct"] = lambda amounts: len(set(amounts))
    wanted = [[*key, *(pytest.approx(fold(groups[key])) for fold in folds.values())] for key in sorted(groups)]
    request = {"select": [f"{name}(Amount)" for name in folds], "where": ["Amount>-15"], "group": ["Kind", "Side"]}
    assert rows(model, **request) == wanted
    assert rows(model, **request, sort="-sum(Amount)", limit=1)[0][2] == max(map(sum, groups.values()))


def test_what_is_not_a_number_is_skipped_and_named():
    amounts = [1, 2, "'12 ", 3, 4, ErrorValue("#N/A"), *[5] * 20]
    model = model_of(
        {"A1": [["Name", "Amount"], *([f"n{at}", x] for at, x in enumerate(amounts))]}, hidden_rows=["3:3"]
    )
    result = query(model, "S", select=["sum(Amount)"])
    assert result.rows[0][0].value == 110
    assert result.notes == (
        "skipped 'Amount' in 1 text row: 4",
        "skipped 'Amount' in 1 error row: 7",
        "includes 1 hidden row: 3",
    )


def test_uncalculated_cells_give_no_figure():
    model = model_of({"A1": [["Qty", "Twice"]], "A2": [1, 2, 3, 4], "B2:B5": "=A2*2"})
    result = query(model, "S", select=["sum(Twice)", "sum(Qty)"])
    assert [shown.value for shown in result.rows[0]] == [None, 10]
    assert "4 uncalculated rows" in result.notes[0]
    assert "uncalculated" in query(model, "S", where=["Twice != 4"]).notes[0]
    assert find(model, 8).uncalculated == 4


def test_section_rows_are_no_records():
    lines = [
        ["Item", "Q1", "Q2"],
        ["Fruit"],
        ["Apples", 1, 2],
        ["Pears", 3, 4],
        ["Nuts"],
        ["Pecans", 5, 6],
        ["Almonds", 7, 8],
    ]
    result = query(model_of({"A1": lines}), "S!A1:C7", select=["count"])
    assert (result.rows[0][0].value, result.notes) == (4, ("left out 2 section rows: 2, 5",))


def test_a_table_that_runs_across():
    lines = [["Year", 2021, 2022, 2023, 2024, "Total"], ["Revenue", 10, 20, 30, 40, 100], ["Costs", 9, 25, 12, 50, 96]]
    model = model_of({"A1": lines})
    result = query(model, "S", select=["sum(Revenue)"])
    assert (result.rows[0][0].value, result.notes) == (100, ("left out 1 total column: F",))
    assert rows(model, select=["Year", "Revenue"], sort="-Costs", limit=1) == [[2024, 40]]
    assert rows(model, select=["sum(2023)"]) == [[42]]


def test_a_merged_label_holds_for_its_rows():
    lines = [["Team", "Name", "Score"], ["Red", "Ann", 1], [None, "Bob", 2], ["Blue", "Cy", 4], [None, "Di", 8]]
    model = model_of({"A1": lines}, merges=["A2:A3", "A4:A5"])
    assert rows(model, select=["sum(Score)"], group=["Team"]) == [["Blue", 12], ["Red", 3]]


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"select": ["Price"]}, 'C "Qty"'),
        ({"select": ["total(Qty)"]}, "the aggregates are sum"),
        ({"where": ["Qty"]}, "COLUMN OP VALUE"),
        ({"where": ["Qty > 3 and Qty < 5"]}, "each condition apart"),
        ({"select": ["City", "max(Qty)"]}, "use sort and limit"),
        ({"limit": 0}, "at least 1"),
    ],
)
def test_a_bad_query_says_what_would_work(sales, request_, said):
    with pytest.raises(QueryError, match=said):
        query(sales, "S", **request_)


@pytest.mark.parametrize(
    ("wanted", "cells"),
    [("ROME", "B2 B4 B5"), ("romeo", "B5"), ("1234.57", "C5"), ("1235", ""), ("12.5%", "D4"), ("2024-01-31", "A3")],
)
def test_find(sales, wanted, cells):
    assert [hit.cell.a1 for hit in find(sales, wanted).hits] == cells.split()


def test_find_puts_whole_matches_first_and_counts_the_rest():
    found = find(model_of({"A1:A30": "net sales", "A31": "Net"}), "net", limit=2)
    assert ([hit.cell.a1 for hit in found.hits], found.total) == (["A31", "A1"], 31)


def test_every_row_keeps_the_total(sales):
    assert rows(sales, select=["sum(Qty)"], every_row=True) == [[pytest.approx(2 * 1258.567)]]


def test_a_sheet_means_the_one_table_that_has_the_columns():
    first, second = [["Name", "Age"], ["Ann", 30], ["Bob", 40]], [["Name", "Score"], ["Cy", 1], ["Di", 2]]
    model = model_of({"A1": first, "E9": second})
    assert rows(model, select=["sum(Score)"]) == [[3]]
    with pytest.raises(QueryError, match="A1:B3, E9:F11"):
        query(model, "S", select=["Name"])


def test_any_cell_of_a_tall_header_names_its_column():
    header = [["Series", "Wages", "Prices"], ["Unit", "Euro", "Index"], ["Kind", "Flow", "Stock"], ["Code", "Wg", "Pr"]]
    model = model_of({"A1": [*header, *([f"Week {n}", n, 2 * n] for n in range(1, 21))]})
    result = query(model, "S", select=["sum(Wg)"])
    assert (result.rows[0][0].value, result.notes) == (210, ("left out 4 header rows: 1, 2, 3, 4",))
