"""What a block may read, from its formula alone."""

from __future__ import annotations

from dataclasses import dataclass

from ...formula import ast
from .blocks import Block
from .reads import Read
from .resolver import Resolver, Unresolved


@dataclass(frozen=True, slots=True)
class Precedents:
    reads: tuple[Read, ...]
    computed: bool
    """Whether it also reads cells that only values can name, as INDIRECT and OFFSET do."""
    unresolved: tuple[tuple[ast.Node, Unresolved], ...]
    """The references, names and table references that lead nowhere in this workbook."""


def find_precedents(block: Block, resolver: Resolver) -> Precedents:
    reads: dict[Read, None] = {}
    unresolved = []
    seen = set()
    pending = [block.pattern.tree] if block.pattern and block.pattern.tree else []
    computed = not pending
    while pending:
        for node in ast.walk(pending.pop()):
            found: list[Read] | ast.Node | Unresolved = []
            if isinstance(node, ast.Reference):
                found = resolver.reference(node, block.region.sheet)
            elif isinstance(node, ast.Structured):
                found = resolver.structured(node, block.region)
            elif isinstance(node, ast.Name) and node not in seen:
                seen.add(node)
                found = resolver.name(node, block.region.sheet)
            elif isinstance(node, ast.Call):
                computed |= node.name in ("INDIRECT", "OFFSET")
            if isinstance(found, list):
                reads.update(dict.fromkeys(found))
            elif isinstance(found, Unresolved):
                unresolved.append((node, found))
            else:
                pending.append(found)
    return Precedents(tuple(reads), computed, tuple(unresolved))
