"""The benchmarks that reach into the package, run on generated pairs, so that a change of internals shows here."""

import subprocess
import sys
from pathlib import Path

import pytest
from books import book

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
QUANTITIES = [3, 1, 4, 1, 5, 9, 2, 6]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("check_answers.py", "2 100.0% overwritten-data"),
        ("diff_pairs.py", "0 differing cells in no change"),
        ("mutations.py", "value pasted over a formula 2 of 2"),
    ],
)
def test_a_benchmark_measures_pairs(script, expected, tmp_path):
    table = {"A1:B1": ["Qty", "Double"], "A2:A9": QUANTITIES}
    doubled = {f"B{row}": 2 * quantity for row, quantity in enumerate(QUANTITIES, 2)}
    before = book({"Data": table | {"B2": "to do"}, "Notes": {"A1": "none"}})
    after = book({"Data": table | {"B2:B9": "=A2*2"}, "Notes": {"A1": "none"}}, results=doubled)
    for name in ("first", "second"):
        (tmp_path / f"{name}_before.xlsx").write_bytes(before)
        (tmp_path / f"{name}_after.xlsx").write_bytes(after)
    done = subprocess.run([sys.executable, BENCHMARKS / script, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert expected in " ".join(done.stdout.split())
