"""One-line cases, from `cases/*.txt`. Each line is `claim | formula | inputs | expectation`.

The claim is one of three.

- `sound`: the expectation is what Excel gives, and must lie in the abstract value, with inputs saved and typed.
  A failure breaks the promise.
- `precise`: the expectation is the whole abstract value, and is as tight as it needs to be.
- `loose`: the same, but it admits more than Excel can give, and that is accepted. Tightening it is welcome.

The formula is in H2. `{=...}` is entered with Ctrl+Shift+Enter over H2:H4, and `#=...` is a dynamic array.
Inputs are parted by `;`. `A1=1,"a",_,TRUE` runs down from A1, `_` being a blank, and `A1=0..9` assumes bounds.
"""

import re
from pathlib import Path

import pytest
from books import book, edited
from sheetlattice import analyze
from sheetlattice.formula import ErrorValue, parse

CASES = [
    pytest.param(*(field.strip() for field in line.split("|")), id=f"{path.stem}:{number}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    if line and not line.startswith("#")
]


def scalar(text):
    if text == "_" or text.startswith("="):
        return None if text == "_" else text
    return -parse(text[1:]).value if text.startswith("-") else parse(text).value


def evaluate(formula, inputs, mode="saved"):
    cells, assume = {}, {}
    for cell, _, given in (entry.strip().partition("=") for entry in inputs.split(";") if entry):
        if ".." in given:
            assume[f"S!{cell}"] = tuple(map(float, given.split("..")))
        else:
            cells[cell] = [scalar(item) for item in re.findall(r'=.*|"[^"]*"|[^,]+', given)]
    if formula.startswith("{"):
        data, result = book({"S": cells}, arrays={"H2:H4": formula[1:-1]}), "S!H2:H4"
    elif formula.startswith("#"):
        data, result = book({"S": cells}, spills={"H2": formula[1:]}), "S!H2"
    else:
        data, result = book({"S": {**cells, "H2": formula}, "My data": {"A1": 7, "B2": "seven"}}), "S!H2"
    return analyze(data, inputs=mode, assume=assume).value(result)


def described(value):
    """As it prints, but with its texts where they are known."""
    known = " or ".join(f'"{text}"' for text in sorted(value.texts or ()))
    return re.sub(r"\btext\b", lambda word: known or word[0], str(value))


@pytest.mark.parametrize(("claim", "formula", "inputs", "expectation"), CASES)
def test_case(claim, formula, inputs, expectation):
    if claim == "sound":
        for mode in ("saved", "typed"):
            value = evaluate(formula, inputs, mode)
            assert value.admits(scalar(expectation)), f"{formula} is {value} with inputs {mode}"
    else:
        assert claim in ("precise", "loose")
        assert described(evaluate(formula, inputs)) == expectation, formula


def test_a_case_that_is_wrong_fails():
    with pytest.raises(AssertionError):
        test_case("sound", "=SUM(A1:A2)", "A1=1,2", "5")


@pytest.mark.parametrize(("date1904", "serial", "year"), [(False, 45292, 2024), (True, 43830, 2028)])
def test_dates_count_from_the_workbook_s_epoch(date1904, serial, year):
    analysis = analyze(book({"S": {"A1": "=DATE(2024,1,1)", "A2": "=YEAR(45300)"}}, date1904=date1904))
    assert analysis.value("S!A1").bounds == (serial, serial)
    assert analysis.value("S!A2").bounds == (year, year)


def test_text_that_doubles_in_each_row_does_not_fill_memory():
    value = analyze(book({"S": {"A1": "ab", "A2:A60": "=A1&A1"}})).value("S!A60")
    assert (value.kinds, value.texts) == ({"text"}, None)


def test_precision_as_displayed_can_round_a_result_either_way():
    plain = book({"S": {"A1": "=0.6+0", "A2": "=0.4+0"}}, formats={"A1:A2": "0"})
    analysis = analyze(
        edited(plain, "xl/workbook.xml", lambda xml: xml.replace(b"<calcPr", b'<calcPr fullPrecision="0"'))
    )
    assert analysis.value("S!A1").admits(1.0)
    assert analysis.value("S!A2").admits(0.0)
    assert not analyze(plain).value("S!A1").admits(1.0)


@pytest.mark.parametrize(
    ("cells", "certain"),
    [
        ({"A3": "=ROW(A3)+ISFORMULA(A3)+ISREF(A3)"}, []),
        ({"A6": "=INDEX(6:6,1,C1)", "C1": 2}, [False]),
        ({"A1": "=A1+1"}, [True]),
    ],
)
def test_only_a_value_that_is_surely_read_makes_a_cycle_certain(cells, certain):
    assert [cycle.certain for cycle in analyze(book({"S": cells})).model.values.cycles] == certain


def test_a_cycle_is_0_with_iteration_off_and_anything_with_it_on():
    cells = {"S": {"A1": "=A1+1"}}
    assert analyze(book(cells)).value("S!A1").admits(0.0)
    assert all(map(analyze(book(cells, iterative=True)).value("S!A1").admits, (-5.0, 100.0, ErrorValue.NA)))


def test_subtotal_may_skip_hidden_rows():
    value = analyze(book({"S": {"A1": [1, 2, 4], "B9": "=SUBTOTAL(109,A1:A3)"}}, hidden_rows=["2:2"])).value("S!B9")
    assert value.admits(5.0)
    assert value.admits(7.0)
