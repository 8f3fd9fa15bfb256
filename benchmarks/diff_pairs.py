"""Compare pairs of real workbooks, and check with openpyxl that the changes account for every cell that differs.

    python benchmarks/diff_pairs.py FOLDER [--verbose]

The folder holds NAME_before.xlsx and NAME_after.xlsx, such as the pairs of SpreadsheetBench.
"""

import argparse
import math
import statistics
import sys
import time
import warnings
from collections import Counter
from pathlib import Path

import openpyxl
import sheetlattice
from openpyxl.formula import Tokenizer
from openpyxl.formula.tokenizer import Token, TokenizerError
from openpyxl.reader.excel import ExcelReader
from sheetlattice import Region
from sheetlattice.verify.diff import Kind

STRUCTURAL = {kind for kind in Kind if kind.startswith(("rows", "columns"))} - {Kind.ROWS_REORDERED}


def typed(cell):
    """A cell's content, without what only the file's spelling decides: spaces, letter case and storage prefixes."""
    if cell.data_type != "f":
        return "n" if cell.data_type == "d" else cell.data_type, cell.value
    text = getattr(cell.value, "text", cell.value)
    if not isinstance(text, str):
        return "data table", cell.value.ref
    try:
        tokens = [token for token in Tokenizer(text).items if token.type != Token.WSPACE]
    except TokenizerError:
        return "f", text
    words = [token.value if token.subtype == Token.TEXT else token.value.upper() for token in tokens]
    return "f", "".join(word.replace("_XLFN.", "").replace("_XLWS.", "") for word in words)


def contents(path):
    """By sheet, row and column. The cells that an array formula fills hold results, and are left out."""
    reader = ExcelReader(path)
    reader.read()
    found = {}
    for sheet in reader.wb.worksheets:
        cells = {key: cell for key, cell in sheet._cells.items() if cell.value is not None}
        for cell in list(cells.values()):
            if cell.data_type == "f" and getattr(cell.value, "ref", None):
                for member in list(Region.from_a1("", cell.value.ref).cells())[1:]:
                    cells.pop((member.top, member.left), None)
        found[sheet.title] = {key: typed(cell) for key, cell in cells.items()}
    return found


def aligned(changes, axis, lines):
    """Old line to new line, worked out from the changes alone."""

    def span(region):
        return range(region.top, region.bottom + 1) if axis == "rows" else range(region.left, region.right + 1)

    own = [change for change in changes if change.kind in STRUCTURAL and change.kind.startswith(axis)]
    gone = {line for change in own if change.old for line in span(change.old)}
    come = {line for change in own if change.new for line in span(change.new)}
    stop = lines + len(gone) + len(come) + 1
    staying = ([line for line in range(1, stop) if line not in skipped] for skipped in (gone, come))
    moved = [pair for c in own if c.old and c.new for pair in zip(span(c.old), span(c.new), strict=True)]
    return dict([*zip(*staying, strict=False), *moved])


def unaccounted(old, new, changes):
    """The cells that differ and lie in no change, and a count of those that differ through no edit."""
    renamed = {change.old.sheet: change.new.sheet for change in changes if change.kind is Kind.SHEET_RENAMED}
    removed = {change.old.sheet for change in changes if change.kind is Kind.SHEET_REMOVED}
    shifted = renamed or any(change.kind in STRUCTURAL for change in changes)
    expected, excused, missed = {}, Counter(), []
    for name in old.keys() - removed:
        target = renamed.get(name, name)
        own = [c for c in changes if (c.old and c.old.sheet == name) or (c.new and c.new.sheet == target)]
        size = max((max(key) for key in old[name]), default=0)
        rows, columns = aligned(own, "rows", size), aligned(own, "columns", size)
        expected[target] = {(rows[r], columns[c]): v for (r, c), v in old[name].items() if r in rows and c in columns}
    written = [part for c in changes if c.kind not in (Kind.ROWS_MOVED, Kind.COLUMNS_MOVED) for part in c.written]
    for name, cells in new.items():
        before = expected.get(name, {})
        for key in before.keys() | cells.keys():
            was, now, cell = before.get(key), cells.get(key), Region.cell(name, *key)
            if was != now and not any(part.contains(cell) for part in written):
                if shifted and was and now and was[0] == now[0] == "f":
                    excused["formulas adjusted for a shift or a rename"] += 1
                elif was and now and was[0] == now[0] == "n" and math.isclose(was[1], now[1], rel_tol=1e-14):
                    excused["numbers saved again with 15 digits"] += 1
                else:
                    missed.append((str(cell), was, now))
    return missed, excused


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    # Compare numbers as stored: a new number format makes openpyxl read the same number as a date.
    openpyxl.worksheet._reader.from_excel = lambda number, *_, **__: number
    counts, kinds, missed, excused, seconds = [], Counter(), [], Counter(), 0.0
    for before in sorted(options.folder.glob("*_before.xlsx")):
        after = before.with_name(before.name.replace("_before", "_after"))
        start = time.process_time()
        changes = sheetlattice.diff(before, after).changes
        seconds += time.process_time() - start
        counts.append(len(changes))
        kinds.update(change.kind.value for change in changes)
        cells, count = unaccounted(contents(before), contents(after), changes)
        missed, excused = missed + cells, excused + count
        if cells or options.verbose:
            print(before.name, len(changes), *changes[:8], *cells[:3], sep="\n  ")
    print(f"{len(counts)} pairs in {seconds:.1f} s of CPU; {len(missed)} differing cells in no change")
    print("no edits:", dict(excused))
    tenth = statistics.quantiles(counts, n=10)[-1]
    print(f"changes: median {statistics.median(counts):g}, 90th percentile {tenth:g}, most {max(counts)}")
    print(dict(kinds.most_common()))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
