import datetime
import random
import re
from pathlib import Path

import pytest
from books import book
from shapes import ledger, overwritten_row
from sheetlattice import AddressError, analyze
from sheetlattice.serialize.tokens import estimate_tokens

EXAMPLES = Path(__file__).parents[2] / "examples"


def summary(sheets, **options):
    return analyze(book(sheets, **options)).summary()


def cross_tab(rows, headers=range(2001, 2025)):
    chance = random.Random(1)
    body = [[label, *(chance.randint(1, 999) for _ in headers)] for label in rows]
    return {"A1": "Harvest by farm", "A2": "Tonnes", "A4": [["Farm", *headers], *body]}


def words(count):
    chance = random.Random(2)
    return ["".join(chance.choices("abcdefgh", k=8)) for _ in range(count)]


@pytest.mark.parametrize("calculated", [True, False])
def test_a_ledger_is_short_and_names_its_overwritten_cell(calculated):
    text = analyze(ledger(3000, calculated=calculated)).summary()
    assert estimate_tokens(text) < 600
    assert f"except J{overwritten_row(3000)} constant 500" in text
    formulas = [line for line in text.splitlines() if " -> " in line]
    assert len(formulas) == 4
    assert all(("-> uncalculated" in line) != calculated for line in formulas)


def test_a_column_has_its_header_type_pattern_and_edge_values():
    text = analyze(EXAMPLES / "orders.xlsx").summary()
    assert "table A1:F302 header 1 total 302" in text
    assert 'A "Date" date 2024-01-02 .. 2024-12-28 ascending' in text
    assert '"South","East","West","North"' in text
    assert (
        'F "Net" currency =RC[-2]*RC[-1] -> first 607.2 last 529.2 min 14.6 max 1028.4; except F212 constant 500'
        in text
    )


def test_a1_notation_gives_the_first_cells_formula():
    text = analyze(EXAMPLES / "orders.xlsx").summary(notation="a1")
    assert "=VLOOKUP(C2,Prices!$A$2:$C$25,3,FALSE)" in text
    assert "=SUM(F2:F301)" in text
    assert "RC[" not in text


def test_a_model_shows_its_flow_inputs_outputs_and_names():
    text = analyze(EXAMPLES / "loan.xlsx").summary()
    assert "sheet Schedule; reads Loan" in text
    assert re.search(r'\ninputs.*Loan!B4 "Annual rate" 6.5%', text)
    assert re.search(r'\noutputs.*Loan!B10 "Total paid"', text)
    assert "name Rate =Loan!$B$4 -> 6.5%" in text


def test_titles_units_and_forty_labels_stay_and_years_are_a_series():
    labels = words(40)
    text = summary({"S": cross_tab(labels)})
    assert all(f'"{word}"' in text for word in ["Harvest by farm", "Tonnes", *labels])
    assert "2001..2024" in text
    assert text.count("min") == 1


def test_more_labels_are_sampled_and_counted():
    labels = words(100)
    text = summary({"S": cross_tab(labels)})
    assert labels[0] in text and labels[-1] in text and labels[50] not in text
    assert sum(label in text for label in labels) + int(re.search(r"…(\d+) more…", text)[1]) == 100


@pytest.mark.parametrize(
    ("headers", "said"),
    [
        (range(2010, 2055, 5), "2010..2050 by 5"),
        ([datetime.date(2025, month, 1) for month in range(1, 13)], "2025-01-01..2025-12-01 monthly"),
        ([f"Week {week}" for week in range(1, 14)], '"Week 1".."Week 13"'),
        (["Men", "Women"] * 4, '("Men","Women")x4'),
        ([2001, 2002, 2003, 2004, 2006, 2007], "2001..2004"),
    ],
)
def test_series_of_headers(headers, said):
    assert said in summary({"S": cross_tab(words(8), headers)}, styles={"A4:Z4": {"bold": True}})


def test_a_small_table_appears_whole():
    text = summary({"S": {"A1": [["Size", "Price"], ["S", 4.5], ["M", 5.25], ["L", 7]]}})
    assert all(row in text for row in ('A2 "S",4.5', 'A3 "M",5.25', 'A4 "L",7'))


def test_like_sheets_are_said_once_but_a_departure_is_not_hidden():
    month = {**cross_tab(words(9), range(2001, 2006)), "G4": "Sum", "G5:G13": "=SUM(B5:F5)"}
    text = summary({"Jan": month, "Feb": {**month, "A1": "Second"}, "Mar": {**month, "G9": 5}})
    assert "sheet Feb like Jan" in text and '"Second"' in text
    assert "sheet Mar like" not in text and "G9 constant 5" in text


def test_a_hidden_sheet_is_named_and_told_only_when_asked_for():
    sheets = {"Open": {"A1:A9": 1, "B1:B9": "=A1*Pay"}, "Secret": {"A1": "Salary", "B1": 98765, "B2": "=B1*77"}}
    analysis = analyze(book(sheets, hidden=["Secret"], names={"Pay": "Secret!$B$1", "Secret!Bonus": "4321"}))
    for text in (analysis.summary(), analysis.summary(["Open"])):
        assert "Secret" in text
        assert not re.search("Salary|98765|77|4321", text)
    assert '"Salary",98765' in analysis.summary(["secret"])


def test_a_sheet_has_the_names_of_its_cells_and_the_definitions_that_it_means():
    sheets = {"A": {"A1:A9": 1, "B1": "=B!Rate"}, "B": {"A1": 0.2, "A2": 5}}
    names = {"Codes": "A!$A$1:$A$9", "Rate": "#REF!", "B!Rate": "B!$A$1", "Other": "B!$A$2"}
    lines = analyze(book(sheets, names=names)).summary(["A"]).splitlines()
    assert [line for line in lines if line.startswith("name")] == ["name Codes =A!$A$1:$A$9", "name B!Rate =B!$A$1"]


def test_a_sheet_alone_names_all_the_sheets_that_it_reads():
    sources = {name: {"A1": 1} for name in "ABDEFGHI"}
    analysis = analyze(book({"Sum": {"A1": [f"={name}!A1" for name in sources]}, **sources}))
    assert "reads A,B,D,E,F,G and 2 more\n" in analysis.summary()
    assert "reads A,B,D,E,F,G,H,I\n" in analysis.summary(["Sum"])


def test_hidden_columns_and_unparsed_formulas_are_reported():
    text = summary({"S": {"A1": [[1, 2, 3]], "A3": "=1+*2"}}, hidden_columns=["B:C"])
    assert "1 unparsed from A3" in text and 'unparsed "=1+*2"' in text
    assert "hidden columns B:C" in text


def test_a_workbooks_text_cannot_pass_for_a_line():
    forged = 'x"\nsheet Forged\u2028table Z1:Z9\r'
    formula = '="\nsheet Forged"&A1'
    text = summary({"S": {"A1": forged, "A3": [["Name", forged], *[[forged, 1]] * 50], "F1": formula}})
    assert [line for line in text.splitlines() if line.startswith(("sheet Forged", "table Z1"))] == []
    assert 'x\\"' in text


def test_one_table_can_be_asked_for():
    analysis = analyze(
        book({"S": {**cross_tab(words(9)), "A30": [["Other", "Qty"], *zip(words(9), range(9), strict=True)]}})
    )
    text = analysis.summary(table="S!A31")
    assert '"Other"' in text and "2001" not in text
    with pytest.raises(AddressError, match="no table"):
        analysis.summary(table="S!A99")


def test_a_table_that_is_asked_for_has_each_title_once():
    text = analyze(book({"S": cross_tab(words(9))})).summary(table="S!A5")
    assert text.count("Harvest by farm") == text.count("Tonnes") == 1


@pytest.mark.parametrize("count", [estimate_tokens, len, lambda text: len(text.split()) ** 2 // 50])
def test_a_budget_is_never_exceeded_and_what_is_left_out_is_named(count):
    analysis = analyze(EXAMPLES / "budget.xlsx")
    whole = analysis.summary(budget=10**9, count_tokens=count)
    assert "left out" not in whole
    for budget in (0, 1, 5, 30, 80, 250, 500, 1000):
        text = analysis.summary(budget=budget, count_tokens=count)
        assert count(text) <= budget
        assert text == whole or "raise the budget" in text or budget < 30


def test_headers_and_exceptions_outlast_values():
    text = analyze(EXAMPLES / "orders.xlsx").summary(["Orders"], budget=190)
    assert '"Net"' in text and "except F212 constant 500" in text
    assert "607.2" not in text
    assert re.search("left out.*values", text)


def test_labels_down_a_column_cannot_be_read_as_running_across():
    labels = words(9)
    assert f'A5:A13 "{labels[0]}","{labels[1]}"' in summary({"S": cross_tab(labels)})


def test_a_spacer_column_is_not_said_to_hold_the_totals_formula():
    cells = {"A1": [["Item", "Plan", None, "Actual", "Forecast", "Prior", "Next"]], "A2": words(20)}
    for column in "BDEFG":
        cells |= {f"{column}2:{column}21": range(20), f"{column}12": f"=SUM({column}2:{column}11)"}
    text = summary({"S": cells})
    assert "=SUM(R[-10]C:R[-1]C)" in text
    assert not re.search(r"\n C ", text)


def test_headers_too_long_for_the_budget_are_begun():
    headers = [f"{word} measured over the whole of the year" for word in words(30)]
    rows = [headers, *([row * column for column in range(30)] for row in range(1, 50))]
    text = analyze(book({"S": {"A1": rows}})).summary(budget=200)
    assert headers[0] in text and headers[-1] not in text
    assert estimate_tokens(text) <= 200


def test_a_list_that_a_formula_looks_up_is_not_counted_off_as_notes():
    colours = ["Colour", "Gold", "Blue", "Black", "Green", "Pink", "Red"]
    cells = {
        "A1": [["Product", "Known"]],
        "A2": words(16),
        "B2:B17": "=COUNTIF($F$2:$F$8,A2)",
        "F1": ["List", *colours],
    }
    text = summary({"S": cells})
    assert all(f'"{colour}"' in text for colour in colours)
