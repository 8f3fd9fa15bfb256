"""Each step of the structure fixpoint finds something that is lost without it."""

from books import book
from sheetlattice.analysis.model import Model
from sheetlattice.analysis.structure import Axis, Steps
from sheetlattice.workbook import read_workbook


def model(sheets, without=None):
    return Model(read_workbook(book(sheets)), steps=Steps.ALL & ~without if without else Steps.ALL)


def ranges(found, sheet):
    return [one.region.a1 for one in found.structure[sheet].ranges]


GAPPY = {"A1": 4, "A4": 7, "A8": 2}


def test_a_short_gappy_column_is_one_list_only_because_a_formula_column_reads_it():
    sheets = {"In": GAPPY, "Calc": {"C1:C8": "=In!A1*2"}}
    (found,) = model(sheets).structure["In"].ranges
    assert found.region.a1 == "A1:A8"
    assert [(gap.region.a1, gap.type) for gap in found.exceptions] == [("A2:A3", None), ("A5:A7", None)]
    assert ranges(model(sheets, Steps.PROPAGATE), "In") == ranges(model({"In": GAPPY}), "In") == ["A1", "A4", "A8"]


def test_a_gappy_row_goes_through_the_same_steps():
    sheets = {"In": {"A1": 4, "D1": 7, "H1": 2}, "Calc": {"A3:H3": "=In!A1*2"}}
    assert ranges(model(sheets), "In") == ["A1:H1"]


def test_lists_grow_through_a_chain_of_gappy_formula_columns():
    """`Mid` is one list because `Out` reads it, and only then is `In` known to be one."""
    sheets = {"In": GAPPY, "Mid": {cell: f"=In!{cell}+1" for cell in GAPPY}}
    assert ranges(model(sheets), "In") == ["A1", "A4", "A8"]
    chained = model({**sheets, "Out": {"A1:A8": "=Mid!A1*2"}})
    assert ranges(chained, "Mid") == ranges(chained, "In") == ["A1:A8"]


def test_a_whole_column_reference_swallows_no_header_and_no_second_table():
    column = ["Price", 1, 2, 3, None, "Cost", 4, 5, None, None, None, 6]
    found = model({"In": {"A1": column}, "Calc": {"A1": "=SUM(In!A:A)"}})
    assert ranges(found, "In") == ["A1", "A2:A4", "A6", "A7:A8", "A12"]


def test_seed_makes_a_list_of_a_repeated_pattern():
    sheets = {"S": {"A1": 3, "C1:C5": "=$A$1*ROW()"}}
    assert ranges(model(sheets, Steps.EXPAND), "S") == ["A1", "C1:C5"]
    assert len(ranges(model(sheets, Steps.EXPAND | Steps.SEED), "S")) == 6


def test_seed_holds_a_table_together_where_its_rows_look_like_a_new_header():
    rows = [["Item", "Cost"], ["ash", 1], ["elm", 2], ["Item", "Cost"], ["oak", 3], ["fir", 4]]
    sheets = {"S": {"A1": rows, "C1": "Row", "C2:C6": "=ROW()"}}
    results = {"C2:C6": [2, 3, "Row", 5, 6]}
    workbook = read_workbook(book(sheets, results=results))
    assert [t.region.a1 for t in Model(workbook).tables] == ["A1:C6"]
    assert len(Model(workbook, steps=Steps.ALL & ~Steps.SEED).tables) == 2


def test_propagate_attaches_a_distant_total_and_a_column_beyond_a_spacer():
    cells = {"A1": [["Item", "In"], ["ash", 5], ["elm", 3]], "D1": [["Kind", "Out"], ["red"], ["tan"]]}
    sheets = {"S": {**cells, "E2:E3": "=B2*2", "B8": "=SUM(B2:B3)"}}
    (table,) = model(sheets).tables
    assert (table.region.a1, [row.a1 for row in table.totals]) == ("A1:E8", ["A8:E8"])
    assert [t.region.a1 for t in model(sheets, Steps.PROPAGATE).tables] == ["A1:B3", "D1:E3"]


def test_propagate_turns_a_table_of_constants_the_way_it_is_read():
    sheets = {
        "In": {"A1": [["Item", "P", "Q", "R"], ["ash", 5, 7, 1], ["elm", 3, 9, 2]]},
        "C": {"A1:C1": "=In!B2*In!B3"},
    }
    assert model(sheets).tables[0].axis is Axis.ACROSS
    assert model(sheets, Steps.PROPAGATE).tables[0].axis is Axis.DOWN


def test_expand_finds_lists_that_no_formula_touches():
    sheets = {"S": {"A1": [["Item", "In"], ["ash", 5], ["elm", 3]]}}
    assert ranges(model(sheets), "S") == ["A1:B1", "A2:A3", "B2:B3"]
    assert len(ranges(model(sheets, Steps.EXPAND), "S")) == 6
    assert not model(sheets, Steps.EXPAND).tables


def test_group_makes_tables_and_splits_off_their_headers():
    sheets = {"S": {"A1": [["Item", "In"], ["ash", 5], ["elm", 3]]}}
    (table,) = model(sheets).tables
    assert (table.region.a1, table.header.a1, table.row_labels.a1) == ("A1:B3", "A1:B1", "A2:A3")
    assert not model(sheets, Steps.GROUP).tables
    assert "A1:A3" in ranges(model(sheets, Steps.GROUP), "S")
