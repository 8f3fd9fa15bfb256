"""The cells that an argument of a call stands for."""

from __future__ import annotations

from ...analysis.program import Block, Program, Read
from ...formula import ast


def place(program: Program, block: Block, node: ast.Node) -> Read | None:
    """The one range that a reference, a table reference or a name for either means. None for anything else."""
    resolver, sheet = program.resolver, block.region.sheet
    meant = resolver.name(node, sheet) if type(node) is ast.Name else node
    if type(meant) is ast.Reference:
        reads = resolver.reference(meant, sheet)
    elif type(meant) is ast.Structured:
        reads = resolver.structured(meant, block.origin(block.region))
    else:
        return None
    return reads[0] if isinstance(reads, list) and len(reads) == 1 else None
