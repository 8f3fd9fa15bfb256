"""How well the consistency rules agree with labelled workbooks, and what the linter says of unlabelled ones.

    python benchmarks/smells.py labelled FOLDER
    python benchmarks/smells.py sample FOLDER... [--count 50] [--seed 0]

A labelled folder holds workbooks and a `labels.json`: `{file: {sheet: {"missing_formulas": [A1...], "formula_errors":
[A1...]}}}`. `sample` draws warnings and errors at random, for someone to read and judge.
"""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path

import click
import sheetlattice
from sheetlattice.smells import Settings

MOST_CELLS = 50
"""No workbook counts for more, because one may hold over half of all the labelled cells."""
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def warnings(path, *select):
    return [found for found in sheetlattice.analyze(path).lint(Settings(select)) if found.severity.fails]


@click.group()
def main():
    pass


@main.command()
@click.argument("folder", type=FOLDER)
def labelled(folder):
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    flagged, right, faults = Counter(), Counter(), 0
    for path in sorted(folder.glob("*.xlsx")):
        sheets = labels[path.name]
        truth = {(name, a1) for name, on in sheets.items() for a1 in on["missing_formulas"] + on["formula_errors"]}
        found = [each for each in warnings(path, "consistency") if each.region.sheet in sheets]
        rules = {(cell.sheet, cell.a1): each.rule for each in found for cell in each.region.cells()}
        weight = MOST_CELLS / max(len(truth), len(rules), MOST_CELLS)
        faults += weight * len(truth)
        for cell, rule in rules.items():
            flagged.update({rule: weight, "all": weight})
            right.update(dict.fromkeys((rule, "all"), weight * (cell in truth)))
    for rule in sorted(flagged):
        print(f"{rule:24} {flagged[rule]:5.0f} cells, precision {right[rule] / flagged[rule]:6.1%}")
    print(f"recall {right['all'] / faults:.1%}, F1 {200 * right['all'] / (flagged['all'] + faults):.1f}")


@main.command()
@click.argument("folders", type=FOLDER, nargs=-1, required=True)
@click.option("--count", default=50)
@click.option("--seed", default=0)
@click.option("--select", default="all", help="A rule or a category.")
def sample(folders, count, seed, select):
    paths = sorted(path for folder in folders for path in folder.glob("*.xlsx"))
    found = [(path, finding) for path in paths for finding in warnings(path, select)]
    books = defaultdict(list)
    for path, finding in found:
        books[finding.rule].append(path)
    for rule in sorted(books):
        print(f"{rule:28} {len(books[rule]):5} in {len(set(books[rule]))} of {len(paths)} workbooks")
    for path, finding in sorted(random.Random(seed).sample(found, min(count, len(found))), key=lambda pair: pair[0]):
        print(f"{path.name} {finding.rule}: {finding.message}")


if __name__ == "__main__":
    main()
