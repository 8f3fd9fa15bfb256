"""A tall range that is read through its witnesses holds exactly what it holds when every cell is read."""

import random

import pytest
from books import book
from sheetlattice import Region, analyze
from sheetlattice.analysis.admitted import Admitted
from sheetlattice.analysis.values import inputs, witnesses
from sheetlattice.domains import value as v
from sheetlattice.domains.constant import MOST_TEXTS
from sheetlattice.formula import ErrorValue

ROWS = 700
RARE = [None, 0, 0.5, -2.5, 9999, -9999, True, False, "", "odd", "=1", ErrorValue.NA, ErrorValue.NUM]
COMMON = {
    "A": range(1, 500),
    "B": range(-50, 50),
    "C": [f"t{number}" for number in range(MOST_TEXTS)],
    "D": [f"u{number}" for number in range(300)],
    "E": [True],
    "G": [None],
}


@pytest.mark.parametrize("mode", ["saved", "typed"])
@pytest.mark.parametrize("span", [4, 64])
def test_witnesses_give_the_same_shares(monkeypatch, mode, span):
    chance = random.Random(span)
    cells = {
        f"{column}{row}": chance.choice(RARE if chance.random() < 0.02 else common)
        for column, common in COMMON.items()
        for row in range(1, ROWS + 1)
    }
    workbook = analyze(book({"S": {at: cell for at, cell in cells.items() if cell is not None}})).model.workbook
    admitted = Admitted(mode, ((Region.from_a1("S", "A300:A330"), v.ANY_TEXT),))
    regions = []
    for _ in range(300):
        top, bottom = sorted(chance.choices(range(1, ROWS + 50), k=2))
        left = chance.randint(1, 8)
        regions.append(Region("S", top, left, bottom, left + chance.choice([0, 0, 1, 4])))

    whole = list(map(inputs.InputCells(workbook, admitted, None).shares, regions))
    monkeypatch.setattr(witnesses, "SHORTEST_SPAN", span)
    monkeypatch.setattr(witnesses, "TALL", 1)
    assert list(map(inputs.InputCells(workbook, admitted, None).shares, regions)) == whole


def test_one_stray_cell_in_a_tall_range_is_seen():
    cells = {"A1:A9000": 2, "A5000": -0.5, "B1": "=MIN(A2:A8999)", "B2": "=MIN(A2:A4999)"}
    analysis = analyze(book({"S": cells}))
    assert analysis.value("B1").bounds[0] == pytest.approx(-0.5)
    assert analysis.value("B2").bounds == (2, 2)
