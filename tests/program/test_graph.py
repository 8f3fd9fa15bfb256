import pytest
from books import book
from sheetlattice import AddressError, Region, analyze
from sheetlattice.analysis.graph import ANYWHERE
from sheetlattice.analysis.program import Anchoring

SHEETS = {
    "S": {"A1": [["Item", "Qty", "Net"], ["a", 1, 2], ["b", 3, 4], ["c", 5, 6]], "H1": 2},
    "Feb": {"A1": 1},
    "Mar 1": {"A1": 1},
}
NAMES = {
    "Rate": "S!$H$1",
    "Twice": "Rate*2",
    "Above": "S!A1048576",
    "Ping": "Pong",
    "Pong": "Ping+S!$H$1",
    "Qtys": "S!$B$2:$B$4",
}


def loaded(**cells):
    return analyze(book({**SHEETS, "S": {**SHEETS["S"], **cells}}, names=NAMES, tables={"Sales": "A1:C4"}))


@pytest.mark.parametrize(
    ("formula", "read"),
    [
        ("=B3*twice", "S!B3 S!H1"),
        ("=Above", "S!E2"),
        ("=Ping", "S!H1"),
        ("=Qtys*2", "S!B3"),
        ("=SUM(Qtys)", "S!B2:B4"),
        ("=SUM(Sales[qty])+Sales[[#This Row],[Net]]", "S!B2:B4 S!C3"),
        ("=COUNTA(Sales[#Headers],Sales)", "S!A1:C1 S!A2:C4"),
        ("=SUM('Feb:Mar 1'!A1)", "Feb!A1 'Mar 1'!A1"),
        ("=SUM(B:B)", "S!B:B"),
        ("=ROW(E3)+ROWS(A1:A9)", ""),
        ("=SUM(B2:INDEX(C2:C4,H1))", "S!B2:C4 S!C2:C4 S!H1"),
        ('=SUMIF(A2:A4,"a",C2)', "S!A2:A4 S!C2 S!C2:C4"),
        ("=OFFSET(E3,-1,-3)", "S!B2"),
        ('=INDIRECT("feb!A"&H1-1)', "Feb!A1 S!H1"),
        ("=_xlfn.LET(_xlpm.Rate,B2,_xlpm.Rate)", "S!B2"),
        ("=SUM(B1:B4 A2:C2)", "S!B2"),
    ],
)
def test_what_a_formula_reads(formula, read):
    analysis, cell = loaded(E3=formula), Region.cell("S", 3, 5)
    edges = analysis.graph.in_edges(cell, data="reads")
    assert sorted({str(one.over(cell)) for _, _, reads in edges for one in reads}) == sorted(
        part.replace("~", " ") for part in read.replace("Mar 1", "Mar~1").split()
    )


def test_edges_keep_their_anchors():
    graph = loaded(**{"E2:E4": "=B2+$H$1+SUM(B$2:B2)+SUM(B2:B$4)"}).graph
    reads = {read for _, _, reads in graph.in_edges(Region("S", 2, 5, 4, 5), data="reads") for read in reads}
    assert sorted(read.anchoring[0] for read in reads) == sorted(Anchoring)


@pytest.mark.parametrize("formula", ["=INDIRECT(TEXT(NOW(),A2))", "=1+*2", "=MYMACRO()"])
def test_what_cannot_be_resolved_is_an_edge_from_anywhere(formula):
    analysis = loaded(E3=formula, E4="=H1")
    assert list(analysis.graph.successors(ANYWHERE)) == [Region.cell("S", 3, 5)]
    assert analysis.value("S!E4").bounds == (2, 2)


def test_a_filled_rectangle_is_one_block_however_it_is_spelled():
    blocks = loaded(**{"E2:F3": "=B2*2", "E4": "=b4 * 2", "F4": "=C4*2.0"}).model.program.blocks
    assert [(block.region.a1, block.pattern.r1c1) for block in blocks] == [("E2:F4", "=RC[-3]*2")]


def test_a_change_reaches_its_own_row_and_all_that_follow_a_running_total():
    model = analyze(book({"S": {"A1:A500": 1, "B1:B500": "=A1*2", "C2:C500": "=C1+B2"}})).model
    reached = model.dependents.reach([model.region("A7")])
    assert [region.a1 for regions in reached.values() for region in regions] == ["B7", "C7:C500"]


@pytest.mark.parametrize(
    ("ref", "region"),
    [
        ("s!$b$2:a1", "S!A1:B2"),
        ("'mar 1'!A:A", "'Mar 1'!A:A"),
        ("Mar 1!2:3", "'Mar 1'!2:3"),
        ("rate", "S!H1"),
        ("Sales[Net]", "S!C2:C4"),
        ("Feb", "Feb!A1:XFD1048576"),
    ],
)
def test_addresses(ref, region):
    assert str(loaded().model.region(ref)) == region


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("A1", "needs its sheet"),
        ("Apr!A1", "no sheet 'Apr'"),
        ("Twice", "not a range"),
        ("S!A0", "not a range"),
        ("Ping", "not a range"),
    ],
)
def test_bad_addresses(ref, cause):
    with pytest.raises(AddressError, match=cause):
        loaded().cells(ref)
