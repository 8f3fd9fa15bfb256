"""openpyxl, an independent reader, finds the same values, formulas and number formats."""

import io

import openpyxl
import pytest
import shapes
from books import book
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import to_excel
from packages import formulas, values
from sheetlattice.formula.errors import ErrorValue
from sheetlattice.workbook import read_workbook
from sheetlattice.workbook.styles import BUILT_IN_FORMATS


def assert_agreement(data):
    ours = read_workbook(data)
    written, saved = (openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (False, True))
    assert [sheet.name for sheet in ours.sheets] == written.sheetnames
    for sheet in ours.sheets:
        cells = [cell for column in written[sheet.name].iter_cols() for cell in column if cell.value is not None]
        assert formulas(sheet) == {cell.coordinate: cell.value[1:] for cell in cells if cell.data_type == "f"}
        assert values(sheet) == {cell.coordinate: raw(saved[sheet.name][cell.coordinate]) for cell in cells}
        assert [ours.styles[style].number_format for style in sheet.styles] == [cell.number_format for cell in cells]


def raw(cell):
    return {"d": to_excel, "e": ErrorValue}.get(cell.data_type, lambda value: value)(cell.value)


@pytest.mark.parametrize("name", [name for name in shapes.SHAPES if name != "ledger-uncalculated"])
def test_benchmark_shapes(name):
    generate, _ = shapes.SHAPES[name]
    assert_agreement(generate(12))


def test_a_sheet_of_several_chunks():
    data = shapes.ledger(2500)
    assert_agreement(data)
    assert len(read_workbook(data)["Orders"].sources) == 4


CONTENTS = st.one_of(
    st.floats(-1e300, 1e300),
    st.booleans(),
    st.dates().filter(lambda date: date.year > 1900),
    st.sampled_from([ErrorValue.NA, ErrorValue.REF, "=B2+$C$1", '=B2&"A1"', "=SUM(B:B)"]),
    st.text("ab é<&>\"'\n😀", min_size=1).map(lambda text: f"'{text}"),
)
PLACES = st.builds("{}{}".format, st.sampled_from("ABCZ"), st.integers(1, 12))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.dictionaries(PLACES, CONTENTS, max_size=12), min_size=1, max_size=3))
def test_generated_workbooks(sheets):
    assert_agreement(book({f"Sheet {number}": cells for number, cells in enumerate(sheets)}))


def test_built_in_formats():
    """openpyxl's 44 lacks its semicolons."""
    for number, code in BUILTIN_FORMATS.items():
        assert BUILT_IN_FORMATS.get(number, "General").replace(";", "") == code.replace(";", "")
