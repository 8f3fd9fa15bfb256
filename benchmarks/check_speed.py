"""The CPU time of `explain` and `check` on a loaded ledger, against that of one summary from the bytes.

python benchmarks/check_speed.py [--rows 100000]
"""

import argparse
import time

import sheetlattice
from shapes import ledger
from sheetlattice.serialize.checks import check_text
from sheetlattice.serialize.explanations import explanation_text
from sheetlattice.verify.check import check
from sheetlattice.verify.explain import explain

REPEATS = 5


def timed(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    book, last = ledger(rows), rows + 1
    summary = min(timed(lambda: sheetlattice.analyze(book).summary()) for _ in range(2))
    analysis = sheetlattice.analyze(book)
    analysis.summary(), analysis.findings
    model = analysis.model
    cases = {
        "explain the last running total": lambda: explanation_text(explain(model, f"Orders!L{last}")),
        "explain a price's dependents": lambda: explanation_text(explain(model, "Prices!B7", dependents=True)),
        "check a new column": lambda: check_text(check(model, f"Orders!M2:M{last}", "=J2*0.2")),
        "check a total": lambda: check_text(check(model, f"Orders!J{last + 1}", f"=SUM(J2:J{last})")),
        "check one cell of a column": lambda: check_text(check(model, "Orders!J500", "=G500*I500")),
        "check a column that others read": lambda: check_text(check(model, f"Orders!J2:J{last}", "=G2*I2")),
    }
    print(f"{'summary':34}{summary * 1000:6.0f} ms")
    for name, work in cases.items():
        seconds = sorted(timed(work) for _ in range(REPEATS))[REPEATS // 2]
        print(f"{name:34}{seconds * 1000:6.0f} ms  1/{summary / seconds:.0f}")


if __name__ == "__main__":
    main()
