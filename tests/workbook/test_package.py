"""Finding the parts of a workbook, and what they say besides cells."""

import io
from dataclasses import replace

import openpyxl
import pytest
from books import book, zipped
from packages import LINKS, MAIN, SHEET, contents, parts, read_rows, relationships, values
from sheetlattice.formula.region import Region
from sheetlattice.workbook import DeclaredTable, DefinedName, Style, read_workbook

ONE = '<row r="1"><c r="A1"><v>1</v></c></row>'


class Pipe(io.BytesIO):
    def seekable(self):
        return False

    def seek(self, *_):
        raise OSError("a pipe cannot seek")


def test_every_kind_of_source_reads_the_same(tmp_path):
    data = book({"S": {"A1": [[1, "a", True]], "D1:D2": "=A1*2"}}, formats={"A1": "0%"})
    path = tmp_path / "extension lies.xls"
    path.write_bytes(data)
    expected = contents(read_workbook(data))
    with path.open("rb") as file:
        for source in (path, str(path), file, bytearray(data), Pipe(data), openpyxl.load_workbook(io.BytesIO(data))):
            assert contents(read_workbook(source)) == expected
        assert not file.closed
    assert path.read_bytes() == data


def test_an_openpyxl_workbook_is_left_as_it_was():
    workbook = openpyxl.load_workbook(io.BytesIO(book({"S": {"A1": 1}})))
    modified = workbook.properties.modified
    read_workbook(workbook)
    assert workbook.properties.modified == modified


@pytest.mark.parametrize(
    ("target", "stored"),
    [
        ("/xl/worksheets/sheet1.xml", SHEET),
        ("worksheets\\sheet1.xml", SHEET),
        ("Worksheets/SHEET1.xml", SHEET),
        ("worksheets/sheet1.xml", "xl\\worksheets\\Sheet1.xml"),
        ("../data/my%20cells.xml", "data/my cells.xml"),
    ],
)
def test_relationships_are_followed(target, stored):
    package = parts(ONE) | {"xl/_rels/workbook.xml.rels": relationships(("worksheet", target))}
    package[stored] = package.pop(SHEET)
    assert values(read_workbook(zipped(package))["S"]) == {"A1": 1}


def test_strict_namespaces():
    strict = "http://purl.oclc.org/ooxml"
    package = {
        name: xml.replace(MAIN, f"{strict}/spreadsheetml/main").replace(LINKS, f"{strict}/officeDocument/relationships")
        for name, xml in parts(ONE).items()
    }
    assert values(read_workbook(zipped(package))["S"]) == {"A1": 1}


def test_other_kinds_of_sheet_are_left_out_but_count_for_the_scope_of_names():
    kinds = ["chartsheet", "dialogsheet", "xlMacrosheet", "worksheet"]
    names = (
        '<definedName name="Here" localSheetId="4">worksheet!A1</definedName>'
        '<definedName name="Here" hidden="1">#REF!</definedName>'
        '<definedName name="Twice">_xlfn.LAMBDA(_xlpm.x,_xlpm.x*2)</definedName>'
    )
    package = parts(
        tabs="".join(f'<sheet name="{kind}" state="veryHidden" r:id="rId{n}"/>' for n, kind in enumerate(kinds, 3)),
        links=[(kind, "worksheets/sheet1.xml") for kind in kinds],
        settings=f"<definedNames>{names}</definedNames>",
    )
    workbook = read_workbook(zipped(package))
    assert [(sheet.name, sheet.hidden) for sheet in workbook.sheets] == [("S", False), ("worksheet", True)]
    assert workbook.name("here", "worksheet") == DefinedName("Here", "worksheet!A1", "worksheet")
    assert workbook.name("here", "S") == DefinedName("Here", "#REF!", None, hidden=True)
    assert workbook.name("Twice").text == "_xlfn.LAMBDA(_xlpm.x,_xlpm.x*2)"


def test_calculation_settings():
    usual = read_workbook(zipped(parts()))
    other = read_workbook(zipped(parts(settings='<calcPr iterate="1" calcMode="manual" fullPrecision="0"/>')))
    for setting in ("iterative", "manual", "precision_as_displayed"):
        assert (getattr(usual, setting), getattr(other, setting)) == (False, True)


@pytest.mark.parametrize("dimension", ["A1", "A1:XFD1048576", "nonsense"])
def test_the_stated_dimension_is_ignored(dimension):
    sheet = read_rows('<row r="3"><c r="C3"><v>1</v></c></row>', before=f'<dimension ref="{dimension}"/>')
    assert sheet.extent.a1 == "C3"


def test_a_million_styled_empty_rows_and_a_lone_last_cell():
    empty = '<row s="1" customFormat="1"/>' * 1_048_574
    sheet = read_rows(f'<row><c s="1"/></row>{empty}<row><c r="XFD1048576"><v>1</v></c></row>')
    assert values(sheet) == {"XFD1048576": 1}


def test_rows_and_cells_without_addresses_follow_the_ones_before():
    one = "<c><v>1</v></c>"
    rows = f'<row>{one}<c/>{one}</row><row/><row>{one}</row><row r="7"><c r="D7"/>{one}</row><row>{one}</row>'
    assert set(values(read_rows(rows))) == {"A1", "C1", "A3", "E7", "A8"}


def test_cells_out_of_order_are_sorted_and_the_later_of_two_stays():
    rows = '<row><c r="A2"><v>1</v></c></row><row><c r="A1"><v>2</v></c><c r="A2"><v>3</v></c></row>'
    assert list(values(read_rows(rows)).items()) == [("A1", 2), ("A2", 3)]


def test_formulas_in_extensions_are_not_cells():
    extension = '<extLst><ext xmlns:xm="urn:xm"><xm:f>Z9</xm:f><f>Z8</f></ext></extLst>'
    sheet = read_rows(f'<row><c r="A1"><v>1</v>{extension}</c></row>', after=extension)
    assert (values(sheet), sheet.sources) == ({"A1": 1}, [])


def test_layout():
    sheet = read_rows(
        '<row hidden="0"/><row hidden="1"/><row r="5" hidden="true"/>',
        before='<sheetViews><sheetView><pane xSplit="1" ySplit="2" state="frozen"/></sheetView></sheetViews>'
        '<cols><col min="2" max="3" hidden="1"/><col min="4" max="4" hidden="0"/></cols>',
        after='<autoFilter ref="A1:C9"/><mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="?"/></mergeCells>',
    )
    assert (sheet.hidden_rows, sheet.hidden_columns, sheet.frozen) == ({2, 5}, {2, 3}, (2, 1))
    assert (sheet.filter.a1, [merge.a1 for merge in sheet.merges]) == ("A1:C9", ["A1:B1"])


def test_declared_table():
    workbook = read_workbook(book({"S": {"B2": [["Unit\nprice", "2011"], [1, 2]]}}, tables={"Sales": "B2:C3"}))
    assert workbook.tables == [DeclaredTable("Sales", Region("S", 2, 2, 3, 3), ("Unit\nprice", "2011"), 1, 0)]


def test_styles():
    look = {"bold": 1, "italic": 1, "font_size": 14, "bg_color": "#FFFF00", "top": 1, "indent": 2, "align": "right"}
    styles = {"A1": look, "A2": {"num_format": 10}, "A3": {"font_color": "red"}}
    workbook = read_workbook(book({"S": {"A1:A5": 1}}, styles=styles, formats={"A4": '0.0 "kg"'}))
    assert [workbook.styles[index] for index in workbook["S"].styles] == [
        Style("General", True, True, 14, "FFFF00", frozenset({"top"}), 2, "right"),
        replace(Style(), number_format="0.00%"),
        Style(),
        replace(Style(), number_format='0.0 "kg"'),
        Style(),
    ]
    assert len(workbook.styles) == 4


def test_progress_rises_to_one():
    reports = []
    data = zipped(parts("<row><c><v>1</v></c></row>" * 100_000))
    read_workbook(data, progress=lambda share, sheet: reports.append((share, sheet)))
    assert reports == sorted(reports)
    assert 0 < reports[0][0] < 0.5
    assert reports[-1] == (1, "S")
