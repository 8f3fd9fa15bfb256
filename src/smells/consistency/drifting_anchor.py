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
from ...analysis.structure.shapes import DOWN
from ...formula import Region, ast
from ...formula.ast import Coordinate
from ...workbook.sheet import NUMBER, TEXT, UNCALCULATED
from ..evidence.breaks import reads_at, reads_own_line
from ..evidence.spans import LOOKUPS, Span, read_of, spans, with_nodes
from ..finding import Category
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
            for axis in _axes(span.block, 2):
                if isinstance(span.node, ast.Reference) and _range_drifts(scope.model, span, axis):
                    drifting.setdefault(span.block, []).append((span.node, span.read, axis))
        for block in scope.blocks:
            for axis in _axes(block, LEAST_CELLS):
                for node, read in _drifting_reads(scope.model, block, axis):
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


def _kind(model: Model, cell: Region) -> int | None:
    sheet = model.workbook[cell.sheet]
    index = sheet.find(cell.top, cell.left)
    return None if index is None else NUMBER if sheet.kinds.item(index) == UNCALCULATED else sheet.kinds.item(index)


def _range_drifts(model: Model, span: Span, axis: Axis) -> bool:
    if not _slides(span.read, axis):
        return False
    given, searched = axis.upright(span.region), span.call.name in LOOKUPS
    if given.height < (2 if searched else LEAST_CELLS):
        return False
    before, first, second, beyond = (
        axis.upright(Region.cell(given.sheet, place, given.left))
        for place in (given.top - 1, given.top, given.top + 1, given.bottom + 1)
    )
    if _kind(model, first) is None or _kind(model, second) is None:
        return False
    home = span.block.region.first
    if any(read.over(home) == before for read in model.program.precedents(span.block).reads):
        return False  # a search of the rest of the list, after the formula's own item
    if not searched and _kind(model, before) == _kind(model, second) != TEXT:
        return False
    if _kind(model, beyond) is None:
        return True
    return not searched and bool(model.program.blocks_in(beyond)) and _is_total(model, beyond, axis, span)


def _is_total(model: Model, cell: Region, axis: Axis, span: Span) -> bool:
    block = model.program.blocks_in(cell)[0]
    covers = any(region.contains(span.region) for _, region in model.program.images(block, cell))
    return block is not span.block and covers and reads_own_line(model, cell, axis)


def _drifting_reads(model: Model, block: Block, axis: Axis) -> Iterator[tuple[ast.Node, Read]]:
    tree, reads = block.pattern.tree if block.pattern else None, model.program.precedents(block).reads
    if tree is None or len(reads) < 2:
        return  # only its other references show that one is out of step
    down = axis is DOWN
    own = block.region.top if down else block.region.left
    ends = [read.rows if down else read.columns for read in reads]
    for read, ((start, start_fixed), (end, end_fixed)) in zip(reads, ends, strict=True):
        if start_fixed or end_fixed or (start == end == 0 and not (down and read.columns[1].number > 0)):
            continue
        across = read.columns if down else read.rows
        if start < end:
            drifts = ((start + own, True), (end + own, True)) in ends
        elif across[0] != across[1]:
            drifts = down and any(_heads(read, start + own, other) for other in reads)
        elif across == OWN and read.sheet == block.region.sheet and abs(start) < LEAST_CELLS:
            continue  # a recurrence
        else:
            drifts = _cell_drifts(model, block, tree, read, axis)
        if drifts:
            references = (node for node in ast.walk(tree) if isinstance(node, ast.Reference))
            yield from ((node, read) for node in references if _means(model, block, node, read))


def _means(model: Model, block: Block, node: ast.Node, read: Read) -> bool:
    return read_of(model.program, node, block.region.sheet) == read._replace(certain=True)


def _heads(read: Read, row: int, table: Read) -> bool:
    """Whether a range that starts out on this row is the header of an anchored table."""
    (top, top_fixed), (bottom, bottom_fixed) = table.rows
    anchored = top_fixed and bottom_fixed and top < bottom
    return anchored and top == row + 1 and (table.sheet, table.columns) == (read.sheet, read.columns)


def _cell_drifts(model: Model, block: Block, tree: ast.Node, read: Read, axis: Axis) -> bool:
    """Whether a cell that the first formula reads is a parameter or a heading, and not the first of a list."""
    first = block.region.first
    start = read.over(first)
    level = _ends(read, axis)[0].number == 0
    if level and (start.left <= first.left or _kind(model, start.shifted(0, -1)) not in (TEXT, None)):
        return False  # the first of a sparse list beside the formulas
    kind, last = _kind(model, start), _last(block, axis)
    if kind == NUMBER and not level and _is_share(model, block, tree, read, axis):
        return True
    if kind is None or kind == _kind(model, start.shifted(*_STEP[axis])) == _kind(model, read.over(last)):
        return False
    line = first.hull(last)
    swept = read.over(line)
    others = [other for other in model.program.precedents(block).reads if other != read and _slides(other, axis)]
    if swept.overlaps(block.region) or (kind == TEXT and any(swept.overlaps(other.over(line)) for other in others)):
        return False  # a recurrence, or a comparison with the row above
    factor = kind == NUMBER and any(_means(model, block, node, read) for node in _factors(tree))
    if not factor and (level or start.sheet != first.sheet):
        return False  # a sparse list, or a link to a list that is shorter than the room left for it
    if not any(_kind(model, other.over(last)) is not None for other in others):
        return False
    sheet = model.workbook[swept.sheet]
    kinds = sheet.kinds[sheet.select(swept)]
    alike = ((kinds == TEXT) == (kind == TEXT)).sum()
    return bool(2 * alike <= swept.size if factor else alike == 1)


def _is_share(model: Model, block: Block, tree: ast.Node, read: Read, axis: Axis) -> bool:
    """Whether the first formula divides by the total of the list that the block's formulas run along."""
    first = block.region.first
    if not model.program.blocks_in(start := read.over(first)):
        return False
    for node in ast.walk(tree):
        if type(node) is ast.Operation and node.operators[0] == "/" and _means(model, block, node.operands[1], read):
            items = read_of(model.program, node.operands[0], first.sheet)
            if items and _slides(items, axis):
                listed = items.over(first.hull(_last(block, axis)))
                return any(image.contains(listed) for _, image in reads_at(model, start))
    return False


def _factors(tree: ast.Node) -> Iterator[ast.Node]:
    """The references in products and quotients, as in `A1*B1` and `A1*(1+B1)`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Operation) and node.operators[0] in ("*", "/", "^"):
            for operand in map(ast.ungrouped, node.operands):
                parts = operand.operands if isinstance(operand, ast.Operation) else ()
                yield from parts if any(isinstance(part, ast.Number) for part in parts) else (operand,)


def _anchored(node: ast.Node, axis: Axis, home: Region) -> ast.Node:
    if not isinstance(node, ast.Reference):
        return node
    if axis is DOWN:
        return ast.Reference(tuple(Coordinate(row.at(home.top), True) for row in node.rows), node.columns, node.prefix)
    return ast.Reference(node.rows, tuple(Coordinate(end.at(home.left), True) for end in node.columns), node.prefix)
