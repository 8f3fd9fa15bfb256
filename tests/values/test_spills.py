"""Dynamic arrays whose extent is not the one in the file."""

from books import book
from sheetlattice import analyze

READERS = {"A1": 3, "A5": "=IFERROR(ROWS(_xlfn.ANCHORARRAY(C1)),0)", "A6": "=SUM(_xlfn.ANCHORARRAY(C1))"}


def test_a_spill_reference_grows_with_its_array():
    data = book({"S": READERS}, spills={"C1:C3": "=SEQUENCE(A1)"})
    assert analyze(data).value("A5").bounds == (3, 3)
    varied = analyze(data, assume={"A1": (1, 100)})
    assert varied.value("A5").admits(100)
    assert varied.value("A6").admits(5050)
    assert not varied.verify({"assume": {"A1": {"min": 1, "max": 100}}, "assert": [{"cells": "A5", "max": 3}]})


def test_what_a_script_wrote_into_one_cell_spills_as_far_as_it_can_reach():
    found = analyze(book({"S": READERS | {"A7": "=SUM(C1:C9)"}}, spills={"C1": "=SEQUENCE(A1)"}))
    assert found.value("A5").admits(3)
    assert found.value("A6").admits(6)
    assert found.value("A7").admits(6)
    assert found.value("C3").admits(3)
    assert found.value("C4").kinds == found.value("D1").kinds == {"blank"}


def test_an_array_does_not_spill_into_what_it_reads():
    found = analyze(book({"S": {"E1:E3": [1, 2, 3], "A9": "=C2"}}, spills={"C1": "=E1:E9*2"}))
    assert found.value("C1").kinds == {"number", "#SPILL!"}
    assert found.value("A9").admits(4)
