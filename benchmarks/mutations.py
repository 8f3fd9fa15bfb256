"""How many seeded faults the consistency rules find.

    python benchmarks/mutations.py FOLDER... [--every N] [--misses]

Of the workbooks in the folders, those with formulas and no consistency warning count as sound. Each kind of fault is
seeded once into each workbook that has a place for it, at a random such place, the ends of blocks included. It is found
if a warning or an error then meets the changed cells. Saved results are left as they were.
"""

import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from sheetlattice import WorkbookError
from sheetlattice.analysis.model import Model
from sheetlattice.formula import Region, ast, to_a1
from sheetlattice.formula.ast import Coordinate
from sheetlattice.smells import Settings, lint
from sheetlattice.workbook import Entry, Source, read_workbook
from sheetlattice.workbook.sheet import CONSTANT, NUMBER

LEAST_BLOCK = 4
"""Cells in a line that make a block or a list."""
CONSISTENCY = Settings(select=["consistency"])
SWAPS = {"+": "-", "-": "+", "*": "/", "/": "*"}
FAULTS = {}


def fault(seed):
    """A fault takes a model, a block and a generator. It gives a region and its new tree or number, or None."""
    FAULTS[seed.__name__.replace("_", " ")] = seed
    return seed


def some_cell(block, rng):
    sheet, top, left, bottom, right = block.region
    if max(block.region.height, block.region.width) < LEAST_BLOCK:
        return None
    return Region.cell(sheet, rng.randint(top, bottom), rng.randint(left, right))


def saved_number(model, cell):
    value = cell and model.workbook[cell.sheet].value_at(cell.top, cell.left)
    return value if isinstance(value, float) else None


def nodes(block, kind):
    return [node for node in ast.walk(block.pattern.tree) if isinstance(node, kind)]


def swapped(block, old, new):
    return ast.rewrite(block.pattern.tree, lambda node: new if node == old else node)


def moved(node, first=0, last=0):
    rows = zip(node.rows, (first, last), strict=False)
    return replace(node, rows=tuple(row._replace(number=row.number + step) for row, step in rows))


def lists(model, block, functions):
    """The ranges in calls of these functions that stay put down the block and are filled at both ends."""
    for call in (call for call in nodes(block, ast.Call) if call.name in functions):
        for node in (node for node in call.arguments if isinstance(node, ast.Reference) and len(node.rows) == 2):
            reads = model.program.resolver.reference(node, block.region.sheet)
            if isinstance(reads, list) and (block.region.height == 1 or all(row.fixed for row in node.rows)):
                region = reads[0].over(block.region.first)
                ends = [model.workbook[region.sheet].find(row, region.left) for row in (region.top, region.bottom)]
                if region.height > LEAST_BLOCK and None not in ends:
                    yield call, node, region


@fault
def value_pasted_over_a_formula(model, block, rng):
    cell = some_cell(block, rng)
    value = saved_number(model, cell)
    return None if value is None or not nodes(block, ast.Reference) else (cell, value)


@fault
def number_typed_over_a_formula(model, block, rng):
    pasted = value_pasted_over_a_formula(model, block, rng)
    return pasted and (pasted[0], float(round(pasted[1] * 1.2) + 7))


@fault
def reference_off_by_one(model, block, rng):
    cell, references = some_cell(block, rng), [node for node in nodes(block, ast.Reference) if node.rows]
    if cell and references:
        node = rng.choice(references)
        return cell, swapped(block, node, moved(node, 1, 1))
    return None


@fault
def wrong_operator(model, block, rng):
    cell, sums = some_cell(block, rng), [node for node in nodes(block, ast.Operation) if node.operators[0] in SWAPS]
    if cell and sums and nodes(block, ast.Reference):
        node = rng.choice(sums)
        return cell, swapped(block, node, replace(node, operators=(SWAPS[node.operators[0]], *node.operators[1:])))
    return None


@fault
def number_added_to_a_formula(model, block, rng):
    pasted = value_pasted_over_a_formula(model, block, rng)
    return pasted and (pasted[0], ast.Operation(("+",), (block.pattern.tree, ast.Number(250.0))))


@fault
def range_a_row_short(model, block, rng):
    for _, node, _ in lists(model, block, ("SUM", "AVERAGE", "MIN", "MAX", "COUNTIF")):
        return block.region, swapped(block, node, moved(node, last=-1))
    return None


@fault
def lookup_table_cut_short(model, block, rng):
    for _, node, _ in lists(model, block, ("VLOOKUP", "MATCH")):
        return block.region, swapped(block, node, moved(node, last=-1))
    return None


@fault
def sumif_ranges_out_of_line(model, block, rng):
    for call, node, _ in lists(model, block, ("SUMIF", "SUMIFS", "COUNTIFS", "AVERAGEIF", "AVERAGEIFS")):
        if len(call.arguments) > 2:
            return block.region, swapped(block, node, moved(node, 1, 1))
    return None


@fault
def anchor_lost(model, block, rng):
    anchored = [node for node in nodes(block, ast.Reference) if node.rows and all(row.fixed for row in node.rows)]
    if block.region.height < LEAST_BLOCK or not anchored:
        return None
    node = rng.choice(anchored)
    rows = tuple(Coordinate(row.number - block.region.top, False) for row in node.rows)
    return block.region, swapped(block, node, replace(node, rows=rows))


@fault
def subtotal_counted_twice(model, block, rng):
    """A total of the subtotals above it becomes one SUM over the whole column."""
    cell, tree = block.region.first, block.pattern.tree
    adds = all(node.name == "SUM" for node in nodes(block, ast.Call))
    adds &= all(set(node.operators) == {"+"} for node in nodes(block, ast.Operation))
    read = [region for _, region in model.program.images(block, cell)]
    inner = [(found, part) for part in read if part.size == 1 for found in model.program.blocks_in(part)]
    parts = [
        r for found, part in inner if found.pattern.functions == {"SUM"} for _, r in model.program.images(found, part)
    ]
    column = cell._replace(top=1, bottom=cell.top - 1)
    if not adds or len(parts) < 2 or block.region.height > 1 or not all(map(column.contains, read + parts)):
        return None
    rows = Coordinate(min(part.top for part in read + parts) - cell.top, False), Coordinate(-1, False)
    return block.region, swapped(block, tree, ast.Call("SUM", (ast.Reference(rows, (Coordinate(0, False),) * 2),)))


@fault
def total_typed_by_hand(model, block, rng):
    cell = block.region.first
    for call, _, region in lists(model, block, ("SUM",)):
        if call is block.pattern.tree and region.left == region.right == cell.left and saved_number(model, cell):
            return cell, saved_number(model, cell)
    return None


def mutated(workbook, region, content):
    sheet = workbook[region.sheet]
    cells, formulas = sheet.select(region), sheet.formulas.copy()
    if isinstance(content, float):
        numbers, kinds = sheet.numbers.copy(), sheet.kinds.copy()
        formulas[cells], numbers[cells], kinds[cells] = CONSTANT, content, NUMBER
        changed = replace(sheet, formulas=formulas, numbers=numbers, kinds=kinds)
    else:
        formulas[cells] = np.int32(len(sheet.sources))
        source = Source(to_a1(content, region.top, region.left)[1:], region.top, region.left)
        changed = replace(sheet, formulas=formulas, sources=[*sheet.sources, source])
    return replace(workbook, sheets=[changed if other is sheet else other for other in workbook.sheets])


def warnings(model, within=None):
    return [found for found in lint(model, CONSISTENCY, within=within) if found.severity.fails]


def trials(model, rng):
    """For each kind of fault that has a place: its name, the cells changed, what they now hold, and if it was found."""
    blocks = [block for block in model.program.blocks if block.pattern.tree and block.pattern.entry is Entry.PLAIN]
    for name, seed in FAULTS.items():
        places = (seed(model, block, rng) for block in rng.sample(blocks, len(blocks)))
        if change := next(filter(None, places), None):
            faulty = Model(mutated(model.workbook, *change))
            yield name, change[0], faulty.formula_at(change[0]) or change[1], bool(warnings(faulty, change[:1]))


@click.command()
@click.argument("folders", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
@click.option("--every", default=1, help="Take every Nth workbook.")
@click.option("--seed", default=0, help="Chooses the places.")
@click.option("--misses", is_flag=True, help="List the faults that were not found.")
def main(folders, every, seed, misses):
    seeded, found, sound = Counter(), Counter(), 0
    for path in sorted(path for folder in folders for path in folder.glob("*.xlsx"))[::every]:
        try:
            model = Model(read_workbook(path))
        except WorkbookError:
            continue
        if not model.program.blocks or warnings(model):
            continue
        sound += 1
        for name, region, content, caught in trials(model, random.Random(f"{seed} {path.name}")):
            seeded.update((name, "all"))
            found.update((name, "all") * caught)
            if misses and not caught:
                print(f"missed {name}: {path.name} {region} {content}")
    print(f"{sound} sound workbooks")
    for name in (*FAULTS, "all"):
        print(f"{name:30} {found[name]:5} of {seeded[name]:5} {found[name] / max(seeded[name], 1):7.1%}")


if __name__ == "__main__":
    main()
