"""Steps between dates, and between a name and the cell that uses it."""

import datetime

import pytest
from books import book
from sheetlattice import analyze


def summaries(dates):
    """With the dates down a column, and along a header."""
    down = [["Due", "Paid"], *([date, 5 + place % 2] for place, date in enumerate(dates))]
    across = [["Item", *dates], *([name, *[5] * len(dates)] for name in ("Rent", "Wages", "Stock"))]
    return [analyze(book({"S": {"A1": rows}})).summary() for rows in (down, across)]


@pytest.mark.parametrize("days", [28, 30, 91, 365])
def test_a_fixed_number_of_days_is_not_a_calendar_step(days):
    for summary in summaries([datetime.date(2024, 1, 1) + datetime.timedelta(days * step) for step in range(300)]):
        assert f"by {days} days" in summary


def test_months_are():
    for summary in summaries([datetime.date(2024 + month // 12, month % 12 + 1, 1) for month in range(300)]):
        assert "monthly" in summary


def test_a_name_for_the_cell_above_says_so():
    assert "name Above =S!R[-1]C " in analyze(book({"S": {"A1": 1}}, names={"Above": "S!A1048576"})).summary()
