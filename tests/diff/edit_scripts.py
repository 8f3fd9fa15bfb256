"""A plain cell-by-cell spreadsheet that edits itself as Excel does: the oracle for the diff's properties.

A workbook is `{sheet: {(row, column): content}}`, and a formula is a tuple of text and `Link`s.
"""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from sheetlattice.analysis.model import Model
from sheetlattice.formula.region import column_letters
from sheetlattice.verify.diff import Kind
from sheetlattice.workbook import Workbook
from sheetlattice.workbook.sheet import BOOLEAN, CONSTANT, NUMBER, TEXT, UNCALCULATED, Sheet, Source

LINES = 120
"""More rows and columns than any workbook here reaches."""


class Link(NamedTuple):
    sheet: str
    rows: tuple[int, int]
    columns: tuple[int, int]
    anchors: tuple[str, str] = ("", "")
    is_range: bool = False

    def text(self, home):
        ends = zip(self.anchors, self.columns, self.rows, strict=True)
        corners = [f"{anchor}{column_letters(column)}{anchor}{row}" for anchor, column, row in ends]
        return f"{self.sheet}!" * (self.sheet != home) + ":".join(corners[: 1 + self.is_range])


def text(content, home):
    if isinstance(content, tuple):
        return "".join(part.text(home) if isinstance(part, Link) else part for part in content)
    return content


def typed(workbook):
    """Comparable contents, in which TRUE is not 1."""
    return [(name, {key: repr(text(cell, name)) for key, cell in cells.items()}) for name, cells in workbook.items()]


def model(workbook):
    """Without a file, which would take most of the tests' time."""

    strings = sorted({cell for cells in workbook.values() for cell in cells.values() if isinstance(cell, str)})

    def sheet(name, cells):
        sources, table = [], []
        for (row, column), cell in sorted(cells.items(), key=lambda item: item[0][::-1]):
            if isinstance(cell, tuple):
                table.append((row, column, UNCALCULATED, 0, len(sources)))
                sources.append(Source(text(cell, name)[1:], row, column))
            elif isinstance(cell, str):
                table.append((row, column, TEXT, strings.index(cell), CONSTANT))
            else:
                table.append((row, column, BOOLEAN if isinstance(cell, bool) else NUMBER, cell, CONSTANT))
        types = np.int32, np.int32, np.uint8, np.float64, np.int32
        arrays = [np.array([entry[at] for entry in table], dtype) for at, dtype in enumerate(types)]
        return Sheet(name, *arrays, np.zeros(len(table), np.int32), strings, sources)

    return Model(Workbook([sheet(name, cells) for name, cells in workbook.items()]))


def relinked(workbook, change):
    def content(cell):
        if isinstance(cell, tuple):
            return tuple(change(part) if isinstance(part, Link) else part for part in cell)
        return cell

    return {name: {key: content(cell) for key, cell in cells.items()} for name, cells in workbook.items()}


def renamed(workbook, old, new):
    workbook = relinked(workbook, lambda link: link._replace(sheet=new) if link.sheet == old else link)
    return {new if name == old else name: cells for name, cells in workbook.items()}


def restructured(workbook, sheet, axis, deleted=(), inserted=(), moves=()):
    """`axis` is 0 for rows. `deleted` are old lines, `inserted` new ones, and each move is two ranges of lines."""
    gone = {*deleted, *(line for old, _ in moves for line in old)}
    come = {*inserted, *(line for _, new in moves for line in new)}
    kept = dict(zip(*([line for line in range(1, LINES) if line not in out] for out in (gone, come)), strict=False))
    lines = kept | {line: to for old, new in moves for line, to in zip(old, new, strict=True)}

    def follow(link):
        if link.sheet != sheet:
            return link
        first, last = link[1 + axis]
        together = any(first in old and last in old for old, _ in moves)
        left = [lines[line] for line in range(first, last + 1) if together or line in kept]
        return link._replace(**{("rows", "columns")[axis]: (left[0], left[-1])}) if left else "#REF!"

    workbook = relinked(workbook, follow)
    cells = workbook[sheet].items()
    workbook[sheet] = {(lines[r], c) if axis == 0 else (r, lines[c]): v for (r, c), v in cells if (r, c)[axis] in lines}
    return workbook


def reordered(workbook, sheet, columns, order):
    """As a sort does it: a formula is copied to its new row, and nothing follows it."""

    def copied(cell, down):
        def slid(link):
            ends = zip(link.rows, link.anchors, strict=True)
            return link._replace(rows=tuple(row if anchor else row + down for row, anchor in ends))

        return relinked({"": {0: cell}}, slid)[""][0]

    cells = {}
    for (row, column), cell in workbook[sheet].items():
        target = order.get(row, row) if column in columns else row
        cells[target, column] = copied(cell, target - row)
    return workbook | {sheet: cells}


def applied(old, changes, new):
    """The old workbook with the changes made. Only the cells that a change claims to fill are taken from `new`."""

    def of(*kinds):
        return [change for change in changes if change.kind in kinds]

    workbook = {name: cells for name, cells in old.items() if name not in [c.old.sheet for c in of(Kind.SHEET_REMOVED)]}
    names = {change.old.sheet: change.new.sheet for change in of(Kind.SHEET_RENAMED)}
    for name in list(workbook):
        for axis, noun in enumerate(("rows", "columns")):

            def lines(region, axis=axis):
                return range(region[1 + axis], region[3 + axis] + 1)

            deleted = [line for c in of(f"{noun} deleted") if c.old.sheet == name for line in lines(c.old)]
            inserted = [n for c in of(f"{noun} inserted") if c.new.sheet == names.get(name, name) for n in lines(c.new)]
            moves = [(lines(c.old), lines(c.new)) for c in of(f"{noun} moved") if c.old.sheet == name]
            workbook = restructured(workbook, name, axis, deleted, inserted, moves)
    for before, after in names.items():
        workbook = renamed(workbook, before, after)
    for change in of(Kind.ROWS_REORDERED):
        columns = {column for part in change.written for column in range(part.left, part.right + 1)}
        workbook = reordered(workbook, change.new.sheet, columns, dict(change.order))
    for change in changes:
        for part in () if change.kind in (Kind.ROWS_REORDERED, Kind.ROWS_MOVED, Kind.COLUMNS_MOVED) else change.written:
            cells = {key: cell for key, cell in workbook.get(part.sheet, {}).items() if not within(key, part)}
            workbook[part.sheet] = cells | {key: cell for key, cell in new[part.sheet].items() if within(key, part)}
    placed = [change.new.sheet for change in of(Kind.SHEET_ADDED, Kind.SHEET_MOVED)]
    order = [name for name in workbook if name not in placed]
    for name in sorted(placed, key=list(new).index):
        order.insert(list(new).index(name), name)
    return {name: workbook[name] for name in order}


def within(key, region):
    return region.top <= key[0] <= region.bottom and region.left <= key[1] <= region.right


def ledger(rows):
    """A table with a filled column, a running sum and a total, and a second sheet that reads it."""
    cells = {(1, column): header for column, header in enumerate(["Item", "Qty", "Price", "Net", "So far"], 1)}
    for row in range(2, rows + 2):
        quantity, price = (Link("Orders", (row, row), (column, column)) for column in (2, 3))
        cells |= {(row, 1): f"item {row}", (row, 2): row * 7 % 11, (row, 3): row + 0.5}
        cells[row, 4] = "=", quantity, "*", price
        cells[row, 5] = "=SUM(", Link("Orders", (2, row), (4, 4), ("$", ""), True), ")"
    total = "=SUM(", Link("Orders", (2, rows + 1), (4, 4), is_range=True), ")"
    cells |= {(rows + 2, 1): "Total", (rows + 2, 4): total}
    report = {(1, 1): "Sales", (1, 2): ("=", Link("Orders", (rows + 2, rows + 2), (4, 4), ("$", "$"))), (2, 1): "Tax"}
    return {"Orders": cells, "Report": report | {(2, 2): 0.2, (3, 1): "Checked by", (3, 2): "Ann"}}


@st.composite
def links(draw):
    rows, columns = (tuple(sorted(draw(st.tuples(st.integers(1, n), st.integers(1, n))))) for n in (9, 5))
    sheet, anchor, is_range = (
        draw(st.sampled_from(["One", "Two"])),
        draw(st.sampled_from(["", "$"])),
        draw(st.booleans()),
    )
    return Link(sheet, *((ends if is_range else ends[:1] * 2) for ends in (rows, columns)), (anchor, anchor), is_range)


contents = st.sampled_from([0, 1, 2, True, "1", "a", "A", 2.5]) | st.tuples(st.just("=SUM("), links(), st.just(")"))


@st.composite
def sheets(draw):
    """Few distinct values and many gaps, which is the hardest thing to align."""
    cells = draw(st.dictionaries(st.tuples(st.integers(1, 8), st.integers(1, 4)), contents, max_size=24))
    if draw(st.booleans()):
        formula = {"": {(1, 5): ("=SUM(", draw(links()), ")")}}
        for row in range(1, 8):
            cells |= reordered(formula, "", {5}, {1: row})[""]
    return cells


workbooks = st.fixed_dictionaries({"One": sheets(), "Two": sheets()})

EDITS = "set", "clear", "insert", "delete", "move", "rename"


def edited(workbook, random, edit, step):
    """The workbook after one edit at a random place."""
    name = random.choice([*workbook, next(iter(workbook))])
    cells = workbook[name]
    key = random.choice(sorted(cells)) if cells else (1, 1)
    axis = int(random.random() < 0.3)
    line, count = key[axis], random.randint(1, 3)
    match edit:
        case "set":
            return workbook | {name: cells | {key: f"typed {step}"}}
        case "clear":
            return workbook | {name: {other: cell for other, cell in cells.items() if other != key}}
        case "insert":
            workbook = restructured(workbook, name, axis, inserted=range(line, line + count))
            place = (line, key[1]) if axis == 0 else (key[0], line)
            return workbook | {name: workbook[name] | ({place: f"new {step}"} if random.random() < 0.7 else {})}
        case "delete":
            return restructured(workbook, name, axis, deleted=[line])
        case "move":
            to = random.choice(sorted(cells) or [key])[axis]
            return restructured(workbook, name, axis, moves=[(range(line, line + 1), range(to, to + 1))])
        case "rename":
            return renamed(workbook, name, f"Renamed{step}")
        case "sort":
            rows = list(range(key[0], key[0] + 6))
            constants = {key: cell for key, cell in cells.items() if not isinstance(cell, tuple) or key[0] not in rows}
            order = dict(zip(rows, random.sample(rows, len(rows)), strict=True))
            return reordered(workbook | {name: constants}, name, range(1, 2 + count), order)
        case "add sheet":
            return {f"Added{step}": {(1, 1): f"note {step}"}} | workbook
        case "last sheet first":
            return dict(reversed(workbook.items()))
