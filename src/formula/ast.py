"""The syntax tree of a formula.

Relative coordinates are offsets from the formula's own cell, so cells filled with one formula have equal
trees. Operators of one precedence are one flat node, so depth follows nesting and not length.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from .errors import ErrorValue


class Coordinate(NamedTuple):
    """A row or column: its number if `fixed`, else its offset from the formula's cell."""

    number: int
    fixed: bool

    def at(self, own: int) -> int:
        return self.number if self.fixed else self.number + own


class Prefix(NamedTuple):
    """What stands before the `!`. `book` marks another workbook, `last_sheet` a 3-D reference."""

    sheet: str | None
    last_sheet: str | None = None
    book: str | None = None


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Text:
    value: str


@dataclass(frozen=True, slots=True)
class Boolean:
    value: bool


@dataclass(frozen=True, slots=True)
class Error:
    value: ErrorValue


@dataclass(frozen=True, slots=True)
class Missing:
    """An argument left empty, as in `IF(A1,,1)`."""


Literal = Number | Text | Boolean | Error


@dataclass(frozen=True, slots=True)
class Array:
    rows: tuple[tuple[Literal, ...], ...]


@dataclass(frozen=True, slots=True)
class Reference:
    """One coordinate on each axis for a cell, two for a range, none for the open axis of `A:B` or `1:2`."""

    rows: tuple[Coordinate, ...]
    columns: tuple[Coordinate, ...]
    prefix: Prefix | None = None


@dataclass(frozen=True, slots=True)
class Name:
    """A defined name, a table, or a variable of LET or LAMBDA."""

    name: str
    prefix: Prefix | None = None


@dataclass(frozen=True, slots=True)
class Structured:
    """`Table[[#Data],[A]:[B]]`. `parts` are spelled as in `TABLE_PARTS`; `columns` has none, one or two names."""

    table: str | None
    parts: tuple[str, ...]
    columns: tuple[str, ...]
    prefix: Prefix | None = None


TABLE_PARTS = ("#All", "#Headers", "#Data", "#Totals", "#This Row")


@dataclass(frozen=True, slots=True)
class Group:
    """Parentheses, kept so that a formula prints as it was written."""

    inner: Node


@dataclass(frozen=True, slots=True)
class Unary:
    """`-`, `+` and `@` before the operand; `%` and `#` after it."""

    operator: str
    operand: Node


@dataclass(frozen=True, slots=True)
class Operation:
    """Operands joined left to right by operators of one precedence. `:`, ` ` and `,` join references."""

    operators: tuple[str, ...]
    operands: tuple[Node, ...]


REFERENCE_OPERATORS = (":", " ", ",")


@dataclass(frozen=True, slots=True)
class Call:
    """`name` is in upper case, without storage prefixes such as `_xlfn.`."""

    name: str
    arguments: tuple[Node, ...]
    prefix: Prefix | None = None


@dataclass(frozen=True, slots=True)
class Apply:
    """A call of a computed function, as in `LAMBDA(x,x+1)(2)`."""

    function: Node
    arguments: tuple[Node, ...]


Node = Literal | Missing | Array | Reference | Name | Structured | Group | Unary | Operation | Call | Apply


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Operation():
            return node.operands
        case Call():
            return node.arguments
        case Group():
            return (node.inner,)
        case Unary():
            return (node.operand,)
        case Apply():
            return (node.function, *node.arguments)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """Every node, parents first, in the order written."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if type(node) is not Reference:
            stack += children(node)[::-1]


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to every node, leaves first, in the order written."""
    match node:
        case Operation():
            node = Operation(node.operators, tuple([rewrite(operand, change) for operand in node.operands]))
        case Call():
            node = replace(node, arguments=tuple([rewrite(argument, change) for argument in node.arguments]))
        case Group():
            node = Group(rewrite(node.inner, change))
        case Unary():
            node = Unary(node.operator, rewrite(node.operand, change))
        case Apply():
            node = Apply(rewrite(node.function, change), tuple([rewrite(given, change) for given in node.arguments]))
    return change(node)


def ungrouped(node: Node) -> Node:
    while isinstance(node, Group):
        node = node.inner
    return node
