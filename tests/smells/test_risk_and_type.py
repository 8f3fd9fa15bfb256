"""What the risk and type rules report, and what they let pass. A case is a sheet, its options and its findings."""

import datetime

import pytest
import sheetlattice
from books import book
from sheetlattice.formula import ErrorValue
from sheetlattice.smells import Settings, lint

PRICES = {"E1": [["Sku", "Price"], [1, 4.2], [2, 9.1], [3, 1.5]]}
SHUFFLED = {"E1": [["Sku", "Price"], [3, 4.2], [1, 9.1], [2, 1.5]]}
TWO_LISTS = {"A1": 2, "E1": [1, 5, 9, 2, 3, 4]}
EUROS, POUNDS = "[$€-407]0.00", "[$£-809]0.00"
DAY = datetime.date(2024, 3, 1)


def findings(sheets, select=("type", "risk"), within=None, **options):
    model = sheetlattice.analyze(book(sheets, **options)).model
    return lint(model, Settings(select=select), within=within and [model.region(within)])


def case(sheet, *expected, **options):
    return pytest.param(sheet, options, list(expected), id=" ".join(str(v) for v in sheet.values() if "=" in str(v)))


CASES = {
    "cycles": [
        case({"A1": "=B1+1", "B1": "=A1+1"}, "error circular-reference A1"),
        case({"A1": "=B1+1", "B1": "=A1/2"}, "info circular-reference A1", iterative=True),
        case({"A1": True, "B1": "=IF(A1,1,B1)"}, "info possible-circular-reference B1"),
        case({"A3": "=ROW($A$3)"}),
        case({"A1": 1, "A2:A9": "=A1+1"}),
    ],
    "dead ends": [
        case({"A1": "=#REF!+1", "B1": "=A1*2"}, "error broken-reference A1"),
        case({"A1": "=IFERROR(#REF!,0)", "A3": "=#REF!*2"}, "error broken-reference A1"),
        case({"A1": "=Gone!B2"}, "error broken-reference A1"),
        case({"A1": "=SUM(Gone[Net])"}, "error broken-reference A1"),
        case({"A1": 1}, names={"Unused": "#REF!"}),
        case({"A1": "=Rate*2", "B1": "=A1+1"}, "error undefined-name A1"),
        case({"A1": "=LET(x,1,f,LAMBDA(y,y+x),f(2))"}),
        case({"A1": "=Twice(2)"}, names={"Twice": "LAMBDA(x,x*2)"}),
        case({"A1": "=MYMACRO(2)"}, "warning unknown-function A1"),
        case({"A1": "=MYMACRO(2)"}, "info unknown-function A1", results={"A1": 4}),
        case({"A1": "=1+*2"}, "warning unparsed-formula A1"),
        case({"A1": "=[1]S!A1", "A3": "=[1]S!B9", "A5": "=[2]S!A1"}, "info external-link A1", "info external-link A5"),
    ],
    "habits": [
        case({"A1": "=RAND()", "A3": "=RAND()*2"}, "info volatile-function A1"),
        case({"A1": 1, "B1": "=IF(A1>0,0.35,0)"}, "info buried-number B1"),
        case({"A1": 1, "B1": "=ROUND(A1/12*1000,5)", "C1": "=17*3.5"}),
    ],
    "errors": [
        case({"A1": 5, "B1": "=A1/C1", "D1": "=B1+1", "D2": "=ROUND(B1,2)"}, "error certain-error B1"),
        case({"A1:A2": 0, "B1": "=A1/A2"}, "info certain-error B1"),
        case({"A1": "=1/0"}, "error certain-error A1"),
        case({"A1": "x", "B1": "=SQRT(A1)"}, "error certain-error B1"),
        case({"A1": -4, "B1": "=SQRT(A1)"}, "error certain-error B1"),
        case({"A1": 5, "B1": "=IFERROR(A1/C1,0)", "B2": "=IF(A1>0,NA(),1)", "B3": "=B2+1"}),
        case({"A1": 1e300, "B1": "=A1*A1"}),
        case({"A1": ErrorValue.DIV0, "B1": "=A1+1", "B2": "=A1*2"}, "error certain-error A1"),
        case({"A1": ErrorValue.NA, "B1": "=A1+1"}, "info certain-error A1"),
        case({"A1": [1, 2, "x", 4, 5], "B1": 0, "B2:B5": "=B1+A2"}, "error arithmetic-on-text B3"),
        case({"A1": '=""', "B1": "=-A1"}, "error arithmetic-on-text B1"),
        case({"A1": "12", "A2": "1,5", "B1:B2": "=A1*2"}),
        case({"A1": "3 kg", "B1": "=A1*2"}, "error arithmetic-on-text B1", results={"B1": ErrorValue.VALUE}),
    ],
    "numbers as text": [
        case({"A1": [1, "2", 3], "B1": "=SUM(A1:A3)", "B2": "=MAX(A:A)"}, "warning number-as-text A2"),
        case({"A1": [DAY, "2024-03-09", DAY], "B1": "=MAX(A1:A3)"}, "warning number-as-text A2"),
        case({"A1": [1, "2"] * 9, "B1": "=SUM(A1:A18)"}, "warning number-as-text A2:A18"),
        case({"A1": [1, "0", "n/a", "-"], "B1": "=SUM(A1:A4)"}),
        case({"A1": [1, "2", 3], "B1": "=COUNTA(A1:A3)", "B2": "=SUBTOTAL(3,A1:A3)"}),
        case({"A1": [["Item", "2023", "2024"], ["a", 1, 2], ["b", 3, 4], ["c", 5, 6]], "F9": "=SUM(B:B)"}),
    ],
    "lookups": [
        case(PRICES | {"A1": "2", "B1": "=VLOOKUP(A1,E2:F4,2,FALSE)"}, "warning mismatched-key A1"),
        case(PRICES | {"E3": "2", "A1": 2, "B1": "=IFERROR(MATCH(A1,E2:E4,0),0)"}, "warning mismatched-key E3"),
        case(PRICES | {"A1": "2x", "B1": "=IFERROR(VLOOKUP(LEFT(A1),E:F,2,0),0)"}, "warning mismatched-key B1"),
        case(PRICES | {"A1": "2x", "B1": "=VLOOKUP(--LEFT(A1),E:F,2,0)"}),
        case(PRICES | {"E2:E4": ["1", "2", "3"], "A1": "2", "B1": "=VLOOKUP(A1,E2:F4,2,FALSE)"}),
        case(PRICES | {"A1": 2, "B1": "=IFERROR(VLOOKUP(A1,E2:F4,3,0),0)"}, "error lookup-outside-table B1"),
        case(PRICES | {"A1": [2, 3], "B1": "=VLOOKUP(A1,E2:F4,A2,0)"}, "error lookup-outside-table B1"),
        case(PRICES | {"B1": "=INDEX(E2:F4,4,1)"}, "error lookup-outside-table B1"),
        case(PRICES | {"B1": "=INDEX(E2:F2,2)", "B2": "=INDEX(E2:F4,3,2)"}),
        case(SHUFFLED | {"A1": 2, "B1": "=VLOOKUP(A1,E1:F4,2)"}, "warning unsorted-lookup B1"),
        case(PRICES | {"A1": 2, "B1": "=MATCH(A1,E2:E4,-1)"}, "warning unsorted-lookup B1"),
        case(PRICES | {"A1": 2, "B1": "=VLOOKUP(A1,E1:F4,2)"}),
        case(TWO_LISTS | {"B1": "=MATCH(A1,E1:E3)", "B2": "=MATCH(A1,E4:E6)"}),
        case(TWO_LISTS | {"B1": "=MATCH(A1,E1:E3)", "B2": "=MATCH(A1,E3:E4)"}, "warning unsorted-lookup B2"),
        case({"A1": "b", "D1": [["z", "a", "c", "b"]], "B1": "=MATCH(A1,E1:F1)"}),
        case({"A1": "b", "D1": [["z", "a", "c", "b"]], "B1": "=MATCH(A1,E1:G1)"}, "warning unsorted-lookup B1"),
        case(SHUFFLED | {"A1": 2, "B1": "=VLOOKUP(A1,E1:F4,2,)", "B2": "=LOOKUP(1E+99,E2:E4)"}),
    ],
    "units": [
        case(
            {"A1:A2": 1, "A3": "=SUM(A1:A2)", "A4": "=A3*2"},
            "warning mixed-units A3",
            formats={"A1": EUROS, "A2": POUNDS},
        ),
        case({"A1:A2": 1, "A3": "=A1+A2"}, formats={"A1:A2": EUROS, "C1": POUNDS}),
        case({"A1:A2": DAY, "A3": "=A1+A2"}, "warning mixed-units A3"),
        case({"A1:A2": DAY, "A3": "=A1-A2", "A4": "=(A1+A2)/2"}),
    ],
    "branches": [
        case({"A1": 0, "B1": "=IF(A1<100,1,IF(A1<10,2,3))"}, "warning unreachable-branch B1"),
        case({"A1": 0, "B1": "=IFS(A1>10,1,A1>100,2,TRUE,3)"}, "warning unreachable-branch B1"),
        case({"A1": "a", "B1": '=IF(A1="a",1,IF(A1="b",2,IF(A1="a",3,4)))'}, "warning unreachable-branch B1"),
        case({"A1": 2, "B1": "=IF(1<A1<4,1,0)"}, "warning unreachable-branch B1"),
        case({"B1": "=IF(A1>1=TRUE,1,0)"}),
        case({"A1": 2, "A2": "=ABS(A1)", "B1": "=IF(A2<0,1,0)"}, "info unreachable-branch B1"),
        case({"A1": 0, "B1": "=IF(A1<10,1,IF(A1<100,2,3))", "B2": "=IF(A1=1,2,3)", "B3": '=IF(A1="","",A1)'}),
        case({"A1": 0, "B1": "=IF(A1<10,1,IF(A1>=10,2,3))", "B2": "=IF(ABS(C1)>1,1,0)"}),
    ],
    "saved results": [
        case({"A1:A3": 2, "B1:C3": "=$A1*2"}, "warning stale-result C2", results={"B1:C3": 4, "C2": 5}),
        case({"A1": "a", "B1": '=A1&"b"'}, "warning stale-result B1", results={"B1": "xb"}),
        case({"A1": 1, "B1": "=A1>0"}, "warning stale-result B1", results={"B1": False}),
        case({"A1": 1, "B1": "=A1+1"}, "warning stale-result B1", results={"B1": ErrorValue.NA}),
        case({"A1": 1, "B1": "=A1/3", "B2": "=A1>0"}, results={"B1": 0.33333333, "B2": 1}),
    ],
}


@pytest.mark.parametrize(("sheet", "options", "expected"), [one for cases in CASES.values() for one in cases])
def test_findings(sheet, options, expected):
    found = findings({"S": sheet}, **options)
    assert [f"{one.severity} {one.rule} {one.region.a1}" for one in found] == expected, list(map(str, found))


def test_text_is_found_from_a_scope_that_holds_no_formula():
    sheets = {"S": {"A1": [1, "2", 3, "4"]}, "T": {"A1": "=SUM(S!A1:A4)"}}
    assert [str(found.region) for found in findings(sheets, within="S!A2")] == ["S!A2"]


def test_no_message_gives_the_contents_of_a_hidden_sheet():
    shown = {"A1": "b", "B1": "=H!A1*2", "B2": "=VLOOKUP(A1,H!B1:B3,1)"}
    sheets = {
        "S": shown,
        "T": {"A1": "=S!D1*2", "A2": 1},
        "H": {"A1": "secret", "B1": ["a", "secret", "b"], "C1": 9731},
    }
    sheets["S"] |= {"D1": "=H!C1"}
    found = findings(sheets, hidden=["H"], results={"T!A1": 5})
    assert {one.rule for one in found} == {"arithmetic-on-text", "unsorted-lookup", "stale-result"}
    assert not any("secret" in one.message or "9731" in one.message for one in found)
