"""What users give for a range, an assumption or a domain."""

import numpy as np
import pytest
from books import book
from sheetlattice import AddressError, Assume, AssumptionError, Region, analyze, diff
from sheetlattice.domains.builtin.origin import Origin
from sheetlattice.formula.region import quote_sheet

DATA = book({"S": {"A1:A5": 1, "B1": "=A1*2"}}, names={"Above": "S!A1048576", "First": "S!$A$1"})


@pytest.mark.parametrize(
    "ref",
    [
        Region("S", 5, 1, 1, 1),
        Region("S", 0, 0, 3, 3),
        Region("S", 1, 1, 2**40, 1),
        Region("S", 1.5, 1, 2, 1),
        Region(None, 1, 1, 1, 1),
        None,
        "Above",
    ],
    ids=repr,
)
def test_what_is_no_range_is_refused(ref):
    with pytest.raises(AddressError):
        analyze(DATA).value(ref)


def test_numpy_numbers_are_numbers():
    found = analyze(DATA, assume={"First": np.int64(3)})
    assert found.value(Region("S", *np.array([1, 2, 1, 2]))).bounds == (6, 6)


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("name", ["it's", " pad ", "a!b", "=x", "#REF!", "Q1"])
def test_any_sheet_can_be_asked_for(name, hidden):
    found = analyze(book({"S": {}, "T": {}, name: {"A1": 7}}, hidden=[name] * hidden))
    for ref in (name, quote_sheet(name)):
        assert found.region(ref) == Region.whole(name)
        assert not found.explain(ref).steps[0].hidden


@pytest.mark.parametrize("wrong", [("a", "b"), (1, None), Assume(bounds=5), 10**400, float("nan")])
def test_what_is_no_assumption_is_refused(wrong):
    with pytest.raises(AssumptionError):
        analyze(DATA, assume={"A1": wrong})


def test_a_class_is_not_a_domain():
    with pytest.raises(TypeError, match="instance"):
        analyze(DATA, domains=[Origin])


def test_one_range_can_be_allowed():
    assert not diff(
        DATA, book({"S": {"A1:A5": 1, "B1": "=A1*3"}}, names={"Above": "S!A1048576", "First": "S!$A$1"}), allow="B1"
    ).outside


def test_asking_for_no_sheet_does_not_deny_that_there_are_any():
    assert "no worksheets" not in analyze(DATA).summary([])
