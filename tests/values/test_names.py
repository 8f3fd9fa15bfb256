"""A name that is not defined, though a function has it."""

import pytest
from books import book
from sheetlattice import analyze


@pytest.mark.parametrize("formula", ["=Rate*2", "=RATE*2", "=SUM(PRICE)", "=LET(x,Days,x)"])
def test_it_is_an_error_and_is_reported_once(formula):
    found = analyze(book({"S": {"A1": 1, "C1": formula}}))
    assert found.value("C1").kinds == {"#NAME?"}
    assert [finding.rule for finding in found.findings] == ["undefined-name"]


@pytest.mark.parametrize("formula", ["=BYROW(A1:A3,_xleta.SUM)", "=LET(f,_xleta.SUM,f(A1))"])
def test_a_function_can_be_handed_on(formula):
    found = analyze(book({"S": {"A1": 1, "C1": formula}}))
    assert found.value("C1").admits(1)
    assert not found.findings
