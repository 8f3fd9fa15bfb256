"""Six kinds of question, made from a workbook's cells. Each maker yields every question that it can put."""

import json
import re
from collections import Counter
from statistics import mean

from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.utils.cell import coordinate_to_tuple

from .cells import address, is_number
from .expected import Calculates, Names, Number, OneOf, Scenario
from .lists import find_lists, squeezed

NUMBER = "End with the line `Answer: NUMBER`."

_CELL = r"\$?[A-Z]{1,2}\$?\d+"
_CHAIN = re.compile(rf"=\+?{_CELL}(?:\+{_CELL}){{3,}}")
_RATIO = re.compile(rf"=\+?\(?({_CELL})/({_CELL})\)?")
_SHEET = re.compile(r"\"[^\"]*\"|'((?:[^']|'')+)'!|([\w.\]]+)!")


def formula_wanted(place):
    return f"Use no function newer than Excel 2019. End with the line `{place} =FORMULA`."


def lookup(book, rng):
    for listed in find_lists(book):
        times = Counter(map(squeezed, listed.cells.values()))
        for key in listed.words:
            if rows := [row for row in listed.rows if times[squeezed(listed.cells[row, key])] == 1]:
                row, column = rng.choice(rows), rng.choice(listed.figures)
                name = " ".join(listed.cells[row, key].split())
                condition = f'"{listed.names[key]}" is "{name}"'
                text = f'On sheet "{listed.sheet}", what is "{listed.names[column]}" where {condition}?'
                yield f"{text} {NUMBER}", Number(listed.cells[row, column])


def _subsets(book, rng):
    """A list, a column of its figures, the words for a condition, and the rows that meet it."""
    for listed in find_lists(book):
        column = rng.choice(listed.figures)
        kinds = [
            (key, name)
            for key in listed.words
            for name, n in Counter(listed.column(key)).items()
            if 4 <= n < len(listed.rows)
        ]
        if kinds:
            key, name = rng.choice(kinds)
            rows = [row for row in listed.rows if squeezed(listed.cells[row, key]) == squeezed(name)]
            if name == name.strip() and all(listed.cells[row, key] == name for row in rows):
                yield listed, column, f'"{listed.names[key]}" is "{name}"', rows
        elif others := [other for other in listed.figures if other != column]:
            key = rng.choice(others)
            bound = float(f"{sorted(listed.column(key))[len(listed.rows) * 3 // 4]:.2g}")
            rows = [row for row in listed.rows if listed.cells[row, key] > bound]
            if 1 < len(rows) < len(listed.rows):
                yield listed, column, f'"{listed.names[key]}" is above {bound:.10g}', rows


def _span(listed):
    return f'rows {listed.rows[0]} to {listed.rows[-1]} of sheet "{listed.sheet}"'


def aggregate(book, rng):
    for listed, column, condition, rows in _subsets(book, rng):
        word, fold = rng.choice([("sum", sum), ("average", mean), ("largest value", max)])
        text = f'In {_span(listed)}, what is the {word} of "{listed.names[column]}" where {condition}?'
        yield f"{text} {NUMBER}", Number(fold(listed.cells[row, column] for row in rows))


def write(book, rng):
    for listed, column, condition, rows in _subsets(book, rng):
        if any(at[0] in listed.rows for at in book.formulas[listed.sheet]):
            continue  # changing the figures could change which rows meet the condition
        word, fold = rng.choice([("sum", sum), ("average", mean)])
        target = listed.rows[0], max(at[1] for at in book.places(listed.sheet)) + 2
        place = f"{quote_sheetname(listed.sheet)}!{address(*target)}"
        changed = {(row, column): rng.randrange(1, 1000) for row in listed.rows}
        scenario = Scenario(changed, {target: fold(changed[row, column] for row in rows)})
        figure = f'the {word} of "{listed.names[column]}"'
        text = f"Write a formula for {figure} over those of {_span(listed)} where {condition}."
        yield f"{text} {formula_wanted(place)}", Calculates(listed.sheet, [scenario])


def improve(book, rng):
    for sheet, formulas in book.formulas.items():
        chains, ratios = [], []
        for at, formula in formulas.items():
            read = (
                [coordinate_to_tuple(cell.replace("$", "")) for cell in re.findall(_CELL, formula)]
                if "!" not in formula and (_CHAIN.fullmatch(formula) or _RATIO.fullmatch(formula))
                else []
            )
            if read and len({at, *read}) > len(read) and all(is_number(book.values[sheet].get(cell)) for cell in read):
                (ratios if "/" in formula else chains).append((at, read))
        for at, read in rng.sample(chains, min(1, len(chains))):
            changed = {cell: rng.randrange(1, 1000) for cell in read}
            place = f"{quote_sheetname(sheet)}!{address(*at)}"
            text = f"Rewrite the formula in {place} with SUM, so that it adds the same cells but survives text in one."
            spoiled = Scenario(changed | {read[0]: "n/a"}, {at: sum(changed.values()) - changed[read[0]]})
            yield (
                f"{text} {formula_wanted(place)}",
                Calculates(sheet, [Scenario(changed, {at: sum(changed.values())}), spoiled]),
            )
        for at, (above, below) in rng.sample(ratios, min(1, len(ratios))):
            place = f"{quote_sheetname(sheet)}!{address(*at)}"
            text = f"Change the formula in {place} so that it gives 0 where it would divide by zero."
            scenarios = [Scenario({above: 371, below: 53}, {at: 7}), Scenario({above: 371, below: 0}, {at: 0})]
            yield f"{text} {formula_wanted(place)}", Calculates(sheet, scenarios)


def structure(book, rng):
    for sheet, formulas in book.formulas.items():
        named = {(a or b).replace("''", "'") for text in formulas.values() for a, b in _SHEET.findall(text) if a or b}
        if (others := named - {sheet}) and others <= book.values.keys():
            text = f'Which other sheets do the formulas of sheet "{sheet}" refer to?'
            yield f"{text} End with the line `Answer: NAME; NAME; ...`.", Names(frozenset(others))
        counts = Counter(column for _, column in formulas)
        filled = Counter(column for _, column in book.places(sheet))
        mostly = {get_column_letter(column) for column, n in counts.items() if n > 0.7 * filled[column]}
        unclear = any(0.3 <= n / filled[column] <= 0.7 for column, n in counts.items())
        if 0 < len(mostly) <= 12 and len(formulas) >= 20 and not unclear:
            text = (
                f'On sheet "{sheet}", in which columns are most of the non-empty cells formulas rather than typed in?'
            )
            yield f"{text} End with the line `Answer: LETTER; LETTER; ...`.", Names(frozenset(mostly))


def fault(book, rng):
    """The faults are those that the authors of the EUSES labels found."""
    labels = book.path.with_name("labels.json")
    for sheet, marked in json.loads(labels.read_text()).get(book.path.name, {}).items():
        wrong = {cell for key in ("formula_errors", "missing_formulas") for cell in marked.get(key, ())}
        if wrong and sheet in book.values:
            text = (
                f'On sheet "{sheet}", find a cell with a wrong formula, or with a typed number where a formula belongs.'
            )
            yield f"{text} End with the line `Answer: CELL`.", OneOf(frozenset(wrong | set(marked["reference_bugs"])))


MAKERS = {maker.__name__: maker for maker in (write, improve, structure, fault, lookup, aggregate)}
