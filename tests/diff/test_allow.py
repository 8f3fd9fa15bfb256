"""Edits outside the allowed ranges, those inside an alignment included."""

import pytest
import sheetlattice
from books import book
from diff.edit_scripts import ledger, model, renamed, reordered, restructured
from sheetlattice.verify.diff import Diff

OLD = ledger(12)
NOTED = OLD | {"Orders": OLD["Orders"] | {(6, 8): "a note beside the table"}}
MOVE = [(range(4, 5), range(10, 11))]


def outside(old, new, *allow):
    diff = Diff(model(old), model(new), allow)
    return [(change.kind.value, *map(str, diff.beyond(change))) for change in diff.outside]


def test_only_the_cells_outside_are_named():
    new = OLD | {"Orders": OLD["Orders"] | {(row, 2): -row for row in range(2, 8)}}
    assert outside(OLD, new, "Orders!B2:B4", "Orders!B5:B7") == []
    assert outside(OLD, new, "Orders!B2:B6") == [("value changed", "Orders!B7")]
    assert outside(OLD, new) == []


def test_ranges_are_in_the_old_coordinates():
    new = restructured(OLD, "Orders", 0, inserted=[3])
    new["Orders"][9, 2] = 99
    assert outside(OLD, new, "Orders!3:3", "Orders!B8") == []
    assert outside(OLD, new, "Orders!3:3", "Orders!B9") == [("value changed", "Orders!B8")]
    assert outside(OLD, new, "Orders!2:2", "Orders!B8") == [("rows inserted", "Orders!A3:E3")]


def test_a_deleted_row_takes_what_stands_beside_the_range():
    assert outside(OLD, restructured(OLD, "Orders", 0, deleted=[6]), "Orders!A2:E13") == []
    found = outside(NOTED, restructured(NOTED, "Orders", 0, deleted=[6]), "Orders!A2:E13")
    assert found == [("rows deleted", "Orders!F6:H6")]


def test_an_inserted_row_cannot_carry_cells_past_the_range():
    new = restructured(OLD, "Orders", 0, inserted=[6])
    new["Orders"][6, 7] = "slipped in"
    assert outside(OLD, new, "Orders!A2:E13") == [("rows inserted", "Orders!F6:G6")]


def test_a_move_needs_both_of_its_ends():
    new = restructured(OLD, "Orders", 0, moves=MOVE)
    assert outside(OLD, new, "Orders!4:4") == [("rows moved", "Orders!A11:E11")]
    assert outside(OLD, new, "Orders!11:11") == [("rows moved", "Orders!A4:E4")]
    assert outside(OLD, new, "Orders!4:4", "Orders!11:11") == []
    new["Orders"][10, 2] = 99
    assert outside(OLD, new, "Orders!5:13") == [("rows moved", "Orders!A4:E4"), ("value changed", "Orders!B4")]


def test_a_sort_is_judged_by_the_cells_that_it_changes():
    new = reordered(OLD, "Orders", range(1, 4), {row: 15 - row for row in range(2, 14)})
    assert outside(OLD, new, "Orders!A2:C13") == []
    assert outside(OLD, new, "Orders!A2:C12") == [("rows reordered", "Orders!A13:C13")]


def test_edits_in_place_pass_though_they_look_like_a_shift():
    old, new = book({"S": {"A1": list("abcdef")}}), book({"S": {"A1": list("axbcef")}})
    diff = sheetlattice.diff(old, new, allow=["S!A2:A4"])
    assert (diff.changes != [], diff.outside) == (True, [])
    moved = book({"S": {"A1": list("acdbef")}})
    assert sheetlattice.diff(old, moved, allow=["S!A2:A4"]).outside == []


def test_a_sheet_must_be_allowed_whole():
    assert [kind for kind, *_ in outside(OLD, renamed(OLD, "Report", "R"), "Report!A1:Z99")] == ["sheet renamed"]
    assert outside(OLD, renamed(OLD, "Report", "R"), "Report") == []
    assert [kind for kind, *_ in outside(OLD, OLD | {"Notes": {(1, 1): "x"}}, "Orders", "Report")] == ["sheet added"]
    assert outside(OLD, OLD | {"Notes": {(1, 1): "x"}}, "Notes") == []


def test_no_range_allows_a_name_to_change():
    old, new = (book({"S": {"A1": [1, 2]}}, names={"Rate": cell}) for cell in ("S!$A$1", "S!$A$2"))
    assert [change.kind for change in sheetlattice.diff(old, new, allow=["S"]).outside] == ["name changed"]


def test_a_mistyped_range_is_an_error():
    with pytest.raises(sheetlattice.AddressError, match="no sheet 'Ordres'"):
        outside(OLD, OLD, "Ordres!A1")
