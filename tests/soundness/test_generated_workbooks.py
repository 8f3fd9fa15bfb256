"""What `formulas` computes in generated workbooks lies in every answer of the value analysis.

SHEETLATTICE_EXAMPLES sets how many workbooks are tried, and SHEETLATTICE_SEED which.
"""

from collections import Counter

import pytest
from sheetlattice import Region
from sheetlattice.analysis.links import Links
from sheetlattice.domains import operators
from sheetlattice.domains import value as v
from sheetlattice.testing import Counterexample, Fill, Sketch, check_workbook, for_all_workbooks, sketches


def test_the_promise():
    counts, formulas = Counter(), set()

    def check(sketch, redrawn):
        formulas.update(fill.formula for fill in sketch.fills)
        counts.update(workbooks=1, results=check_workbook(sketch, redrawn), cells=2 * len(sketch.formula_cells))

    for_all_workbooks(sketches(), check, 150)
    print(dict(counts), len(formulas), "distinct formulas")
    assert counts["results"] > 0.75 * counts["cells"], "too few cells were computed for the check to mean much"


def at(text):
    return Region.from_a1("S", text)


QUOTIENT = Sketch({at("A1"): 1.0, at("A2"): 2.0}, (Fill(at("B1"), "=A1/A2"),))


def test_a_missing_error_is_noticed_once_inputs_are_redrawn(monkeypatch):
    monkeypatch.setattr(operators, "DIVISION_BY_ZERO", v.NOTHING)
    assert check_workbook(QUOTIENT, {}) == 2
    with pytest.raises(Counterexample, match=r"B1 is #DIV/0!.*typed"):
        check_workbook(QUOTIENT, {at("A2"): 0.0})


def test_the_median_of_huge_numbers_may_overflow():
    sketch = Sketch.of_formula("=MEDIAN(A1:A2)", [1.7e308, 1.7e308])
    assert check_workbook(sketch, {}) == 2


def test_a_missing_edge_is_noticed(monkeypatch):
    monkeypatch.setattr(Links, "of", lambda *_: [])
    with pytest.raises(Counterexample, match="B1 reads A1, A2, which no edge covers"):
        check_workbook(QUOTIENT, {})
