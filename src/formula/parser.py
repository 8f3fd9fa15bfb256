"""Formula text to a syntax tree.

The shape of the tree depends only on the sequence of terminals, and a workbook has far fewer of those than
formulas. So Lark parses each sequence once, into steps that build the tree from any formula's own leaves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import lark

from . import ast
from .errors import FormulaError
from .lexer import Notation, tokenize

MAX_DEPTH = 280
"""Levels of tree. Excel's 64 nested calls fit, each inside parentheses and two operators."""

_Step = int | tuple[Callable[..., Any], int]
"""Push the leaf with this index, or build a node from that many items on the stack."""


def parse(text: str, row: int = 1, column: int = 1, notation: Notation = "a1") -> ast.Node:
    """The tree of a formula, with or without its `=`, as written in the given cell. Raises FormulaError."""
    body = text.lstrip()
    start = len(text) - len(body) + body.startswith("=")
    terminals, leaves, positions = tokenize(text, start, row, column, notation)
    stack: list[Any] = []
    try:
        for step in _steps(tuple(terminals)):
            if isinstance(step, int):
                stack.append(leaves[step])
            else:
                build, count = step
                at = len(stack) - count
                stack[at:] = (build(*stack[at:]),)
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            unclosed = "CLOSE" in error.expected and terminals.count("CLOSE") < text.count("(")
            raise FormulaError("a ) is missing" if unclosed else "the formula ends too soon", len(text)) from None
        index = int(error.token)
        if terminals[index] == "SEMICOLON":
            raise FormulaError("arguments are separated by commas here, not by ;", positions[index]) from None
        found = text[positions[index] : (*positions, len(text))[index + 1]].strip()
        raise FormulaError(f"unexpected {found!r}", positions[index]) from None
    except ValueError as error:
        raise FormulaError(str(error), max(text.find("{"), start)) from None
    tree: ast.Node = stack[0]
    return tree


class _Terminals(lark.lexer.Lexer):
    """Hands Lark a ready sequence of terminals, each with its index for a value."""

    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, terminals: tuple[str, ...]) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(terminal, str(index)) for index, terminal in enumerate(terminals))


@cache
def _lark() -> lark.Lark:
    grammar = (files(__package__) / "grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=_Terminals)


@lru_cache(maxsize=8192)
def _steps(terminals: tuple[str, ...]) -> list[_Step]:
    steps: list[_Step] = []
    pending: list[tuple[Any, int]] = [(_lark().parse(terminals), 0)]
    while pending:
        item, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise ValueError(f"the formula is nested more than {MAX_DEPTH} levels deep")
        if isinstance(item, lark.Token):
            steps.append(int(item))
        else:
            steps.append((_BUILDERS.get(item.data, _operation), len(item.children)))
            pending += [(child, depth + (item.data != "arguments")) for child in item.children]
    return steps[::-1]


def _operation(*parts: Any) -> ast.Node:
    return ast.Operation(parts[1::2], parts[::2])


def _reference_operation(*parts: Any) -> ast.Node:
    """A stored SINGLE(A1) binds tighter than the `@A1` that it prints as."""
    loose = (isinstance(part, ast.Unary) and part.operator == "@" for part in parts)
    return _operation(*(ast.Group(part) if wrap else part for part, wrap in zip(parts, loose, strict=True)))


def _call(function: ast.Node, arguments: tuple[ast.Node, ...], _close: str) -> ast.Node:
    assert isinstance(function, ast.Call)
    if function.name in ("SINGLE", "ANCHORARRAY") and len(arguments) == 1 and arguments[0] != ast.Missing():
        tight = isinstance(arguments[0], ast.Reference | ast.Name | ast.Structured | ast.Call | ast.Group)
        operand = arguments[0] if tight else ast.Group(arguments[0])
        return ast.Unary("@" if function.name == "SINGLE" else "#", operand)
    return ast.Call(function.name, arguments, function.prefix)


def _arguments(*parts: Any) -> tuple[ast.Node, ...]:
    return () if len(parts) == 1 and isinstance(parts[0], ast.Missing) else parts[::2]


def _element(node: ast.Node) -> ast.Literal:
    match node:
        case ast.Number() | ast.Text() | ast.Boolean() | ast.Error():
            return node
        case ast.Unary(sign, ast.Number(value)):
            return ast.Number(-value if sign == "-" else value)
    raise ValueError("an array constant holds only numbers, texts, booleans and errors")


def _array(*parts: Any) -> ast.Node:
    if len({len(row) for row in parts[1::2]}) > 1:
        raise ValueError("the rows of an array constant differ in length")
    return ast.Array(parts[1::2])


def _postfix(operand: ast.Node, operator: str) -> ast.Node:
    return ast.Unary(operator, operand)


def _group(_open: str, inner: ast.Node, _close: str) -> ast.Node:
    return ast.Group(inner)


def _apply(function: ast.Node, _open: str, arguments: tuple[ast.Node, ...], _close: str) -> ast.Node:
    return ast.Apply(function, arguments)


_BUILDERS: dict[str, Callable[..., Any]] = {
    "range": _reference_operation,
    "intersection": _reference_operation,
    "prefix": ast.Unary,
    "postfix": _postfix,
    "group": _group,
    "call": _call,
    "apply": _apply,
    "arguments": _arguments,
    "missing": ast.Missing,
    "array": _array,
    "row": lambda *parts: tuple(map(_element, parts[::2])),
}
