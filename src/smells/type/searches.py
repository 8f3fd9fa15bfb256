"""The lookups of a workbook: what each looks for, where, and how."""

from __future__ import annotations

from msgspec import Struct

from ...analysis.program import Block, Read
from ...formula import Region, ast
from ..inventory import Inventories, written_number
from ..scope import Scope
from .arguments import place

_MODES = {"VLOOKUP": (3, 1), "HLOOKUP": (3, 1), "MATCH": (2, 1), "LOOKUP": (3, 1), "XLOOKUP": (4, 0), "XMATCH": (2, 0)}
"""Which argument says how to match, and its default. 0 is an exact match."""


class Search(Struct, frozen=True):
    block: Block
    call: ast.Call
    table: Read
    keys: Region
    """The row or column that the block's first cell searches."""
    order: int | None
    """1 where the keys must ascend, -1 descend, 0 for an exact match, None for any other."""

    @property
    def key(self) -> ast.Node:
        return ast.ungrouped(self.call.arguments[0])


def searches(scope: Scope) -> list[Search]:
    found = []
    for block, call in scope.shared(Inventories).calling(*_MODES):
        if len(call.arguments) > 1 and (table := place(scope.model.program, block, call.arguments[1])):
            sheet, top, left, bottom, right = table.over(block.region.first)
            down = call.name == "VLOOKUP" or (call.name != "HLOOKUP" and bottom - top >= right - left)
            keys = Region(sheet, top, left, bottom, left) if down else Region(sheet, top, left, top, right)
            found.append(Search(block, call, table, keys, _order(call)))
    return found


def _order(call: ast.Call) -> int | None:
    at, default = _MODES[call.name]
    if at >= len(call.arguments):
        return default
    match call.arguments[at]:
        case ast.Boolean(False) | ast.Missing() | ast.Call("FALSE"):
            return 0
        case ast.Boolean(True) | ast.Call("TRUE"):
            return default or None
    mode = written_number(call.arguments[at])
    if not mode or not default:
        return 0 if mode == 0 else None
    return -1 if mode < 0 and call.name == "MATCH" else 1
