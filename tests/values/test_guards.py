"""What a condition proves holds only where its operand means the same."""

from books import book
from sheetlattice import analyze


def value(formula, **options):
    return analyze(book({"S": {"A1:A3": [1, 2, 3], "E1": formula}}), **options).value("E1")


def test_a_guard_on_an_intersected_sum_says_nothing_of_the_array_sum():
    assert value("=IF(SUM(A1:A3*1)<2,SUMPRODUCT(SUM(A1:A3*1)),0)").admits(6)


def test_a_guard_on_a_plain_sum_holds_in_an_array_too():
    assert "#DIV/0!" not in value("=IF(SUM(A1:A3)=0,0,SUMPRODUCT(A1:A3/SUM(A1:A3)))", inputs="typed").kinds
