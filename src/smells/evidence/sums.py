"""Formulas that only add cells up."""

from __future__ import annotations

from ...domains.pattern import Pattern
from ...formula import Region, ast

SUBTOTAL_SUMS = (ast.Number(9), ast.Number(109))


def _sums(call: ast.Call) -> bool:
    return call.name == "SUM" or (call.name == "SUBTOTAL" and any(map(SUBTOTAL_SUMS.__contains__, call.arguments[:1])))


def only_adds(pattern: Pattern) -> bool:
    """Whether a formula is a sum of two cells or more, and nothing else."""
    pending, ends = [pattern.tree], 0
    while pending:
        node = pending.pop()
        if type(node) is ast.Reference:
            ends += 1 if len(node.rows) == len(node.columns) == 1 else 2
        elif type(node) is ast.Operation and node.operators.count("+") == len(node.operators):
            pending += node.operands
        elif type(node) is ast.Call and _sums(node):
            pending += node.arguments[node.name != "SUM" :]
        elif type(node) is ast.Group or (type(node) is ast.Unary and node.operator == "+"):
            pending += ast.children(node)
        else:
            return False
    return ends > 1


def remainder(added: list[Region], parts: list[Region]) -> list[Region]:
    """What is left of some regions once others are cut out."""
    for part in parts:
        added = [rest for region in added for rest in region.without(part)]
    return added
