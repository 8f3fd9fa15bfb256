"""How exactly tables and their headers are found in labelled workbooks.

    python benchmarks/tables.py FOLDER... [--ablate] [--misses]

Each folder holds workbooks and a `labels.json`: `{file: {sheet: {"tables": [A1...], "headers": [A1...]}}}`. A table
counts only with all four edges exact. A third of the files, chosen by a hash of the name, is held out: its figure is
printed apart, and `--misses` leaves it out.
"""

import json
import zlib
from collections import Counter
from pathlib import Path

import click
from sheetlattice.analysis.program import Program
from sheetlattice.analysis.structure import Steps, find_structure
from sheetlattice.analysis.structure.evidence.asides import is_aside
from sheetlattice.analysis.structure.evidence.gutters import parts_tables
from sheetlattice.analysis.structure.evidence.headers import is_header
from sheetlattice.analysis.structure.evidence.margins import is_note, is_title
from sheetlattice.analysis.structure.evidence.seams import starts_table
from sheetlattice.analysis.structure.evidence.tables import is_table
from sheetlattice.formula import Region
from sheetlattice.workbook import read_workbook

QUESTIONS = {
    "seam": starts_table,
    "gutter": parts_tables,
    "title": is_title,
    "note": is_note,
    "header": is_header,
    "aside": is_aside,
    "table": is_table,
}


def held_out(name):
    return zlib.crc32(name.encode()) % 3 == 0


def load(folder):
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    present = [name for name in sorted(labels) if (folder / name).exists()]
    return [(name, Program(read_workbook(folder / name)), labels[name]) for name in present]


def header_rows(table, headers):
    """The labelled header rows of a table: the wide header areas that follow on from its top. None if it has none."""
    bottom = None
    for area in sorted(area for area in headers if table.overlaps(area) and area.width > area.height):
        if area.top <= (table.top if bottom is None else bottom) + 1:
            bottom = max(area.bottom, bottom or 0)
    return bottom and (table.top, bottom)


def count(books, steps=Steps.ALL, missed=lambda *_: None):
    counts = Counter()
    for name, program, sheets in books:
        structure = find_structure(program, lambda sheet: (), steps=steps)
        for sheet, label in sheets.items():
            truth = {Region.from_a1(sheet, area) for area in label["tables"]}
            headers = [Region.from_a1(sheet, area) for area in label.get("headers", ())]
            found = {table.region: table.header for table in structure[sheet].tables}
            right = truth & found.keys()
            counts.update(truth=len(truth), found=len(found), right=len(right))
            for table in right:
                if rows := header_rows(table, headers):
                    header = found[table]
                    counts.update(headers=1, exact=bool(header) and (header.top, header.bottom) == rows)
            if truth != found.keys():
                missed(name, sheet, sorted(found.keys() - truth), sorted(truth - right))
    return counts


def f1(counts):
    return 200 * counts["right"] / max(1, counts["truth"] + counts["found"])


def describe(counts):
    tables = f"F1 {f1(counts):.1f} ({counts['right']} right of {counts['found']} found, {counts['truth']} labelled)"
    return f"{tables}; header rows exact in {counts['exact']} of {counts['headers']}"


def show_miss(name, sheet, found, labelled):
    print(f"    {name} {sheet}: found {[r.a1 for r in found]}, labelled {[r.a1 for r in labelled]}")


def ablate(books):
    """What each piece of evidence is worth: the change in the figures when it alone is taken away."""
    base = count(books)
    for title, question in QUESTIONS.items():
        for test, weight in (question.pros | question.cons).items():
            side = question.pros if test in question.pros else question.cons
            side[test] = 0
            counts = count(books)
            side[test] = weight
            change = f"F1 {f1(counts) - f1(base):+.1f}, exact headers {counts['exact'] - base['exact']:+d}"
            print(f"  without {title} {test.__name__}: {change}")


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--ablate", "ablating", is_flag=True, help="Take each piece of evidence away in turn.")
@click.option("--misses", is_flag=True, help="List the misses of the working part.")
def main(folders, ablating, misses):
    for folder in folders:
        books = load(folder)
        working = [book for book in books if not held_out(book[0])]
        print(f"{folder.name}: {len(books)} workbooks")
        seen = count(working, missed=show_miss) if misses else count(working)
        unseen = count([book for book in books if held_out(book[0])])
        print(f"  working part: {describe(seen)}\n  held out: {describe(unseen)}\n  all: {describe(seen + unseen)}")
        print(f"  all, without seed and propagate: {describe(count(books, Steps.EXPAND | Steps.GROUP))}")
        if ablating:
            ablate(working)


if __name__ == "__main__":
    main()
