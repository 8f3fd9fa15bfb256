"""How to see from their text that two ranges have one size."""

from __future__ import annotations

from ...domains.functions import Family, function
from ...formula import ast


def in_step(a: ast.Node, b: ast.Node) -> bool:
    """Whether two references have one size wherever the formula is filled, as `A$2:A9` and `C$2:C9` do."""
    if not (isinstance(a, ast.Reference) and isinstance(b, ast.Reference)):
        return False
    return all(
        one == other or (len(set(one)) == len(set(other)) == 1)
        for one, other in ((a.rows, b.rows), (a.columns, b.columns))
    )


def no_larger(array: ast.Node, reference: ast.Node) -> bool:
    """Whether an expression is worked out element by element from single values and ranges in step with a reference."""
    for node in ast.walk(array):
        if isinstance(node, ast.Reference):
            fits = in_step(node, reference) or len(node.rows) == len(node.columns) == 1
        elif isinstance(node, ast.Call):
            row = function(node.name)
            fits = row is not None and row.family in (Family.MAP, Family.PREDICATE)
        elif isinstance(node, ast.Operation):
            fits = ":" not in node.operators
        else:
            fits = isinstance(node, ast.Literal | ast.Group) or (isinstance(node, ast.Unary) and node.operator != "#")
        if not fits:
            return False
    return True
