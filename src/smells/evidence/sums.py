"""Formulas that only add cells up."""

from __future__ import annotations

from ...domains.pattern import Pattern
from ...formula import ast

SUMS = frozenset(("SUM", "SUBTOTAL"))
SUBTOTAL_SUMS = (ast.Number(9), ast.Number(109))


def only_adds(pattern: Pattern) -> bool:
    """Whether a formula is a sum of two cells or more, and nothing else."""
    if not pattern.functions <= SUMS:
        return False
    pending, ends = [pattern.tree], 0
    while pending:
        node = pending.pop()
        if type(node) is ast.Reference:
            ends += max(len(node.rows), len(node.columns))
        elif type(node) is ast.Operation and set(node.operators) == {"+"}:
            pending += node.operands
        elif type(node) is ast.Call and (node.name == "SUM" or (node.arguments and node.arguments[0] in SUBTOTAL_SUMS)):
            pending += node.arguments[node.name != "SUM" :]
        elif type(node) is ast.Group or (type(node) is ast.Unary and node.operator == "+"):
            pending += ast.children(node)
        else:
            return False
    return ends > 1
