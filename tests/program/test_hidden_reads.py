"""Cells that a formula reads though no reference in it names them."""

import pytest
from books import book
from sheetlattice import Region, analyze
from sheetlattice.analysis.graph import ANYWHERE

CELLS = {"A1:A9": range(1, 10), "B1:B9": range(10, 100, 10), "D1": 4}
NAMES = {"Between": "_xlfn.LAMBDA(_xlpm.a,_xlpm.b,SUM(_xlpm.a:_xlpm.b))", "Garbled": "S!$A$3+*"}


def analysis(formula):
    return analyze(book({"S": CELLS | {"F20": formula}}, names=NAMES, spills={"H1:H3": "=A1:A3*2"}))


@pytest.mark.parametrize(
    ("formula", "read"),
    [
        ("=SUM(A1:OFFSET(A1,D1,0))", "A3"),
        ('=SUM(A1:INDIRECT("A"&D1))', "A3"),
        ('=SUM(INDIRECT("A1"):INDIRECT("A5"))', "A3"),
        ("=LET(one,A1,other,A9,SUM(one:other))", "A3"),
        ("=Between(A1,A9)", "A3"),
        ('=LET(top,B1,SUMIF(A1:A9,">0",top))', "B7"),
        ("=LET(top,B1,OFFSET(IF(D1,top,A1),2,0))", "B3"),
        ("=LET(top,H1,SUM(_xlfn.ANCHORARRAY(top)))", "H3"),
        ("=ROWS(_xlfn.ANCHORARRAY(H1))", "A2"),
        ("=SUM(OFFSET(_xlfn.ANCHORARRAY(H1),0,1))", "A2"),
        ("=LOOKUP(5,A1:A9,B1:B2)", "B5"),
        ('=CELL("contents",A3)', "A3"),
        ('=CELL("prefix",A3)', "A3"),
    ],
)
def test_the_read_is_explained_and_no_independence_is_proved(formula, read):
    found, cell = analysis(formula), Region.from_a1("S", read)
    assert any(region.contains(cell) for region in found.explain("F20").regions)
    assert any(region.contains(found.region("F20")) for region in found.explain(cell, dependents=True).regions)
    assert not found.verify({"assert": [{"cells": "F20", "independent_of": read}]})


def test_a_name_that_does_not_parse_may_read_any_cell():
    found = analysis("=Garbled")
    assert found.graph.has_edge(ANYWHERE, found.region("F20"))
    assert not found.verify({"assert": [{"cells": "F20", "independent_of": "A3"}]})


@pytest.mark.parametrize("formula", ['=CELL("filename",A3)', "=LOOKUP(5,A4:A9,B4:B9)", "=SUM(A4:INDEX(A4:A9,D1))"])
def test_what_is_not_read_stays_out(formula):
    assert analysis(formula).verify({"assert": [{"cells": "F20", "independent_of": "A3:B3"}]})
