"""A reference drifts as the formula is filled, for want of a `$`.

The first cell is right, which is the one that gets checked. Further on, a lookup table or the range of a total has
slid off its data, or a rate has slid onto blank cells.

A range drifts if it covers its list to the end in the first cell and then moves along that list, if it starts level
with an anchored range, or if it starts as the header of one. A single cell drifts if the first formula divides by the
total of its list there, or finds a parameter or a heading there and the others do not, though their other inputs are
there. Moving windows, and searches of the rows below the formula's own, are left alone.

## Example

```toml
[Orders]
A1 = [["Net", "VAT"], [120], [75], [310], [48]]
"B2:B5" = "=A2*Rates!B1"

[Rates]
A1 = [["VAT rate", 0.2]]
```

```text
Orders!B2:B5 (VAT) reads Rates!B1 in its first cell, and by its last has drifted to Rates!B4
  fix: =A2*Rates!B$1
```
"""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.model import Model
from ...analysis.program import Block, Read
from ...analysis.program.reads import OWN
from ...analysis.structure import Axis
from ...analysis.structure.shapes import ACROSS, DOWN
from ...formula import Region, ast
from ...formula.ast import Coordinate
from ...workbook.sheet import NUMBER, TEXT, UNCALCULATED
from ..evidence.breaks import reads_at, reads_own_line
from ..evidence.spans import LOOKUPS, Span, read_of, spans, with_nodes
from ..finding import Category
from ..inventory import Inventories, Inventory
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from

LEAST_CELLS = 3
"""With fewer cells in a block or a range, one blank says too little."""

_AXES = ((), (Axis.ACROSS,)), ((Axis.DOWN,), (Axis.DOWN, Axis.ACROSS))
_STEP = {Axis.DOWN: (1, 0), Axis.ACROSS: (0, 1)}


class DriftingAnchor(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        drifting: dict[Block, list[tuple[ast.Node, Read, Axis]]] = {}
        for span in scope.shared(spans):
            for axis in _axes(span.block, 2) if type(span.node) is ast.Reference else ():
                if _range_drifts(scope.model, span, axis):
                    drifting.setdefault(span.block, []).append((span.node, span.read, axis))
        for _, blocks, parts in scope.shared(Inventories).copies:
            for block in blocks if parts.references else ():
                for axis in _axes(block, LEAST_CELLS):
                    for node, read in _drifting_reads(scope.model, block, parts, axis):
                        drifting.setdefault(block, []).append((node, read, axis))
        for block, found in drifting.items():
            home, (_, read, axis) = block.region, found[0]
            start, end = (seen_from(read.over(cell), home) for cell in (home.first, _last(block, axis)))
            anchored: dict[ast.Node, ast.Node] = {}
            for node, _, axis in found:
                anchored[node] = _anchored(anchored.get(node, node), axis, home)
            says = f"reads {start} in its first cell, and by its last has drifted to {end}"
            yield Violation(home, says, with_nodes(block, anchored))


def _axes(block: Block, least: int) -> tuple[Axis, ...]:
    """The ways in which a block was filled."""
    _, top, left, bottom, right = block.region
    return () if block.spans else _AXES[bottom - top + 1 >= least][right - left + 1 >= least]


def _last(block: Block, axis: Axis) -> Region:
    sheet, top, left, bottom, right = block.region
    return Region.cell(sheet, bottom, left) if axis is DOWN else Region.cell(sheet, top, right)


def _ends(read: Read, axis: Axis) -> tuple[Coordinate, Coordinate]:
    return read.rows if axis is DOWN else read.columns


def _slides(read: Read, axis: Axis) -> bool:
    first, last = _ends(read, axis)
    return not (first.fixed or last.fixed)


def _kind(model: Model, cell: Region, axis: Axis = DOWN, steps: int = 0) -> int | None:
    """Of a region's first cell, or of the cell some steps along an axis from it."""
    name, row, column, _, _ = cell
    sheet = model.workbook[name]
    index = sheet.find(row + steps, column) if axis is DOWN else sheet.find(row, column + steps)
    return None if index is None else NUMBER if (kind := sheet.kinds.item(index)) == UNCALCULATED else kind


def _range_drifts(model: Model, span: Span, axis: Axis) -> bool:
    given, searched = span.region, span.call.name in LOOKUPS
    length = given.height if axis is DOWN else given.width
    if length < (2 if searched else LEAST_CELLS) or not _slides(span.read, axis):
        return False
    if _kind(model, given) is None or (second := _kind(model, given, axis, 1)) is None:
        return False
    if not searched and _kind(model, given, axis, -1) == second != TEXT:
        return False
    home, (down, right) = span.block.region.first, _STEP[axis]
    before, beyond = given.first.shifted(-down, -right), given.first.shifted(down * length, right * length)
    if any(read.over(home) == before for read in model.program.precedents(span.block).reads):
        return False  # a search of the rest of the list, after the formula's own item
    if _kind(model, beyond) is None:
        return True
    return not searched and bool(model.program.blocks_in(beyond)) and _is_total(model, beyond, axis, span)


def _is_total(model: Model, cell: Region, axis: Axis, span: Span) -> bool:
    block = model.program.blocks_in(cell)[0]
    covers = any(region.contains(span.region) for _, region in model.program.images(block, cell))
    return block is not span.block and covers and reads_own_line(model, cell, axis)


def _drifting_reads(model: Model, block: Block, parts: Inventory, axis: Axis) -> Iterator[tuple[ast.Node, Read]]:
    reads = model.program.precedents(block).reads
    if len(reads) < 2:
        return  # only its other references show that one is out of step
    down = axis is DOWN
    own = block.region.top if down else block.region.left
    for read in reads:
        (start, start_fixed), (end, end_fixed) = read.rows if down else read.columns
        if start_fixed or end_fixed or (start == end == 0 and not (down and read.columns[1].number > 0)):
            continue
        across = read.columns if down else read.rows
        if start < end:
            drifts = any(_ends(other, axis) == ((start + own, True), (end + own, True)) for other in reads)
        elif across[0] != across[1]:
            drifts = down and any(_heads(read, start + own, other) for other in reads)
        elif across == OWN and read.sheet == block.region.sheet and abs(start) < LEAST_CELLS:
            continue  # a recurrence
        else:
            drifts = _cell_drifts(model, block, parts, read, axis)
        if drifts:
            yield from ((node, read) for node in parts.references if _means(model, block, node, read))


def _means(model: Model, block: Block, node: ast.Node, read: Read) -> bool:
    meant = read_of(model.program, node, block.region.sheet)
    return meant is not None and meant[:3] == read[:3]


def _heads(read: Read, row: int, table: Read) -> bool:
    """Whether a range that starts out on this row is the header of an anchored table."""
    (top, top_fixed), (bottom, bottom_fixed) = table.rows
    anchored = top_fixed and bottom_fixed and top < bottom
    return anchored and top == row + 1 and (table.sheet, table.columns) == (read.sheet, read.columns)


def _cell_drifts(model: Model, block: Block, parts: Inventory, read: Read, axis: Axis) -> bool:
    """Whether a cell that the first formula reads is a parameter or a heading, and not the first of a list."""
    first = block.region.first
    level = _ends(read, axis)[0].number == 0
    start = read.over(first)
    if level and (start.left <= first.left or _kind(model, start, ACROSS, -1) not in (TEXT, None)):
        return False  # the first of a sparse list beside the formulas
    if (kind := _kind(model, start)) is None:
        return False
    if kind == NUMBER and not level and _is_share(model, block, parts, read, axis):
        return True
    last = _last(block, axis)
    if kind == _kind(model, start, axis, 1) == _kind(model, read.over(last)):
        return False
    line = first.hull(last)
    swept = read.over(line)
    others = [other for other in model.program.precedents(block).reads if other != read and _slides(other, axis)]
    if swept.overlaps(block.region) or (kind == TEXT and any(swept.overlaps(other.over(line)) for other in others)):
        return False  # a recurrence, or a comparison with the row above
    factor = kind == NUMBER and any(_means(model, block, node, read) for node in _factors(parts))
    if not factor and (level or start.sheet != first.sheet):
        return False  # a sparse list, or a link to a list that is shorter than the room left for it
    if not any(_kind(model, other.over(last)) is not None for other in others):
        return False
    sheet = model.workbook[swept.sheet]
    kinds = sheet.kinds[sheet.select(swept)]
    alike = ((kinds == TEXT) == (kind == TEXT)).sum()
    return bool(2 * alike <= swept.size if factor else alike == 1)


def _is_share(model: Model, block: Block, parts: Inventory, read: Read, axis: Axis) -> bool:
    """Whether the first formula divides by the total of the list that the block's formulas run along."""
    for node in parts.operations:
        if node.operators[0] == "/" and _means(model, block, node.operands[1], read):
            first = block.region.first
            items = read_of(model.program, node.operands[0], first.sheet)
            if items and _slides(items, axis):
                start, listed = read.over(first), items.over(first.hull(_last(block, axis)))
                totals = reads_at(model, start) if model.program.blocks_in(start) else ()
                return any(image.contains(listed) for _, image in totals)
    return False


def _factors(parts: Inventory) -> Iterator[ast.Node]:
    """The references in products and quotients, as in `A1*B1` and `A1*(1+B1)`."""
    for node in parts.operations:
        if node.operators[0] in ("*", "/", "^"):
            for operand in map(ast.ungrouped, node.operands):
                terms = operand.operands if isinstance(operand, ast.Operation) else ()
                yield from terms if any(isinstance(term, ast.Number) for term in terms) else (operand,)


def _anchored(node: ast.Node, axis: Axis, home: Region) -> ast.Node:
    if not isinstance(node, ast.Reference):
        return node
    if axis is DOWN:
        return ast.Reference(tuple(Coordinate(row.at(home.top), True) for row in node.rows), node.columns, node.prefix)
    return ast.Reference(node.rows, tuple(Coordinate(end.at(home.left), True) for end in node.columns), node.prefix)
