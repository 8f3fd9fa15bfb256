"""Every way that a file can store a cell's value."""

from xml.sax.saxutils import escape

import pytest
from books import book, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from packages import parts, read_rows, values
from sheetlattice.formula.errors import ErrorValue
from sheetlattice.workbook import read_workbook

RICH = '<r><rPr><b/><sz val="9"/></rPr><t>bold</t></r><r><t xml:space="preserve"> plain</t></r>'
PHONETIC = '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh><phoneticPr fontId="1"/>'


@pytest.mark.parametrize(
    ("kind", "content", "expected"),
    [
        ("n", "<v>12345678</v>", 12345678.0),
        ("n", "<v>123456789</v>", 123456789.0),
        ("n", "<v>-1.5E-3</v>", -0.0015),
        ("n", "<v> 7\n</v>", 7.0),
        ("n", "<v>0.1000000000000000055511151231257827021181583404541015625</v>", 0.1),
        ("n", "<v>60</v>", 60.0),
        ("n", "<v>1_0</v>", "1_0"),
        ("n", "<v>1,5</v>", "1,5"),
        ("n", "<v>NaN</v>", ErrorValue.NUM),
        ("n", "<v>1e999</v>", ErrorValue.NUM),
        ("b", "<v>1</v>", True),
        ("b", "<v>0</v>", False),
        ("b", "<v>true</v>", True),
        ("b", "<v>false</v>", False),
        ("e", "<v>#DIV/0!</v>", ErrorValue.DIV0),
        ("e", "<v>#NEW!</v>", ErrorValue.UNKNOWN),
        ("str", "<v>#N/A</v>", "#N/A"),
        ("str", "<v>12</v>", "12"),
        ("str", "<f>B1</f><v/>", ""),
        ("str", "<f>B1</f><v></v>", ""),
        ("str", "<f>B1</f>", None),
        ("n", "<f>B1</f><v/>", None),
        ("n", "<f>B1</f>", None),
        ("d", "<v>2024-01-01T12:00:00Z</v>", 45292.5),
        ("d", "<v>1900-02-28</v>", 59.0),
        ("d", "<v>1900-02-29T12:00:00</v>", 60.5),
        ("d", "<v>1900-03-01</v>", 61.0),
        ("d", "<v>06:00:00</v>", 0.25),
        ("d", "<v>PT36H0M0S</v>", 1.5),
        ("d", "<v>someday</v>", "someday"),
        ("inlineStr", "<is><t>text</t></is>", "text"),
        ("inlineStr", "<is/>", ""),
        ("inlineStr", f"<is>{RICH}</is>", "bold plain"),
        ("inlineStr", f"<is>{PHONETIC}</is>", "東京"),
    ],
)
def test_value(kind, content, expected):
    found = values(read_rows(f'<row><c r="A1" t="{kind}">{content}</c><c r="B1"><v>2.5</v></c></row>'))
    assert found == {"A1": expected, "B1": 2.5}
    assert type(found["A1"]) is type(expected)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (RICH, "bold plain"),
        (PHONETIC, "東京"),
        ("", ""),
        ("<t/>", ""),
        ("<t>a_x000D_\nb</t>", "a\r\nb"),
        ("<t>a\r\nb&#13;</t>", "a\nb\r"),
        ("<t>_x005F_x000D_</t>", "_x000D_"),
        ("<t>_xD83D__xDE00_ _x0000_ _xD83D_</t>", "😀 \0 \ufffd"),
        ("<t>&amp;lt; &#38;gt; &lt;&quot;&apos;&#x41;></t>", "&lt; &gt; <\"'A>"),
        ("<t><![CDATA[<si><t>&amp;]]></t>", "<si><t>&amp;"),
    ],
)
def test_shared_string(entry, expected):
    row = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
    assert values(read_rows(row, strings=f"<si>{entry}</si><si><t>next</t></si>")) == {"A1": expected, "B1": "next"}


def test_equal_texts_have_equal_numbers_however_they_are_stored():
    row = '<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><v>x</v></c><c t="inlineStr"><is><t>x</t></is></c>'
    sheet = read_rows(f"<row>{row}</row>", strings="<si><t>x</t></si>" * 2)
    assert len(sheet) == 4
    assert len(set(sheet.numbers)) == 1


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 10**10), max_size=30))
def test_numbers_are_read_exactly(numbers):
    rows = "".join(f"<row><c><v>{escape(repr(number))}</v></c></row>" for number in numbers)
    assert read_rows(rows).numbers.tolist() == numbers


def test_the_1904_system_keeps_raw_serials():
    rows = '<row><c><v>100</v></c><c t="d"><v>1904-01-03</v></c></row>'
    workbook = read_workbook(zipped(parts(rows, settings='<workbookPr date1904="true"/>')))
    assert workbook.date1904
    assert values(workbook["S"]) == {"A1": 100, "B1": 2}


def test_newer_errors_and_pictures_are_told_from_value_errors():
    kinds = ("sheetMetadata", "rdRichValue", "rdRichValueStructure")
    cells = "".join(f'<c t="e"{vm}><v>#VALUE!</v></c>' for vm in (' vm="1"', ' vm="2"', ' vm="3"', ""))
    blocks = "".join(f'<bk><extLst><ext><rvb i="{index}"/></ext></extLst></bk>' for index in range(3))
    entries = "".join(f'<bk><rc t="1" v="{index}"/></bk>' for index in range(3))
    package = parts(f"<row>{cells}</row>", links=[(kind, f"{kind}.xml") for kind in kinds]) | {
        "xl/sheetMetadata.xml": f'<metadata><futureMetadata name="XLRICHVALUE">{blocks}</futureMetadata>'
        f"<valueMetadata>{entries}</valueMetadata></metadata>",
        "xl/rdRichValue.xml": '<rvData><rv s="0"><v>0</v><v>8</v></rv><rv s="0"><v>0</v><v>13</v></rv>'
        '<rv s="1"><v>0</v></rv></rvData>',
        "xl/rdRichValueStructure.xml": '<rvStructures><s t="_error"><k n="colOffset"/><k n="errorType"/></s>'
        '<s t="_localImage"><k n="_rvRel:LocalImageIdentifier"/></s></rvStructures>',
    }
    expected = {"A1": ErrorValue.SPILL, "B1": ErrorValue.CALC, "C1": None, "D1": ErrorValue.VALUE}
    assert values(read_workbook(zipped(package))["S"]) == expected


@pytest.mark.parametrize(
    ("calculation", "other", "expected"),
    [
        ('fullCalcOnLoad="1"', "><f>1</f><v>0</v>", None),
        ('fullCalcOnLoad="1"', ' t="str"><f>1</f><v/>', None),
        ('calcMode="manual" calcOnSave="0"', "><f>1</f><v>0</v>", None),
        ('fullCalcOnLoad="1"', "><f>1</f><v>1</v>", 0),
        ('fullCalcOnLoad="1"', ' t="b"><f>1</f><v>0</v>', 0),
        ("", "><f>1</f><v>0</v>", 0),
    ],
)
def test_zeros_are_placeholders_only_where_nothing_was_calculated(calculation, other, expected):
    rows = f"<row><c><v>0</v></c><c><f>A1</f><v>0</v></c><c{other}</c></row>"
    found = values(read_rows(rows, settings=f"<calcPr {calculation}/>"))
    assert (found["A1"], found["B1"]) == (0, expected)


def test_xlsxwriters_zeros_in_an_array_are_placeholders():
    sheet = read_workbook(book({"S": {"A1": [1, 2]}}, arrays={"B1:B2": "=A1:A2"}))["S"]
    assert values(sheet) == {"A1": 1, "A2": 2, "B1": None, "B2": None}
