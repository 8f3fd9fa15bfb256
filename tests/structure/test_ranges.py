"""How cells are cut into ranges, and the parts of a table."""

import random

import pytest
from books import book
from sheetlattice import analyze
from sheetlattice.analysis.model import Model
from sheetlattice.domains.kit import StructureDomain
from sheetlattice.formula import Region
from sheetlattice.workbook import read_workbook

NAMES = [f"item {letter}" for letter in "abcdefghij"]


def structure(cells, **options):
    return analyze(book({"S": cells}, **options)).model.structure["S"]


def range_at(found, cell):
    (one,) = found.ranges_in(Region.from_a1("S", cell))
    return one


def test_a_constant_over_a_formula_is_an_exception_of_its_column():
    found = structure({"A1:B1": ["In", "Out"], "A2:A11": 3, "B2:B11": "=A2*2", "B7": 500})
    column = range_at(found, "B2")
    assert (column.region.a1, column.pattern) == ("B2:B11", "=RC[-1]*2")
    assert [(odd.region.a1, odd.type, odd.pattern) for odd in column.exceptions] == [("B7", "number", None)]


@pytest.mark.parametrize(
    ("formula", "cell", "value", "taken_in"),
    [
        ("=A2*2", "B2", 500, True),
        ("=A2*2", "B11", 500, True),
        ("=B1+A2", "B11", 500, True),
        ("=B1+A2", "B2", 500, False),  # the seed of a running sum
        ("=C1*2", "B2", 500, False),  # an opening balance, which later rows take from the row before
        ("=B3+A2", "B11", 500, False),  # a sum that runs upwards
        ("=A2/$B$2", "B2", 500, False),
        ("=A2*2", "B11", 54, False),  # the total, typed in
        ("=A2*2", "B11", "see note", False),
    ],
)
def test_a_constant_at_the_end_of_a_formula_column_is_an_exception_unless_explained(formula, cell, value, taken_in):
    cells = {"A1:C1": ["In", "Out", "Left"], "A2:A11": 3, "C2:C11": 4, "B2:B11": formula, cell: value}
    results = {f"B{row}": 6 + (row == 5) - (row == 6) for row in range(2, 12) if f"B{row}" != cell}
    column = range_at(structure(cells, results=results), "B6")
    assert [odd.region.a1 for odd in column.exceptions] == [cell] * taken_in
    assert column.region.height == 9 + taken_in


def test_a_known_first_year_is_no_exception_of_its_forecast():
    found = structure({"B1:G1": range(2021, 2027), "A2": ["In", "Out"], "B2:G2": 3, "B3": 7, "C3:G3": "=C2*2"})
    assert range_at(found, "D3").region.a1 == "C3:G3"


def test_a_table_that_starts_low_beside_another_is_found():
    cells = {"A1:B1": ["Day", "Rain"], "A2:B21": 3, "C12": [["Lot", "Due"], *[[4, 5]] * 8]}
    assert [table.region.a1 for table in structure(cells).tables] == ["A1:B21", "C12:D20"]


def test_a_sheet_has_the_same_ranges_whatever_sheets_come_before_it():
    cells = {"A1:B1": ["In", "Out"], "A2:A11": 3, "B2:B11": "=A2*2", "B7": 500, "D20:F20": 1}
    found = analyze(book({"Empty": {}, "Like": cells, "Corner": {"XFD1048576": 1}, "S": cells})).model.structure
    assert [one[:2] for one in found["S"].ranges] == [one[:2] for one in structure(cells).ranges]
    assert not found["Empty"].ranges


@pytest.mark.parametrize("mark", ["n/a", "..", "-", "(D)", "x", "‡"])
def test_placeholders_do_not_shatter_a_numeric_list(mark):
    values = [mark, 4, mark, mark, mark, 7, 1, mark, 2, mark]
    column = range_at(structure({"A1:B1": ["Item", "In"], "A2": NAMES, "B2": values}), "B3")
    assert (column.region.a1, column.type) == ("B2:B11", "number")
    assert [odd.region.a1 for odd in column.exceptions if odd.placeholder] == ["B2", "B4:B6", "B9", "B11"]


def test_a_change_for_good_ends_a_range():
    found = structure({"A1": [1, 2, 3, 4, 5, "ash", "elm", "oak", "fir"]})
    assert [(one.region.a1, one.type) for one in found.ranges] == [("A1:A5", "number"), ("A6:A9", "text")]


def test_a_cross_tab_and_a_filled_block_are_each_one_range():
    found = structure({"B1:E1": range(2021, 2025), "A2": NAMES, "B2:E6": 3, "B7:E11": "=B2*2"})
    assert [one.region.a1 for one in found.ranges] == ["B1:E1", "A2:A11", "B2:E6", "B7:E11"]


@pytest.mark.parametrize("regular", [True, False])
def test_hopelessly_mixed_constants_are_one_range(regular):
    chance = random.Random(1)
    rows = [["ash" if ((r + c) % 2 if regular else chance.random() < 0.5) else 7 for c in range(4)] for r in range(300)]
    mixed = [one for one in structure({"A1:D1": list("PQRS"), "A2": rows}).ranges if one.type == "mixed"]
    assert len(mixed) <= 4
    assert sum(one.region.size for one in mixed) == 1200


def test_array_formulas_with_one_text_stay_apart_and_keep_their_blocks():
    found = structure({"A1:A3": 2}, arrays={"C1:C3": "=$A$1:$A$3*2", "C4:C6": "=$A$1:$A$3*2"})
    assert [(one.region.a1, one.array.a1) for one in found.ranges if one.array] == [("C1:C3",) * 2, ("C4:C6",) * 2]


def test_an_added_domain_cuts_ranges():
    class Weight(StructureDomain):
        def of(self, cell):
            return cell.style.bold

    workbook = read_workbook(book({"S": {"A1:A8": 1}}, styles={"A5:A8": {"bold": True}}))
    assert [one.region.a1 for one in Model(workbook).ranges] == ["A1:A8"]
    assert [one.region.a1 for one in Model(workbook, domains=[Weight()]).ranges] == ["A1:A4", "A5:A8"]


def test_the_parts_of_a_statistical_table():
    rows = [
        ["Trees by district"],
        [None, None, "(thousands)"],
        ["Kind", "In", "Out"],
        ["Broadleaf"],
        ["ash", 5, 7],
        ["elm", 3, 9],
        ["Conifer"],
        ["fir", 8, 4],
        ["Total", 16, 20],
        ["Source: our own count."],
    ]
    (table,) = structure({"A1": rows}).tables
    parts = table.titles, table.sections, table.totals, table.notes, [table.header, table.row_labels]
    assert [[region.a1 for region in part] for part in parts] == [
        ["A1", "C2"],
        ["A4:C4", "A7:C7"],
        ["A9:C9"],
        ["A10"],
        ["A3:C3", "A4:A9"],
    ]


def test_a_lone_name_over_the_only_values_is_their_header():
    (table,) = structure({"B1": "Sales", "A2": NAMES, "B2:B11": 4}).tables
    assert (table.region.a1, table.header.a1) == ("A1:B11", "A1:B1")


def test_a_declared_table_keeps_its_edges_among_other_cells():
    cells = {"A1": [["Item", "In", "P", "Q"], *([name, 1, 2, 3] for name in NAMES)]}
    found = structure(cells, tables={"Stock": "A1:B11"})
    assert [(table.region.a1, table.name) for table in found.tables] == [("A1:B11", "Stock"), ("C1:D11", None)]


def test_a_list_folded_into_columns_is_a_table_for_each_fold():
    found = structure({"A1": [["Item", "In"] * 2, ["ash", 5, "oak", 8], ["elm", 3, "fir", 2], ["yew", 1]]})
    assert [table.region.a1 for table in found.tables] == ["A1:B4", "C1:D3"]


def test_the_last_cell_of_the_sheet_is_on_its_own():
    found = structure({"A1": [["Item", "In"], ["ash", 5], ["elm", 3]], "XFD1048576": 1})
    assert [table.region.a1 for table in found.tables] == ["A1:B3"]
    assert [one.region.a1 for one in found.loose] == ["XFD1048576"]
    assert found.table_at(Region.from_a1("S", "B2")) is found.tables[0]
    assert found.table_at(Region.from_a1("S", "C2")) is None


SAVED_AGAIN = {
    "as it is": {},
    "under titles": {"above": [["Annual survey"], ["Prepared for:", "the board"], []]},
    "under empty rows": {"above": [[]] * 7},
    "with empty rows": {"between": [[]]},
    "in Japanese": {"word": lambda text: "".join(chr(0x4E00 + ord(letter)) for letter in text)},
    "in Arabic": {"word": lambda text: "".join(chr(0x628 + ord(letter) % 18) for letter in text)},
    "with decimal commas": {"figure": lambda number: f"{number:,.1f}".replace(",", "\u202f").replace(".", ",")},
    "with signs and units": {"figure": lambda number: f"(${number:,.0f})"},
    "with Arabic digits": {"figure": lambda n: str(n).translate({48 + digit: 0x660 + digit for digit in range(10)})},
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_sheet_saved_another_way_has_the_same_tables_and_headers(way):
    options = {"above": [], "between": [], "word": str, "figure": float} | SAVED_AGAIN[way]
    rows, expected = list(options["above"]), []
    for header in ([["Tree", "Felled", "Planted"], [None, "tonnes", "stems"]], [["District", "Area", "Rain"]]):
        top = len(rows) + 1
        rows += [[text and options["word"](text) for text in line] for line in header]
        for at, name in enumerate(NAMES[:4]):
            rows += [*options["between"], [options["word"](name), *map(options["figure"], (3500.5 + at, 7.5 * at))]]
        expected.append((f"A{top}:C{len(rows)}", f"A{top}:C{top + len(header) - 1}"))
        rows.append([])
    assert [(table.region.a1, table.header.a1) for table in structure({"A1": rows}).tables] == expected
