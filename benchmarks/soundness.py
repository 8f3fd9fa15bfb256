"""Whether the results that Excel saved lie in their abstract values, and how tight those values are.

    python benchmarks/soundness.py FOLDER... [--misses] [--only TEXT]

Every computed cell of every workbook that Excel last calculated is checked, with the inputs as saved and as typed.
The analysis never reads a formula's saved result, so the files are used as they are. The check is exact: a text
must be among the constants, and a number whole where the value says so. Shares are means over workbooks, of the
cells whose saved result is not an error. The exit status is 1 where any cell is outside its value.
"""

import re
import statistics
import zipfile
from collections import Counter
from pathlib import Path

import click
import sheetlattice
from sheetlattice.formula import ErrorValue, Region
from sheetlattice.workbook import WorkbookError

USEFUL_BOUND = 1e15
"""Beyond this, Excel no longer counts in units."""

AWAITS_CALCULATION = re.compile(rb'calcMode="manual"|fullCalcOnLoad="(?:1|true)"|calcCompleted="(?:0|false)"')


def calculated_by_excel(path):
    """Other producers write no calculation chain, or say that the results are still to be worked out."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as package:
        names = package.namelist()
        if not {"xl/calcChain.xml", "docProps/app.xml"} <= set(names):
            return False
        settings = (name for name in names if re.fullmatch(r"xl/(workbook|worksheets/[^/]+)\.xml", name))
        return b"Excel" in package.read("docProps/app.xml") and not any(
            AWAITS_CALCULATION.search(package.read(name)) for name in settings
        )


def saved_results(analysis):
    for block in analysis.model.program.blocks:
        for cell in analysis.cells(block.region):
            if cell.value is not None:
                yield Region.cell(block.region.sheet, cell.row, cell.column), cell


def proper_kinds(value):
    return [kind for kind in value.kinds if not kind.startswith("#")]


def tally(path, report):
    saved, typed = (sheetlattice.analyze(path, inputs=mode) for mode in ("saved", "typed"))
    counts = Counter()
    for region, cell in saved_results(saved):
        tight, loose = saved.value(region), typed.value(region)
        counts["cells"] += 1
        if not (tight.admits(cell.value) and loose.admits(cell.value)):
            counts["unsound"] += 1
            report(f"{path.name} {region} {cell.formula} is {cell.value!r}; saved: {tight}; typed: {loose}")
        if not isinstance(cell.value, ErrorValue):
            counts["proper"] += 1
            counts["one kind"] += len(proper_kinds(tight)) == 1
            counts["error-free"] += len(proper_kinds(tight)) == len(tight.kinds)
            counts["bounded"] += max(map(abs, tight.bounds or [0])) < USEFUL_BOUND
            counts["one kind when typed"] += len(proper_kinds(loose)) == 1
    return counts


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="List the cells that are outside their values.")
@click.option("--only", default="", help="Just the files whose names hold this text.")
def main(folders, misses, only):
    unsound = 0
    for folder in folders:
        books = []
        for path in filter(calculated_by_excel, sorted(folder.rglob(f"*{only}*.xls[xm]" if only else "*.xls[xm]"))):
            try:
                books.append(tally(path, click.echo if misses else lambda _: None))
            except WorkbookError as error:
                click.echo(f"{path.name} is skipped: {error}", err=True)
        total = sum(books, Counter())
        unsound += total["unsound"]
        click.echo(f"{folder.name}: {total['unsound']} unsound of {total['cells']} cells in {len(books)} workbooks")
        for name in ("one kind", "error-free", "bounded", "one kind when typed") if total["proper"] else ():
            share = statistics.mean(book[name] / book["proper"] for book in books if book["proper"])
            click.echo(f"  {name}: {share:.1%}")
    raise SystemExit(unsound > 0)


if __name__ == "__main__":
    main()
