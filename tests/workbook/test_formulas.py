"""Shared, array and fully written formulas, and which of them share a source."""

from xml.sax.saxutils import escape

import pytest
from books import book, filled
from hypothesis import given, settings
from hypothesis import strategies as st
from packages import formulas, read_rows, values
from sheetlattice.formula.region import Region
from sheetlattice.workbook import Entry, read_workbook


def written(cells):
    return read_rows("<row>" + "".join(f'<c r="{a}"><f>{escape(text)}</f></c>' for a, text in cells.items()) + "</row>")


@pytest.mark.parametrize(
    ("at_e5", "at_f6"),
    [
        ("A1+$A1+A$1+$A$1", "B2+$A2+B$1+$A$1"),
        ("Z9*ZZ99", "AA10*AAA100"),
        ("SUM(A:B,$A:A,1:2,$1:1)", "SUM(B:C,$A:B,2:3,$1:2)"),
        ('IF(A1="Q1","it\'s ""B2""",C3)', 'IF(B2="Q1","it\'s ""B2""",D4)'),
        ("'Q1 \"A1'!A1&'Sheet1 '!B1", "'Q1 \"A1'!B2&'Sheet1 '!C2"),
        ("LOG10(LOG10)", "LOG10(LOH11)"),
        ("Table[2011]+T1[[#This Row],[Q1]]+T[a'[Q1]+A1", "Table[2011]+T1[[#This Row],[Q1]]+T[a'[Q1]+B2"),
        ("[1]FY1!A1+SUM(Jan:Dec!A1)", "[1]FY1!B2+SUM(Jan:Dec!B2)"),
        ("A1:INDEX(A:A,2)+SUM(A1:IF(1,B1))", "B2:INDEX(B:B,2)+SUM(B2:IF(1,C2))"),
        ("Sheet1!A1:Sheet1!B2", "Sheet1!B2:Sheet1!C3"),
        ("Tax1_rate+x.A1+éA1+XFE1+A1048577+1E5+A1", "Tax1_rate+x.A1+éA1+XFE1+A1048577+1E5+B2"),
        (
            "_xlfn.LET(_xlpm.a1,_xlfn.ANCHORARRAY(A1),\n_xlpm.a1)",
            "_xlfn.LET(_xlpm.a1,_xlfn.ANCHORARRAY(B2),\n_xlpm.a1)",
        ),
        (
            "_xlfn._xlws.SORT(_xlfn.SINGLE(A1),_xleta.SUM,_xlop.x)",
            "_xlfn._xlws.SORT(_xlfn.SINGLE(B2),_xleta.SUM,_xlop.x)",
        ),
        ("sum(a1:b1)", "sum(b2:c2)"),
    ],
)
def test_a_formula_and_its_fill_share_a_source(at_e5, at_f6):
    sheet = written({"E5": at_e5, "F6": at_f6})
    assert [source[:3] for source in sheet.sources] == [(at_e5, 5, 5)]
    assert sheet.formulas.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("at_e5", "at_f6"),
    [
        ("A1", "A1"),
        ("$A$1", "$B$2"),
        ("A1", "$B2"),
        ("A$1", "B$2"),
        ("SUM(A:A)", "SUM(A:A)"),
        ("SUM(1:1)", "SUM(1:1)"),
        ("SUM(A : A)", "SUM(A : A)"),
        ("SUM(A:A:A)", "SUM(B:B:B)"),
        ('"A1"', '"B2"'),
        ('"a""A1"', '"a""B2"'),
        ('"A1', '"B2'),
        ("'A1'!$A$1", "'B2'!$A$1"),
        ("'it''s A1'!$A$1", "'it''s B2'!$A$1"),
        ("FY1!$A$1", "FZ2!$A$1"),
        ("SUM(Q1:Z9!$A$1)", "SUM(R2:Z9!$A$1)"),
        ("SUM(Jan:Dec!$A$1)", "SUM(Jao:Dec!$A$1)"),
        ("T[A1]", "T[B2]"),
        ("T[[a]:[A1]]", "T[[a]:[B2]]"),
        ("T[a']A1]", "T[a']B2]"),
        ("T1[a]", "U2[a]"),
        ("LOG10(2)", "LOH11(2)"),
        ("x_A1", "x_B2"),
        ("A1.x", "B2.x"),
        ("A01", "B02"),
        ("A+1", "B+2"),
        ("1+_x000D_A1", "1+_x000D_A1"),
    ],
)
def test_what_filling_would_not_give_has_its_own_source(at_e5, at_f6):
    assert written({"E5": at_e5, "F6": at_f6}).formulas.tolist() == [0, 1]


TERMS = ["C3", "$C3", "C$3", "$C$3", "C:D", "$C:D", "3:4", "3:$4", '"C3"', "'C3'!D4", "T[C3]", "LOG10(3)", "C3_", "3"]
FORMULAS = st.lists(st.sampled_from(TERMS), min_size=1, max_size=3).map("+".join)
STEPS = st.integers(0, 2)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(FORMULAS, FORMULAS, st.dictionaries(st.tuples(STEPS, STEPS), st.tuples(st.booleans(), STEPS, STEPS)))
def test_sources_give_back_every_text_and_there_is_one_for_each_pattern(one, other, cells):
    texts, patterns = {}, set()
    for (row, column), (first, down, right) in cells.items():
        text = texts[Region.cell("S", row + 1, column + 1).a1] = filled(one if first else other, down, right)
        patterns.add(filled(text, 2 - row, 2 - column))
    sheet = written(texts)
    assert formulas(sheet) == texts
    assert len(sheet.sources) == len(patterns)


def test_sheets_keep_their_own_sources():
    workbook = read_workbook(book({"One": {"A1": "=7", "B1:B2": "=A1"}, "Two": {"B1:B2": "=A1"}}))
    assert formulas(workbook["One"]) == {"A1": "7", "B1": "A1", "B2": "A2"}
    assert [source.text for source in workbook["Two"].sources] == ["A1"]


def test_a_shared_master_need_not_come_first_and_members_may_be_cleared():
    sheet = read_rows(
        '<row><c r="B1"><f t="shared" si="7"/></c><c r="C1"><f t="shared" ref="B1:C3" si="7">C9*2</f></c></row>'
        '<row><c r="B2"><v>5</v></c><c r="C2" s="1"/></row>'
        '<row><c r="B3"><f si="7" t="shared"></f></c><c r="C3"><f>1+1</f></c></row>'
    )
    assert formulas(sheet) == {"B1": "B9*2", "C1": "C9*2", "B3": "B11*2", "C3": "1+1"}


def test_a_shared_member_without_a_master_is_no_constant():
    assert formulas(read_rows('<row><c><f t="shared" si="0"/><v>3</v></c></row>')) == {"A1": ""}


@pytest.mark.parametrize(("marker", "entry"), [("", Entry.ARRAY), (' cm="1"', Entry.DYNAMIC)])
def test_members_of_an_array_point_to_its_master(marker, entry):
    sheet = read_rows(
        f'<row><c r="A1"{marker}><f t="array" ref="A1:B2">D1:E2</f><v>1</v></c><c r="B1"><v>2</v></c>'
        '<c r="C1"><v>9</v></c></row><row><c r="A2"><f ca="1"/><v>3</v></c></row>'
    )
    assert sheet.sources == [("D1:E2", 1, 1, entry, Region("S", 1, 1, 2, 2))]
    assert formulas(sheet) == dict.fromkeys(["A1", "A2", "B1", "B2"], "{D1:E2}")
    assert values(sheet) == {"A1": 1, "A2": 3, "B1": 2, "B2": None, "C1": 9}


def test_arrays_that_look_alike_stay_apart():
    sheet = read_rows("".join(f'<row><c><f t="array" ref="A{n}">SUM(B{n}:C{n})</f></c></row>' for n in (1, 2)))
    assert [source.extent.a1 for source in sheet.sources] == ["A1", "A2"]


def test_an_array_over_a_whole_column():
    sheet = read_rows('<row><c r="B1"><f t="array" ref="B1:B1048576">A:A*2</f><v>2</v></c></row>')
    assert len(sheet) == 1_048_576
    assert (sheet.value_at(1, 2), sheet.formulas.min(), sheet.rows[-1]) == (2, 0, 1_048_576)


@pytest.mark.parametrize(
    ("attributes", "text"),
    [
        ('dt2D="1" dtr="1" r1="E1" r2="E2"', "TABLE(E1,E2)"),
        ('dt2D="0" dtr="1" r1="E1"', "TABLE(E1,)"),
        ('r1="E1"', "TABLE(,E1)"),
        ('r1="E1" del1="1"', "TABLE(,#REF!)"),
    ],
)
def test_data_table(attributes, text):
    sheet = read_rows(
        f'<row><c r="B2"><f t="dataTable" ref="B2:C2" {attributes}/><v>1</v></c><c r="C2"><v>2</v></c></row>'
    )
    assert sheet.sources == [(text, 2, 2, Entry.DATA_TABLE, Region("S", 2, 2, 2, 3))]
    assert sheet.formulas.tolist() == [0, 0]


def test_the_longest_formula():
    text = "+".join(["A1"] * 2731)
    assert formulas(written({"B1": text, "B2": filled(text, 1, 0)}))["B2"] == text.replace("A1", "A2")
