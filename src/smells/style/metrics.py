"""What can be measured of a formula alone. The page of the rule that uses a metric defines it."""

from __future__ import annotations

from operator import attrgetter
from typing import NamedTuple

from ...analysis.program.precedents import variable_name
from ...formula import ast
from ..inventory import Inventory

_PLACE = attrgetter("rows", "columns", "prefix")


class Metrics(NamedTuple):
    operations: int
    references: int
    conditionals: int
    depth: int
    """How deep calls and operations nest: 0 for `=A1`, 2 for `=SUM(A1:A9)*2`."""


def measure(tree: ast.Node | None) -> Metrics:
    """All 0 for text that did not parse."""
    parts = Inventory(tree)
    return Metrics(operations(parts), references(parts), conditionals(parts), parts.depth)


def operations(parts: Inventory) -> int:
    """Function calls and operators."""
    count = len(parts.calls) + len(parts.unaries)
    for run in parts.operations:
        count += len(run.operators)
    return count


def references(parts: Inventory) -> int:
    """Distinct cells, ranges, names and table references."""
    count = len(set(map(_PLACE, parts.references)))
    if parts.names:
        variables = parts.variables
        count += len({node for node in parts.names if not variables or variable_name(node) not in variables})
    return count


def conditionals(parts: Inventory) -> int:
    """Tests that choose between results."""
    count = 0
    for call in parts.calls:
        if call.name in ("IF", "IFERROR", "IFNA"):
            count += 1
        elif call.name in ("IFS", "SWITCH"):
            count += (len(call.arguments) - (call.name == "SWITCH")) // 2
    return count
