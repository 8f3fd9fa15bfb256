"""A call that the pieces of a block share gives each what it would have worked out for itself."""

import pytest
from books import book
from sheetlattice import analyze
from sheetlattice.analysis.values.sharing import SharedCalls

DATA = {
    "A1": [[1, 20, 300], [4, 50, 600], [7, 80, 900]],
    "E5": [["A", "B", "C"]],
    "D6": [1, 2, 3],
    "E1": [[11, 12, 13]],
    "J6": [21, 22, 23],
}
NAMES = {"Across": "S!$E$1:$G$1", "Down": "S!$J$6:$J$8"}
CELL = "INDIRECT(E$5&$D6)"

FORMULAS = [
    f'={CELL}+SUM(INDIRECT(E$5&"1:"&E$5&"3"))',
    f'={CELL}+MAX(INDIRECT("A"&$D6&":C"&$D6))',
    f'={CELL}+SUM(INDIRECT("A1:C3"))',
    f"={CELL}+ABS(ROW())+ABS(COLUMN())*100",
    f"={CELL}+ABS(Across)+ABS(Down)",
    f'={CELL}+ABS(INDIRECT("Across"))+ABS(INDIRECT("Down"))',
    f'={CELL}+N(INDIRECT("R[-5]C[-4]",FALSE))',
    f'={CELL}+N(INDIRECT("R1C",FALSE))+N(INDIRECT("RC10",FALSE))',
    f"={CELL}+SUM(OFFSET($A$1,$D6-1,0,1,2))",
    f"={CELL}/IF(ISNUMBER(INDIRECT(E$5&4)),INDIRECT(E$5&4),$D6)",
    f"={CELL}+LET(x,$D6,ABS(x))+ABS(E$1)",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_sharing_changes_no_result(formula, monkeypatch):
    def solved():
        values = analyze(book({"S": DATA | {"E6:G8": formula}}, names=NAMES)).model.values
        return list(values.solved.values()), list(values.computed.values())

    shared = solved()
    assert len(shared[0][0]) == 9
    monkeypatch.setattr(SharedCalls, "call", lambda _, evaluator, node, evaluate: evaluate(evaluator, node))
    assert solved() == shared
