import pytest
from books import book
from shapes import Formula, xlsx
from sheetlattice import Region, analyze
from sheetlattice.formula.region import column_letters


def balance(steps, down, backward):
    """Opening balance, movement and closing balance, with one text among the movements. Also, where each step is."""

    def place(step, item):
        line = steps + 1 - step if backward else step
        return Region.cell("S", *((line, item) if down else (item, line)))

    def step(n):
        opening = Formula(place(n - 1, 3).a1, 0) if n > 1 else 100
        return [opening, "n/a" if n == steps * 6 // 10 else 2.5, Formula(f"{place(n, 1).a1}-{place(n, 2).a1}", 0)]

    lines = [step(n) for n in range(1, steps + 1)][:: -1 if backward else 1]
    return analyze(xlsx({"S": lines if down else list(zip(*lines, strict=True))})), place


@pytest.mark.parametrize(
    ("down", "backward", "steps"),
    [(True, False, 100_000), (True, True, 10_000), (False, False, 16_000), (False, True, 10_000)],
)
def test_a_long_balance_is_swept_in_a_fixed_number_of_evaluations(down, backward, steps):
    analysis, place = balance(steps, down, backward)
    text = steps * 6 // 10
    assert analysis.value(place(1, 3).hull(place(text - 1, 3))).kinds == {"number"}
    assert analysis.value(place(1, 1).hull(place(text, 1))).kinds == {"number"}
    assert analysis.value(place(text, 3).hull(place(steps, 3))).kinds == {"#VALUE!"}
    assert analysis.value(place(text - 1, 3)).admits(100 - 2.5 * (text - 1))
    assert analysis.model.values.cycles == []
    assert analysis.model.values.evaluations == balance(steps // 10, down, backward)[0].model.values.evaluations < 40


def test_a_whole_column_costs_no_more_than_nine_cells():
    whole, nine = (analyze(book({"S": {"A1:A9": 2, "B1": f"=SUM({cells})"}})) for cells in ("A:A", "A1:A9"))
    assert whole.value("B1").bounds == nine.value("B1").bounds == (18, 18)
    assert whole.model.values.evaluations == nine.model.values.evaluations == 1


def test_a_short_recurrence_keeps_exact_bounds():
    assert analyze(book({"S": {"A1": 1, "A2:A11": "=A1*2"}})).value("A11").bounds == (1024, 1024)


@pytest.mark.parametrize(
    "sheets",
    [
        {"S": {"A3": "=ROW($A$3)"}},
        {"S": {"A1:A60": 1, "B1:BZ1": 1, "B2:BZ60": "=A2+B1"}},
        {"S": {"A1": 1, "A2:A3000": "=T!A6"}, "T": {"A6:A3005": "=S!A1+1"}},
        {"S": {"A1": 1, "A2:A3000": "=OFFSET(A2,-1,0)+1"}},
        {"S": {"A1": 1, "A2:A9": '=INDIRECT("A"&ROW()-1)+1'}},
        {"S": {"A1:A9": "=B1+1", "B1:B4": "=A6", "B6:B9": 1}},
    ],
    ids=["own place", "two ways at once", "sheets out of line", "OFFSET", "INDIRECT", "cycle of blocks only"],
)
def test_these_are_not_circular(sheets):
    values = analyze(book(sheets)).model.values
    assert values.cycles == []
    assert all(value.number for segments in values.solved.values() for _, value in segments)


@pytest.mark.parametrize(
    ("cells", "certain"),
    [
        ({"A1": "=A1+1"}, True),
        ({"A1:A5000": "=B1", "B1:B5000": "=A1+1"}, True),
        ({"A1:A3": 1, "A4": "=SUM(A:A)"}, True),
        ({"A1": "=IF(C1,B1,0)", "B1": "=A1"}, False),
        ({"B6": "=INDEX(6:6,1,C1)", "C1": 3}, False),
        ({"A1": '=INDIRECT("B1")', "B1": "=A1"}, False),
    ],
)
def test_cycles_are_certain_or_possible(cells, certain):
    assert [cycle.certain for cycle in analyze(book({"S": cells})).model.values.cycles] == [certain]


def test_with_iteration_on_a_cycle_can_start_from_anything():
    analysis = analyze(book({"S": {"A1": "=A1+1", "B1": "=IF(ISNUMBER(B1),1,2)"}}, iterative=True))
    assert analysis.value("A1").admits(-1234.5) and "#N/A" in analysis.value("A1").kinds
    assert analysis.value("B1").bounds == (1, 2)


def test_a_chain_of_computed_references_longer_than_one_round():
    cells = {f"{column_letters(n)}1": f'=INDIRECT("{column_letters(n + 1)}1")+1' for n in range(1, 60)}
    assert analyze(book({"S": cells})).value("A1").bounds == (59, 59)
