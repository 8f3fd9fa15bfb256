"""Each kind of edit is reported once, in the right place."""

import random

import numpy as np
import pytest
import sheetlattice
from books import book
from diff.edit_scripts import ledger, model, renamed, reordered, restructured
from sheetlattice.verify.diff import Diff, contents

ORDERS = ledger(12)


def brief(diff):
    return [(change.kind.value, str(change.old or ""), str(change.new or "")) for change in diff.changes]


def between(old, new, **options):
    return sheetlattice.diff(book(old, **options), book(new, **options))


def column(values):
    return {"S": {(row, 1): value for row, value in enumerate(values, 1)}}


@pytest.mark.parametrize(
    ("axis", "edit", "expected"),
    [
        (0, {"inserted": [5, 6]}, ("rows inserted", "", "Orders!5:6")),
        (0, {"inserted": [1]}, ("rows inserted", "", "Orders!1:1")),
        (0, {"deleted": [2]}, ("rows deleted", "Orders!2:2", "")),
        (0, {"deleted": [13]}, ("rows deleted", "Orders!13:13", "")),
        (0, {"moves": [(range(4, 5), range(10, 11))]}, ("rows moved", "Orders!4:4", "Orders!10:10")),
        (1, {"inserted": [3]}, ("columns inserted", "", "Orders!C:C")),
        (1, {"deleted": [1]}, ("columns deleted", "Orders!A:A", "")),
        (1, {"moves": [(range(1, 2), range(4, 5))]}, ("columns moved", "Orders!A:A", "Orders!D:D")),
    ],
)
def test_references_that_excel_adjusts_are_no_changes(axis, edit, expected):
    assert brief(Diff(model(ORDERS), model(restructured(ORDERS, "Orders", axis, **edit)))) == [expected]


def test_a_renamed_sheet_is_one_change():
    new = renamed(ORDERS, "Orders", "Sales")
    assert [change.message for change in Diff(model(ORDERS), model(new)).changes] == [
        'sheet "Orders" renamed to "Sales"'
    ]


def test_sheets_of_any_size_are_recognised_when_renamed_together():
    sheets = [column(range(1, 30_000))["S"], {(1, 1): 0}, {}]
    old, new = (model(dict(zip(names, sheets, strict=True))) for names in ("ABC", "XYZ"))
    assert [change.kind for change in Diff(old, new).changes] == ["sheet renamed"] * 3


def test_a_reference_that_was_left_behind_is_a_change():
    old = {"S": {"A1": [1, 2, 3, 4, "=SUM(A1:A4)"]}}
    new = {"S": {"A1": [1, 2, 9, 3, 4, "=SUM(A1:A4)"]}}
    diff = between(old, new)
    assert brief(diff) == [("rows inserted", "", "S!3:3"), ("formula changed", "S!A5", "S!A6")]
    assert "still =SUM(A1:A4)" in diff.changes[1].message


def test_a_formula_broken_by_a_deletion_is_a_change():
    new = restructured(ORDERS, "Orders", 1, deleted=[2])
    deletion, broken = Diff(model(ORDERS), model(new)).changes
    assert deletion.kind == "columns deleted"
    assert "=B2*C2 -> =#REF!*B2" in broken.message


def test_a_new_formula_column_is_one_change():
    old = {"S": {"A1": ["Qty", *range(30)]}}
    (change,) = between(old, {"S": old["S"] | {"B1": "Twice", "B2:B31": "=A2*2"}}).changes
    assert (change.kind, str(change.new)) == ("cells filled", "S!B1:B31")
    assert change.message.endswith('31 cells filled: B1 "Twice"; B2 =A2*2')


def test_one_overwritten_formula_among_many():
    old = {"S": {"A1": range(2000), "B1:B2000": "=A1*2"}}
    (change,) = between(old, {"S": old["S"] | {"B1234": 500}}).changes
    assert (change.kind, str(change.old)) == ("formula overwritten", "S!B1234")
    assert change.message.endswith("=A1234*2 -> 500")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (1, True),
        (1, "1"),
        ("a", "A"),
        ("a b", "a\N{NO-BREAK SPACE}b"),
        (0, None),
        (1e15, 1e15 + 1),
        (0.1, 0.100000000000001),
    ],
)
def test_values_that_look_alike_differ(old, new):
    (change,) = between({"S": {"A1": old}}, {"S": {"A1": new}}).changes
    assert len(set(change.message.rpartition(": ")[2].split(" -> "))) == (1 if new is None else 2)


def test_what_saving_and_recalculating_change_is_no_edit():
    old = book({"S": {"A1": 71.78999999999999, "B1": "=A1*2"}}, results={"B1": 1}, spills={"C1:C2": "=SEQUENCE(A1)"})
    new = book(
        {"S": {"A1": 71.79, "B1": "=a1 * 2"}},
        results={"B1": 2},
        spills={"C1:C5": "=SEQUENCE(A1)"},
        formats={"A1": "0%"},
    )
    assert sheetlattice.diff(old, new).changes == []


def test_array_formulas_differ_by_entry_and_extent():
    cells = {"S": {"A1": [1, 2, 3]}}
    short, long = (book(cells, arrays={ref: "=A1:A3*2"}) for ref in ("C1:C2", "C1:C3"))
    assert brief(sheetlattice.diff(short, long)) == [("cells filled", "S!C3", "S!C3")]
    plain = book({"S": cells["S"] | {"C1": "=A1:A3*2"}})
    (change,) = sheetlattice.diff(plain, book(cells, arrays={"C1": "=A1:A3*2"})).changes
    assert change.message.endswith("=A1:A3*2 -> {=A1:A3*2}")


def test_a_sort_is_one_change_and_hides_no_edit():
    old = ledger(60)
    rows = list(range(2, 62))
    new = reordered(old, "Orders", range(1, 6), dict(zip(rows, random.Random(0).sample(rows, 60), strict=True)))
    assert [change.kind for change in Diff(model(old), model(new)).changes] == ["rows reordered"]
    new["Orders"][30, 3] = 0.25
    _, edit = Diff(model(old), model(new)).changes
    assert (edit.kind, str(edit.new)) == ("value changed", "Orders!C30")
    assert old["Orders"][edit.old.top, 1] == new["Orders"][30, 1]


@pytest.mark.parametrize("values", [[1, 2, 3] * 400, random.Random(0).choices([0, 1], k=1200)])
def test_rows_that_repeat(values):
    new = [*values[:200], 7, *values[200:600], *values[601:900], 8, *values[901:]]
    kinds = [change.kind.value for change in Diff(model(column(values)), model(column(new))).changes]
    assert sorted(kinds) == ["rows deleted", "rows inserted", "value changed"]


def test_differences_are_found_across_the_stretches_that_are_compared(monkeypatch):
    monkeypatch.setattr(contents, "STRETCH", 3)
    chance = random.Random(0)
    old, new = ({key: chance.randint(1, 2) for key in sorted(chance.sample(range(60), 45))} for _ in range(2))
    ours, theirs = (
        contents.Cells(np.array(list(side)), np.array(list(side.values()), float).view(np.int64)) for side in (old, new)
    )
    assert ours.differences(theirs).tolist() == [key for key in range(60) if old.get(key) != new.get(key)]


def test_edits_scattered_down_a_column_are_one_change():
    new = column(value + 0.5 * (value % 3 == 0) for value in range(300))
    (change,) = Diff(model(column(range(300))), model(new)).changes
    assert sum(part.size for part in change.written) == 100


def test_names_follow_insertions_and_are_compared():
    old = book({"S": {"A1": ["a", "b", "c"]}}, names={"Same": "S!$A$3", "Rate": "0.1", "Gone": "1"})
    new = book({"S": {"A1": ["new", "a", "b", "c"]}}, names={"Same": "S!$A$4", "Rate": "0.2", "S!Own": "2"})
    assert sorted(change.message for change in sheetlattice.diff(old, new).changes[1:]) == [
        "name Gone removed: =1",
        'name Own of sheet "S" added: =2',
        "name Rate changed: =0.1 -> =0.2",
    ]


def test_sheets_tables_and_settings():
    table = {"A1": ["Qty", 1, 2, 3]}
    old = book({"A": table, "B": {"A1": "b"}, "C": {"A1": "c"}, "D": {"A1": "d"}}, tables={"Stock": "A1:A4"})
    new = book(
        {"C": {"A1": "c"}, "A": table, "B": {"A1": "b"}, "E": {"A1": "e"}},
        tables={"Stock": "A!A1:A3"},
        hidden=["B"],
        iterative=True,
    )
    assert [change.message for change in sheetlattice.diff(old, new).changes] == [
        'sheet "B" hidden',
        'sheet "C" moved to position 1',
        'sheet "D" removed, with 1 cell',
        'sheet "E" added, with 1 cell',
        "table Stock changed: A!A1:A4 -> A!A1:A3",
        "iterative calculation turned on",
    ]


def test_a_hidden_sheet_gives_places_and_no_contents():
    old = {"S": {"A1": 1}, "Pay": {"A1": [["Secret", "Salary"], ["Ann", 4711], ["Bob", 4712], ["Cy", 4713]]}}
    new = {"S": {"A1": 1}, "Pay": {"A1": [["Secret", "Salary"], ["Bob", 4712], ["Cy", 4714]]}}
    messages = [change.message for change in between(old, new, hidden=["Pay"]).changes]
    assert messages == ["Pay!2:2: 1 row deleted", "Pay!B3: value changed"]
