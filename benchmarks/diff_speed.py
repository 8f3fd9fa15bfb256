"""The CPU time of a diff of a large ledger, from the bytes to the text, against that of one summary.

python benchmarks/diff_speed.py [--rows 100000]
"""

import argparse
import random
import time

import sheetlattice
from shapes import Formula, xlsx
from sheetlattice.serialize.changes import diff_text

REPEATS = 2
"""The quicker run counts, since the first pays for imports and fresh memory."""

HEADERS = [
    "Order",
    "Date",
    "Region",
    "Customer",
    "Channel",
    "Sku",
    "Qty",
    "Discount",
    "Price",
    "Net",
    "Size",
    "Running",
]


def records(count, first=0):
    chance = random.Random(first)
    return [
        (
            100_000 + number,
            45292 + number // 300,
            chance.choice(("North", "South", "East", "West")),
            f"Customer {chance.randint(1, 2000)}",
            chance.choice(("Web", "Shop", "Phone")),
            f"K-{chance.randint(1, 200)}",
            chance.randint(1, 50),
            chance.choice((0, 0.05, 0.1, 0.15)),
        )
        for number in range(first, first + count)
    ]


def ledger(orders, overwritten=None, taxed=False):
    """The ledger of `shapes.py`, from given records."""

    def line(row, order):
        return (
            *order,
            Formula(f"VLOOKUP(F{row},Prices!$A$2:$B$201,2,FALSE)", 10),
            500 if row == overwritten else Formula(f"G{row}*I{row}*(1-H{row})", 10),
            Formula(f'IF(J{row}>1000,"large","small")', "small"),
            Formula(f"SUM($J$2:J{row})", 10),
            Formula(f"J{row}*0.2", 2) if taxed else None,
        )

    lines = [HEADERS + ["Tax"] * taxed, *(line(row, order) for row, order in enumerate(orders, 2))]
    return xlsx({"Orders": lines, "Prices": [("Sku", "Price"), *((f"K-{n}", 10) for n in range(1, 201))]})


def cases(rows):
    orders, half = records(rows), rows // 2
    old = ledger(orders)
    yield "one formula overwritten", old, ledger(orders, overwritten=half)
    yield "a row inserted, a column added", old, ledger([*orders[:half], *records(1, rows), *orders[half:]], taxed=True)
    yield "a fifth more rows inserted", old, ledger([*orders[:half], *records(rows // 5, rows), *orders[half:]])
    yield "one row in 100 deleted", old, ledger([order for at, order in enumerate(orders) if at % 100 != 50])
    yield "sorted", old, ledger(sorted(orders, key=lambda order: order[3]))
    yield "one quantity in 3 changed", old, ledger([(*o[:6], o[6] + (o[0] % 3 == 0), o[7]) for o in orders])
    repeated = orders[:3] * (rows // 3)
    fewer = [order for at, order in enumerate(repeated) if at % (rows // 10) != 50]
    yield "three rows repeated, 10 deleted", ledger(repeated), ledger(fewer)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def measure(old, new):
    _, summary = timed(lambda: sheetlattice.analyze(old).summary())
    found, bare = timed(sheetlattice.diff, old, new)
    _, effects = timed(diff_text, found)
    return len(found.changes), summary, bare, bare + effects


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    print(f"{'':32} changes  summary     diff  with effects")
    for name, old, new in cases(parser.parse_args().rows):
        counts, *times = zip(*(measure(old, new) for _ in range(REPEATS)), strict=True)
        summary, bare, whole = map(min, times)
        print(f"{name:32} {counts[0]:7} {summary:6.2f} s {bare / summary:7.1f}x {whole / summary:7.1f}x")


if __name__ == "__main__":
    main()
