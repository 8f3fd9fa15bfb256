"""How one formula differs from another that could stand in the same cell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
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
    ours, theirs = _tokens(own, cell), _tokens(usual, cell)
    if ours == theirs or (
        _others(ours) == _others(theirs)
        and Counter(_terms(own, 1, sheet, cell)) == Counter(_terms(usual, 1, sheet, cell))
    ):
        return Likeness.SAME
    if len(ours) == len(theirs):
        changes = {(a, b) for a, b in zip(ours, theirs, strict=True) if a != b}
        places = [(a, b) for a, b in changes if isinstance(a, Region) and isinstance(b, Region)]
        if len(places) == len(changes) and all(a[1:] == b[1:] for a, b in places):
            return Likeness.OTHER_SHEET
        if all(isinstance(token, ast.Number | ast.Text) for change in changes for token in change):
            return Likeness.OTHER_LITERAL
        if len(changes) == 1 or _moves_few(changes, theirs):
            return Likeness.SLIP
        if len(places) == len(changes):
            return Likeness.OTHER_CELLS
    if len(set(ours) ^ set(theirs)) > SLIP_TOKENS:
        return Likeness.UNLIKE
    unshared = Counter(ours)
    unshared.subtract(theirs)
    return Likeness.SLIP if sum(map(abs, unshared.values())) <= SLIP_TOKENS else Likeness.UNLIKE


def _moves_few(changes: set[tuple[Hashable, Hashable]], usual: list[Hashable]) -> bool:
    references = [token for token in usual if type(token) is Region]
    return len(changes) <= SLIP_SHARE * len(references) and all(type(was) is Region for _, was in changes)


def is_link(pattern: Pattern) -> bool:
    """Whether a formula only repeats one cell or name."""
    tree = pattern.tree
    return type(tree.operand if type(tree) is ast.Unary and tree.operator == "+" else tree) in (ast.Reference, ast.Name)


def _others(tokens: list[Hashable]) -> set[Hashable]:
    """What two ways to spell one calculation must share."""
    return {token for token in tokens if not isinstance(token, Region)} - {"+", "-", "SUM"}


def _place(node: ast.Reference, cell: Region) -> Region:
    """The cells meant, whatever the anchors."""
    sheet, row, column, _, _ = cell
    rows, columns = node.rows or _OPEN, node.columns or _OPEN
    if node.prefix:
        sheet = "".join(filter(None, node.prefix))
    return Region(sheet, rows[0].at(row), columns[0].at(column), rows[-1].at(row), columns[-1].at(column))


def _tokens(tree: ast.Node, cell: Region) -> list[Hashable]:
    """The tree in prefix order, without parentheses and leading plus signs."""
    tokens: list[Hashable] = []
    for node in ast.walk(tree):
        if type(node) is ast.Reference:
            tokens.append(_place(node, cell))
        elif type(node) is ast.Operation:
            tokens += node.operators
        elif type(node) is ast.Call:
            tokens.append(node.name)
        elif type(node) is ast.Unary:
            tokens += [node.operator] * (node.operator != "+")
        elif type(node) not in (ast.Group, ast.Apply):
            tokens.append(node)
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
            factors = (tuple(_tokens(operand, cell)) for operand in operands)
            yield sign, frozenset(Counter(zip(("*", *operators), factors, strict=True)).items())
        case ast.Reference((_, *_), (_, *_), None) if (place := _place(node, cell)).size <= LONGEST_EXPANDED:
            found = (sheet.find(row, column) for _, row, column, _, _ in place.cells())
            yield from ((sign, index) for index in found if index is not None)
        case _:
            yield sign, tuple(_tokens(node, cell))
