"""Formulas that only add and subtract cells."""

from __future__ import annotations

from typing import NamedTuple

from ...formula import ast

SUBTOTAL_SUMS = (ast.Number(9), ast.Number(109))


class Sum(NamedTuple):
    added: list[ast.Reference]
    subtracted: list[ast.Reference]


def as_sum(tree: ast.Node) -> Sum | None:
    """None where the formula does anything else."""
    found = Sum([], [])
    pending = [(tree, True)]
    while pending:
        node, positive = pending.pop()
        match node:
            case ast.Reference():
                (found.added if positive else found.subtracted).append(node)
            case ast.Operation(operators, operands) if operators[0] in ("+", "-"):
                pending += zip(operands, (positive == (sign == "+") for sign in ("+", *operators)), strict=True)
            case ast.Group(inner) | ast.Unary("+", inner):
                pending.append((inner, positive))
            case ast.Call("SUM", arguments):
                pending += [(argument, positive) for argument in arguments]
            case ast.Call("SUBTOTAL", (code, *ranges)) if code in SUBTOTAL_SUMS:
                pending += [(argument, positive) for argument in ranges]
            case _:
                return None
    return found
