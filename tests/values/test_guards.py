"""What a condition proves holds only where its operand means the same."""

import pytest
from books import book
from sheetlattice import analyze


def value(formula, **options):
    return analyze(book({"S": {"A1:A3": [1, 2, 3], "E1": formula}}), **options).value("E1")


def test_a_guard_on_an_intersected_sum_says_nothing_of_the_array_sum():
    assert value("=IF(SUM(A1:A3*1)<2,SUMPRODUCT(SUM(A1:A3*1)),0)").admits(6)


def test_a_guard_on_a_plain_sum_holds_in_an_array_too():
    assert "#DIV/0!" not in value("=IF(SUM(A1:A3)=0,0,SUMPRODUCT(A1:A3/SUM(A1:A3)))", inputs="typed").kinds


def test_a_guard_on_a_variable_says_nothing_of_another_of_its_name():
    assert value("=LET(x,1,IF(x<LET(x,5,x+0)+3,x,-1))").admits(1)
    assert value("=LET(x,10,IF(x>LAMBDA(x,x+1)(2),x,-1))").admits(10)


@pytest.mark.parametrize("cell", ["A1", "S!A1", "Amount"])
def test_a_guard_inside_a_condition_does_not_narrow_the_same_cell_outside_it(cell):
    cells = {"A1": -5, "E1": f"=IF({cell}>IF({cell}>0,{cell}*0-100,-100),{cell}+0,7)"}
    assert analyze(book({"S": cells}, names={"Amount": "S!$A$1"}), inputs="typed").value("E1").admits(-5)
