"""How one formula differs from another that could stand in the same cell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, auto

from ...domains.pattern import Pattern
from ...formula import Region, ast
from ...workbook.sheet import Sheet

SLIP_TOKENS = 2
"""A slip changes, adds or drops at most an operator and its operand."""
SLIP_SHARE = 0.25
"""Or, in a long formula, it moves at most this share of the references."""
LONGEST_EXPANDED = 200
"""A sum of up to this many cells is compared cell by cell, so that `A1+A2` is `SUM(A1:A2)`."""

_OPEN = (ast.Coordinate(0, True),)
_ADDING = frozenset(("+", "-", "SUM"))
"""Two ways to spell one calculation differ only in these, and in references."""


class Likeness(Enum):
    SAME = auto()
    """Spelled differently, but calculates the same."""
    OTHER_SHEET = auto()
    OTHER_LITERAL = auto()
    """Differs only in the numbers or texts written in it."""
    SLIP = auto()
    """One reference, operator, function or term differs."""
    OTHER_CELLS = auto()
    """The same calculation on other cells."""
    UNLIKE = auto()


def compare(own: ast.Node, usual: ast.Node, sheet: Sheet, cell: Region) -> Likeness:
    ours, theirs = _tokens(own, cell, []), _tokens(usual, cell, [])
    unshared = set(ours).symmetric_difference(theirs)
    if ours == theirs or (
        {*map(type, unshared - _ADDING)} <= {tuple}
        and _same_items([*_terms(own, 1, sheet, cell)], [*_terms(usual, 1, sheet, cell)])
    ):
        return Likeness.SAME
    if len(ours) == len(theirs):
        changes = {(a, b) for a, b in zip(ours, theirs, strict=True) if a != b}
        places = [(a, b) for a, b in changes if type(a) is tuple and type(b) is tuple]
        if len(places) == len(changes) and all(a[1:] == b[1:] for a, b in places):
            return Likeness.OTHER_SHEET
        if {type(token) for change in changes for token in change} <= {float, ast.Text}:
            return Likeness.OTHER_LITERAL
        if len(changes) == 1 or _moves_few(changes, theirs):
            return Likeness.SLIP
        if len(places) == len(changes):
            return Likeness.OTHER_CELLS
    if max(len(unshared), abs(len(ours) - len(theirs))) > SLIP_TOKENS:
        return Likeness.UNLIKE
    surplus = Counter(ours)
    surplus.subtract(theirs)
    return Likeness.SLIP if sum(map(abs, surplus.values())) <= SLIP_TOKENS else Likeness.UNLIKE


def _same_items(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> bool:
    return set(ours) == set(theirs) and Counter(ours) == Counter(theirs)


def _moves_few(changes: set[tuple[Hashable, Hashable]], usual: list[Hashable]) -> bool:
    references = [token for token in usual if type(token) is tuple]
    return len(changes) <= SLIP_SHARE * len(references) and all(type(was) is tuple for _, was in changes)


def is_link(pattern: Pattern) -> bool:
    """Whether a formula only repeats one cell or name."""
    tree = pattern.tree
    return type(tree.operand if type(tree) is ast.Unary and tree.operator == "+" else tree) in (ast.Reference, ast.Name)


def _place(node: ast.Reference, cell: Region) -> tuple[str, int, int, int, int]:
    """The region meant, whatever the anchors."""
    sheet, row, column, _, _ = cell
    rows, columns = node.rows or _OPEN, node.columns or _OPEN
    if node.prefix:
        sheet = "".join(filter(None, node.prefix))
    return sheet, rows[0].at(row), columns[0].at(column), rows[-1].at(row), columns[-1].at(column)


def _tokens(node: ast.Node, cell: Region, tokens: list[Hashable]) -> list[Hashable]:
    """Add a tree to some tokens in prefix order, without parentheses and leading plus signs.

    A reference becomes a tuple, a number a float, and an operator or a function its name.
    """
    parts: tuple[ast.Node, ...] = ()
    if type(node) is ast.Reference:
        tokens.append(_place(node, cell))
    elif type(node) is ast.Number:
        tokens.append(float(node.value))
    elif type(node) is ast.Operation:
        tokens += node.operators
        parts = node.operands
    elif type(node) is ast.Call:
        tokens.append(node.name)
        parts = node.arguments
    elif type(node) is ast.Group:
        parts = (node.inner,)
    elif type(node) is ast.Unary:
        tokens += [node.operator] * (node.operator != "+")
        parts = (node.operand,)
    elif not (parts := ast.children(node)):
        tokens.append(node)
    for part in parts:
        _tokens(part, cell, tokens)
    return tokens


def _terms(node: ast.Node, sign: int, sheet: Sheet, cell: Region) -> Iterator[tuple[int, Hashable]]:
    """What a formula adds up, each with its sign. Blank cells add nothing, and factors are in any order."""
    match node:
        case ast.Group(inner) | ast.Unary("+", inner):
            yield from _terms(inner, sign, sheet, cell)
        case ast.Unary("-", inner):
            yield from _terms(inner, -sign, sheet, cell)
        case ast.Call("SUM", arguments):
            for argument in arguments:
                yield from _terms(argument, sign, sheet, cell)
        case ast.Operation(operators, operands) if operators[0] in ("+", "-"):
            for operator, operand in zip(("+", *operators), operands, strict=True):
                yield from _terms(operand, sign if operator == "+" else -sign, sheet, cell)
        case ast.Operation(operators, operands) if operators[0] in ("*", "/"):
            factors = (tuple(_tokens(operand, cell, [])) for operand in operands)
            yield sign, frozenset(Counter(zip(("*", *operators), factors, strict=True)).items())
        case ast.Reference((_, *_), (_, *_), None) if (place := Region(*_place(node, cell))).size <= LONGEST_EXPANDED:
            found = (sheet.find(row, column) for _, row, column, _, _ in place.cells())
            yield from ((sign, index) for index in found if index is not None)
        case _:
            yield sign, tuple(_tokens(node, cell, []))
