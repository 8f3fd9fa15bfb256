"""Everything that Excel allows goes through every command, and gives the right answer."""

import pytest
import shapes
from books import book
from click.testing import CliRunner
from sheetlattice import WorkbookError, analyze
from sheetlattice.app.cli import main
from sheetlattice.workbook import limits

LONGEST_FORMULA = "=" + "+".join(["1"] * 4096)
DEEPEST_FORMULA = "=" + "IF(A1,-(1-" * 63 + "ABS(2)" + "),0)" * 63


def alone(formula, **options):
    return book({"S": {"A1": 1, "B1": formula}}, **options)


CASES = {
    "8,192 characters": (lambda: alone(LONGEST_FORMULA), "S!B1", 4096),
    "64 nested calls": (lambda: alone(DEEPEST_FORMULA), "S!B1", -61),
    "255 arguments": (lambda: alone(f"=SUM({','.join(['A1'] * 255)})"), "S!B1", 255),
    "names in a ring": (lambda: alone("=Ping", names={"Ping": "Pong+1", "Pong": "Ping"}), "S!B1", None),
    "3,000 names in a chain": (
        lambda: alone("=n_3000", names={"n_0": "S!$A$1"} | {f"n_{n + 1}": f"n_{n}+1" for n in range(3000)}),
        "S!B1",
        None,
    ),
    "a cell at XFD1048576": (shapes.far_corner, "Corner!B4", 15),
    "styled empty rows": (lambda: shapes.styled_rows(30_000), "Styled!B4", 8),
    "an array over a whole column": (shapes.column_array, "Array!B2", 4),
    "a chain longer than Python's stack": (lambda: shapes.chain(1200), "Chain!A1201", 1),
    "many names": (lambda: shapes.many_names(100), "Named!C100", 201),
    "many merges": (lambda: shapes.many_merges(100), "Merged!C249", 494),
}


@pytest.mark.parametrize("case", CASES)
def test_every_command_answers(tmp_path, case):
    generate, cell, result = CASES[case]
    (path := tmp_path / "book.xlsx").write_bytes(generate())
    for command, *rest in (
        ["summary"],
        ["lint"],
        ["graph"],
        ["read", cell],
        ["explain", cell],
        ["check", cell, "=1+1"],
        ["diff", path],
        ["report", "-o", tmp_path / "report.html"],
    ):
        outcome = CliRunner().invoke(main, [command, *map(str, [path, *rest])], catch_exceptions=False)
        assert outcome.exit_code in (0, 1), outcome.output
        assert outcome.stdout or command == "report"
    bounds = analyze(path).value(cell).bounds
    if result is not None:
        assert bounds[0] <= result <= bounds[1] < result + 10


def test_too_many_blocks_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "BLOCKS", 9)
    assert analyze(shapes.chain(9)).summary()
    with pytest.raises(WorkbookError, match="limit of 9 blocks"):
        analyze(shapes.chain(10)).summary()
