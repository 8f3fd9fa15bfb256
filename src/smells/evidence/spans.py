"""The ranges that aggregates and lookups are given."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from ...analysis.program import Block, Program, Read
from ...analysis.structure import Axis
from ...analysis.structure.shapes import ACROSS, DOWN
from ...formula import Region, ast, to_a1
from ...formula.ast import Coordinate
from ..inventory import Inventories
from ..scope import Scope

TOTALS = frozenset(("SUM", "SUBTOTAL", "AVERAGE", "MEDIAN", "MIN", "MAX", "COUNT", "COUNTA", "STDEV", "STDEV.S"))
CONDITIONAL = frozenset(("SUMIF", "SUMIFS", "COUNTIF", "COUNTIFS", "AVERAGEIF", "AVERAGEIFS", "MINIFS", "MAXIFS"))
AGGREGATES = TOTALS | CONDITIONAL | {"SUMPRODUCT", "RANK", "RANK.EQ", "LARGE", "SMALL"}
LOOKUPS = frozenset(("VLOOKUP", "HLOOKUP", "XLOOKUP", "LOOKUP", "MATCH", "XMATCH", "INDEX"))

_SEARCH_AXIS = {"VLOOKUP": DOWN, "HLOOKUP": ACROSS}
_FIRST_LIST = dict.fromkeys(LOOKUPS, 1) | dict.fromkeys((*AGGREGATES, "INDEX"), 0)
"""The first argument that may be a list. What a lookup looks for is none."""


class Span(Struct, frozen=True):
    """A range that is an argument of a call in a block's formula."""

    block: Block
    call: ast.Call
    node: ast.Reference | ast.Name
    read: Read
    region: Region
    """What the block's first cell reads."""
    axis: Axis
    """The way that the list in it runs."""

    def ends(self, axis: Axis) -> tuple[Coordinate, Coordinate]:
        return self.read.rows if axis is DOWN else self.read.columns


def spans(scope: Scope) -> list[Span]:
    """Those of one block stand together."""
    program, found = scope.model.program, []
    for _, blocks, parts in scope.shared(Inventories).copies:
        if not (parts.calls and (given := _ranges(program, parts.calls, blocks[0].region.sheet))):
            continue
        for block in blocks:
            first = block.region.first
            for call, node, read in given:
                _, top, left, bottom, right = region = read.over(first)
                if top < bottom or left < right:
                    axis = _SEARCH_AXIS.get(call.name) or (ACROSS if top == bottom else DOWN)
                    found.append(Span(block, call, node, read, region, axis))
    return found


def _ranges(
    program: Program, calls: list[ast.Call], sheet: str
) -> list[tuple[ast.Call, ast.Reference | ast.Name, Read]]:
    return [
        (call, node, read)
        for call in calls
        if call.name in _FIRST_LIST
        for node in call.arguments[_FIRST_LIST[call.name] :]
        if type(node) is ast.Name or (type(node) is ast.Reference and not len(node.rows) == len(node.columns) == 1)
        if (read := read_of(program, node, sheet))
    ]


def read_of(program: Program, node: ast.Node, sheet: str) -> Read | None:
    """The one range that a reference, or a name for one, means."""
    meant = program.resolver.name(node, sheet) if isinstance(node, ast.Name) else node
    reads = program.resolver.reference(meant, sheet) if isinstance(meant, ast.Reference) else None
    return reads[0] if isinstance(reads, list) and len(reads) == 1 else None


def with_ranges(block: Block, meant: Mapping[ast.Node, Region]) -> str | None:
    """The block's first formula with references moved to other cells, anchored as they were. None for a name."""
    _, row, column, _, _ = block.region
    moved: dict[ast.Node, ast.Node] = {}
    for node, (_, top, left, bottom, right) in meant.items():
        if not isinstance(node, ast.Reference):
            return None
        rows, columns = _moved(node.rows, (top, bottom), row), _moved(node.columns, (left, right), column)
        moved[node] = ast.Reference(rows, columns, node.prefix)
    return with_nodes(block, moved)


def with_nodes(block: Block, replaced: Mapping[ast.Node, ast.Node]) -> str | None:
    """The block's first formula with some of its parts replaced."""
    if block.pattern is None or block.pattern.tree is None:
        return None
    return to_a1(ast.rewrite(block.pattern.tree, lambda node: replaced.get(node, node)), *block.region[1:3])


def _moved(ends: tuple[Coordinate, ...], lines: tuple[int, int], own: int) -> tuple[Coordinate, ...]:
    return tuple(Coordinate(line - own * (not end.fixed), end.fixed) for end, line in zip(ends, lines, strict=False))
