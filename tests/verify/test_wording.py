"""What `check` says of a value and of its effects."""

from books import book
from sheetlattice import analyze

CELLS = {"A1:A3": [1, 2, 3], "C1": "=MATCH(2,A1:A3,0)", "D1": "=C1*2"}


def test_every_error_at_once_is_any_error():
    assert str(analyze(book({"S": CELLS})).check("F1", "=MyMacro()*2").value) == "number or any error"


def test_an_error_that_becomes_certain_is_an_effect():
    assert "S!D1 would become #N/A" in str(analyze(book({"S": CELLS})).check("C1", "=NA()"))
