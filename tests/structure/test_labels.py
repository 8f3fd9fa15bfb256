"""Cells and ranges named from their headers."""

from datetime import date

import pytest
from books import book
from sheetlattice import analyze

SHEETS = {
    "Merged": {
        "A1": [[None, "Plan", None, "Actual"], ["Line", 2025, 2026, 2025, 2026], ["Revenue", 5, 6, 7, 8]],
        "A4": [["Cost", 1, 3, 2, 4]],
    },
    "Unmerged": {"A1": [[None, "Men", None, "Women"], ["Age", "In", "Out", "In", "Out"], ["young", 5, 6, 7, 9]]},
    "Nested": {"A1": [["Region", "Town", "Sales"], ["North", "Ayr", 5], [None, "Oban", 3], ["South", "Rye", 8]]},
    "Dates": {"A1": [["Day", "Rain"], [date(2024, 3, 1), 5], [date(2024, 3, 2), 3]]},
    "Months": {"B1:C1": [date(2024, 3, 1), date(2024, 4, 1)], "A2": [["Rain", 5, 3]]},
    "Ratios": {"B1:E1": range(2021, 2025), "A2": ["In", "Out"], "B2:E3": 4, "A5": [["Margin", 0.2], ["Low", 3]]},
    "Pairs": {"A1": [["Tax rate:", None, 0.2]], "F9": ["Orders", 4, 6, 8], "K30": 1},
    "Inputs": {"A1": [["Rate", 5], ["Term", 3], ["Fee", 8]]},
    "Log": {
        "A1": [["Day", "Town", "Net"], *([date(2024, 3, 1 + n // 2), "Ayr", n] for n in range(50))],
        "A52": [["Total", "all", "=SUM(C2:C51)"]],
    },
    "Towns": {"A1": [["Town", "Men", "Women"], *([f"town {n}", n, 7] for n in range(50))]},
    "Ledger": {"A1": [["No", "Net\namount", "x" * 200], [7, 5, 1], [9, 3, 2]]},
}


@pytest.fixture(scope="module")
def analysis():
    return analyze(book(SHEETS, merges=["B1:C1", "D1:E1"], formats={"Months!B1:C1": "mmm-yy"}))


@pytest.mark.parametrize(
    ("ref", "label"),
    [
        ("Merged!C3", "Revenue, Plan 2026"),
        ("Merged!D3:D4", "Actual 2025"),
        ("Merged!D3:E4", "Actual"),
        ("Merged!B4:E4", "Cost"),
        ("Merged!A3", "Line"),
        ("Unmerged!E3", "young, Women Out"),
        ("Nested!C3", "North Oban, Sales"),
        ("Nested!C:C", "Sales"),
        ("Dates!B3", "2024-03-02, Rain"),
        ("Months!C2", "Rain, 2024-04"),
        ("Ratios!B3", "Out, 2021"),
        ("Ratios!B5", "Margin"),
        ("Pairs!C1", "Tax rate"),
        ("Pairs!F11", "Orders"),
        ("Pairs!F10:F12", "Orders"),
        ("Pairs!K30", None),
        ("Inputs!B2", "Term"),
        ("Log!C30", "Net"),
        ("Log!C52", "Total all, Net"),
        ("Towns!C30", "town 28, Women"),
        ("Ledger!B2", "Net amount"),
        ("Ledger!C2", "x" * 59 + "…"),
    ],
)
def test_label(analysis, ref, label):
    assert analysis.label(ref) == label


def test_the_row_and_the_column_are_named_apart(analysis):
    cell, labels = analysis.model.region("Merged!C3"), analysis.model.labels
    assert (labels.row(cell), labels.column(cell)) == ("Revenue", "Plan 2026")


def test_dates_follow_the_date_system_of_the_workbook():
    assert analyze(book({"S": SHEETS["Dates"]}, date1904=True)).label("S!B2") == "2024-03-01, Rain"
