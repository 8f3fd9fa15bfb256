"""How often `check` warns of a correct formula: each one that an accepted answer added to a workbook.

    python benchmarks/check_answers.py FOLDER [--verbose]

The folder holds NAME_before.xlsx and NAME_after.xlsx, such as the pairs of SpreadsheetBench. A formula is a block of
the second that the first does not have. It is checked against the answer with that block's cells put back as they
were, since an answer's formulas often read one another, and once more against the question alone.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import sheetlattice
from sheetlattice.analysis.model import Model
from sheetlattice.verify.check import check
from sheetlattice.workbook.sheet import TEXT, Entry

ARRAYS = ("rows", "columns", "kinds", "numbers", "formulas", "styles")

MOST_BLOCKS = 20
"""Of one answer, evenly spread, so that a few answers with hundreds of formulas do not decide the figure."""


def added(before, after):
    def is_old(block):
        old = before.workbook.sheet(block.region.sheet) and before.program.blocks_in(before.region(block.region))
        return any(other.pattern.r1c1 == block.pattern.r1c1 for other in old or ())

    blocks = [b for b in after.program.blocks if b.pattern.entry is not Entry.DATA_TABLE and not is_old(b)]
    return blocks[:: -(-len(blocks) // MOST_BLOCKS) or 1]


def without(before, after, region):
    """The answer, but for a region, which holds the constants that the question had there."""
    sheet, old = after.workbook[region.sheet], before.workbook.sheet(region.sheet)
    arrays = {name: np.delete(getattr(sheet, name), sheet.select(region)) for name in ARRAYS}
    strings = {text: number for number, text in enumerate(sheet.strings)}
    if old is not None:
        cells = np.r_[old.select(region)]
        typed = {name: getattr(old, name)[cells[old.formulas[cells] < 0]] for name in ARRAYS}
        for at in np.flatnonzero(typed["kinds"] == TEXT):
            typed["numbers"][at] = strings.setdefault(old.strings[int(typed["numbers"][at])], len(strings))
        typed["styles"] *= 0
        arrays = {name: np.r_[arrays[name], typed[name]] for name in ARRAYS}
    order = np.lexsort((arrays["rows"], arrays["columns"]))
    rest = replace(sheet, **{name: values[order] for name, values in arrays.items()})
    texts = list(strings)
    sheets = [replace(rest if other is sheet else other, strings=texts) for other in after.workbook.sheets]
    return Model(replace(after.workbook, sheets=sheets))


def warnings_of(model, block):
    entry = "array" if block.spans else "plain" if block.pattern.entry is Entry.PLAIN else "dynamic"
    formula = block.formula(block.region.top, block.region.left)
    checked = check(model, block.region, formula, entry=entry)
    return [finding for finding in checked.findings if finding.severity.fails]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    formulas, warned, rules = 0, Counter(), Counter()
    for path in sorted(options.folder.glob("*_before.xlsx")):
        before, after = (
            sheetlattice.analyze(str(path).replace("_before.", side)).model for side in ("_before.", "_after.")
        )
        for block in added(before, after):
            found = warnings_of(without(before, after, block.region), block)
            new_sheet = before.workbook.sheet(block.region.sheet) is None
            warned["against the question alone"] += bool(found if new_sheet else warnings_of(before, block))
            names = {finding.rule for finding in found}
            formulas += 1
            rules.update(names)
            warned.update(
                {"with any warning": bool(names), "apart from overwritten-data": bool(names - {"overwritten-data"})}
            )
            for finding in found if options.verbose else ():
                print(f"{path.name} {finding.rule}: {finding.message}  [{block.formula(*block.region[1:3])[:150]}]")
    print(f"{formulas} formulas")
    for name, count in (*warned.items(), *rules.most_common()):
        print(f"{count:5} {count / formulas:6.1%} {name}")


if __name__ == "__main__":
    main()
