"""The references of each formula that lead to no cell of the workbook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...analysis.program import Block, Unresolved
from ...formula import ErrorValue, ast
from ..inventory import Inventories, Inventory
from ..scope import Scope


class DeadEnd(NamedTuple):
    blocks: list[Block]
    """The copies of one formula on one sheet."""
    node: ast.Node
    why: Unresolved | None
    """None for what was deleted, which Excel writes as `#REF!`."""


def dead_ends(scope: Scope) -> list[DeadEnd]:
    program, inventories = scope.model.program, scope.shared(Inventories)
    deleted = {name.name.casefold() for name in program.workbook.names if ErrorValue.REF.value in name.text}
    found = []
    for _, blocks, parts in inventories.copies:
        if parts.errors:
            found += [DeadEnd(blocks, node, None) for node in _deleted(parts)]
        for name in parts.names:
            if (
                type(name) is ast.Name
                and name.name.casefold() in deleted
                and name.name.casefold() not in parts.variables
            ):
                meant = program.resolver.name(name, blocks[0].region.sheet)
                if not isinstance(meant, Unresolved) and any(_deleted(Inventory(meant))):
                    found.append(DeadEnd(blocks, name, None))
        for node, why in program.precedents(blocks[0]).unresolved:
            found.append(DeadEnd(blocks, node, why))
    return found


def _deleted(parts: Inventory) -> Iterator[ast.Error]:
    return (node for node in parts.errors if node.value is ErrorValue.REF)
