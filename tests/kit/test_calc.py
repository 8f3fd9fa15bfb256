import sys
from importlib.metadata import version

import formulas
import pytest
from books import book
from packaging.version import Version
from sheetlattice import ErrorValue, Region, analyze
from sheetlattice.verify.calc import CalcUnavailable, compute, computed_values
from sheetlattice.verify.calc.departures import DEPARTURES, departures_of
from sheetlattice.verify.calc.library import library


def at(text):
    return Region.from_a1("S", text)


def values(cells, ref, inputs=None, most_work=1e9, **options):
    model = analyze(book({"S": cells}, **options)).model
    found = compute(model, [at(ref)], {at(key): value for key, value in (inputs or {}).items()}, most_work=most_work)
    return {cell.a1: value for cell, value in found.items()}


DATA = {"A1": [1, 2, 3], "B1": ["x", "'5", True]}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=SUM(A1:B3)*2", 12.0),
        ("=SUM(A:A)", 6.0),
        ("=-2^2", 4.0),
        ("=A1:A3*10", 20.0),
        ("=SUMPRODUCT(A1:A3*A1:A3)", 14.0),
        ("=A9", 0.0),
        ('=A1&"-"&B1', "1-x"),
        ("=A1/A9", ErrorValue.DIV0),
        ("=A1>0", True),
        ("=IF(A1>0,7,D2)", 7.0),
        ("=VLOOKUP(1,A1:B3,2,FALSE)", "x"),
        ("=SUM(A1:INDEX(A1:A3,2))", 3.0),
        ("=SUM(OFFSET(A1,1,0,2))", 5.0),
        ('=INDIRECT("A"&ROW())', 2.0),
        ('=SUMIF(B1:B3,"x",A1)', 1.0),
        ("=Rate*2", 6.0),
        ("=_xlfn.LET(_xlpm.n,A3,_xlpm.n*_xlpm.n)", 9.0),
        ("=Nameless", ErrorValue.NAME),
        ("=D2+1", None),
        ("=RAND()", None),
        ('=RANK("a",{1,#N/A})', None),
        ("=MAX(1,_xlfn.XLOOKUP(1,A1:A3,B1:B3))", None),
        ("=ROUND(1,1E200)", None),
        ('=REPT(REPT("ab",1000),1000)', None),
        ("=[1]Other!A1", None),
        ("=MYMACRO(1)", None),
        ("=MAX(10,COUNTBLANK(A:A))", None),
    ],
)
def test_formula(formula, expected):
    found = values({**DATA, "D2": formula}, "D2", names={"Rate": "S!$A$3"}).get("D2")
    assert (type(found), found) == (type(expected), expected)


def test_inputs_replace_constants_blanks_and_formulas():
    cells = {"A1": [1, 2, "=A1*100"], "B1": "=SUM(A1:A4)"}
    assert values(cells, "B1") == {"B1": 103}
    assert values(cells, "B1", {"A2": None, "A3": 10, "A4": 0.5}) == {"B1": 11.5}


def test_table_references_and_array_formulas():
    cells = {"A1": [["Qty", "Twice"], [1, "=Sales[[#This Row],[Qty]]*2"], [4, "=SUM(Sales[Qty])"]]}
    found = values(cells, "B2:D3", tables={"Sales": "A1:B3"}, arrays={"D1:D3": "=A2:A3+1"})
    assert found == {"B2": 2, "B3": 5, "D2": 5, "D3": ErrorValue.NA}


def test_a_long_chain_and_a_long_cycle():
    assert values({"A1": 0, "A2:A500": "=A1+1"}, "A500") == {"A500": 499}
    assert values({"A1": "=A500", "A2:A500": "=A1+1", "B1": "=1+1"}, "A1:B500") == {"B1": 2}


def test_the_library_agrees_when_it_parses_and_orders_the_formulas_itself():
    cells = {"A1": 3, "A2": -4.5, "A3": "x", "B1": "=-A1^2+A2%*A9", "B2": "=IF(B1<A2,SUM(A1:A3),A3)&A1"}
    cells |= {"B3": "=IFERROR(A3*2,INDEX(A1:A3,2))/MAX(A1:A2,B1)", "B4": "=CHOOSE(2,A1,ROW()-COLUMNS(A1:B1))"}
    solution = formulas.ExcelModel().from_dict(cells).calculate()
    assert values(cells, "B1:B4") == {f"B{row}": solution[f"B{row}"].value[0, 0] for row in range(1, 5)}


def test_work_is_capped():
    outer = {"A1:A100": 1, "B1": "=SUMPRODUCT(A1:A100*TRANSPOSE(A1:A100))"}
    assert (values(outer, "B1"), values(outer, "B1", most_work=5000)) == ({"B1": 10_000}, {})
    assert 0 < len(values({"A1": 0, "A2:A500": "=A1+1"}, "A2:A500", most_work=2000)) < 100


@pytest.mark.parametrize("departure", DEPARTURES, ids=lambda departure: departure.example)
def test_each_departure_is_real_and_withheld(departure, monkeypatch):
    cells = {"A2": "'5", "A3": True, "D1": departure.example}
    monkeypatch.setattr("sheetlattice.verify.calc.library.departures_of", lambda _: [])
    found = values(cells, "D1")["D1"]
    package, mended = departure.mended_in or (None, None)
    is_mended = package is not None and Version(version(package)) >= Version(mended)
    assert ((type(found), found) == (type(departure.excel), departure.excel)) == is_mended
    monkeypatch.setattr(
        "sheetlattice.verify.calc.library.departures_of",
        lambda name: [departure] if departure in departures_of(name) else [],
    )
    assert values(cells, "D1") == {}


def test_only_uncalculated_cells_that_excel_could_give(monkeypatch):
    monkeypatch.setattr("sheetlattice.verify.calc.library.departures_of", lambda _: [])
    cells = {"A1": 1e200, "B1:B2": "=1+1", "B3": "=A1^2", "B4": "=ISERROR(B3)"}
    model = analyze(book({"S": cells}, results={"B1": 2})).model
    assert compute(model, [at("B3")]) == {at("B3"): ErrorValue.VALUE}  # Excel gives #NUM!
    assert computed_values(model, at("A1:B4")) == {at("B2"): 2}


def test_without_the_extra(monkeypatch):
    library.cache_clear()
    monkeypatch.setitem(sys.modules, "formulas.functions", None)
    with pytest.raises(CalcUnavailable, match=r"sheetlattice\[calc\]"):
        values(DATA, "A1")
