"""One cell's formula, walked so that references become values and the library does the rest."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np

from ...analysis.program import Program, Read, Unresolved
from ...analysis.program.precedents import RESIZING, variable_name
from ...domains.functions import Role, function
from ...formula import ErrorValue, FormulaError, Region, Scalar, ast, parse
from .library import Concrete, Grid, Uncomputable, library

Operand = Concrete | Region

DEEPEST_NAME = 64
"""Names within names, past which one of them must refer to itself."""

_BARE_REFERENCE = re.compile(r"[^(\[]{1,300}")


class Cells(Protocol):
    """Where a walk gets the values of other cells, and accounts for its work."""

    def value(self, cell: Region) -> Scalar | None: ...

    def grid(self, region: Region) -> Grid: ...

    def charge(self, elements: int) -> None: ...


class Walk:
    """In each method, `array` is whether a range that stands for one value is mapped over, and not intersected."""

    def __init__(self, program: Program, cells: Cells, own: Region) -> None:
        self.program, self.cells, self.own = program, cells, own
        self.library = library()
        self.scope: Mapping[str, Operand] = {}
        self.steps: list[Scalar | None] = []
        """Each single value that the library gave."""
        self._depth = 0

    def single(self, node: ast.Node, array: bool) -> Concrete:
        """A node where one value is wanted."""
        found = self.operand(node, array)
        if isinstance(found, Region) and found.size > 1 and not array:
            found = self._intersected(found)
        if isinstance(found, Region):
            return self.cells.value(found) if found.size == 1 else self.cells.grid(found)
        return found

    def operand(self, node: ast.Node, array: bool) -> Operand:
        resolver = self.program.resolver
        match node:
            case ast.Number() | ast.Text() | ast.Boolean() | ast.Error():
                return node.value
            case ast.Missing():
                return 0.0
            case ast.Array(rows):
                return self.library.grid([[item.value for item in row] for row in rows])
            case ast.Group(inner) | ast.Unary("+", inner):
                return self.operand(inner, array)
            case ast.Reference():
                return self._located(resolver.reference(node, self.own.sheet))
            case ast.Structured():
                if "#This Row" in node.parts and self.own.top not in resolver.table_rows(node, self.own):
                    raise Uncomputable("the formula is not in a row of the table")
                return self._located(resolver.structured(node, self.own))
            case ast.Name():
                return self._name(node, array)
            case ast.Unary("@", inner):
                found = self.single(inner, False)
                return self.library.ours(found[0, 0]) if isinstance(found, np.ndarray) else found
            case ast.Unary("#", inner):
                return resolver.spill(self._place(inner)) or ErrorValue.REF
            case ast.Unary(operator, inner):
                return self._apply("U-" if operator == "-" else operator, [self.single(inner, array)])
            case ast.Operation(operators, operands) if operators[0] in ": ,":
                return self._combined(operators[0], [self._place(part) for part in operands])
            case ast.Operation(operators, operands):
                left = self.single(operands[0], array)
                for operator, right in zip(operators, operands[1:], strict=True):
                    left = self._apply(operator, [left, self.single(right, array)])
                return left
            case ast.Call(name, arguments, None) if (row := function(name)) and row.accepts(len(arguments)):
                return _FORMS.get(name, Walk._call)(self, node, array)
        raise Uncomputable("a function that is not Excel's, or a LAMBDA")

    def _apply(self, name: str, arguments: Sequence[Concrete]) -> Concrete:
        self.cells.charge(_elements(name, arguments))
        result = self.library.apply(name, arguments)
        if not isinstance(result, np.ndarray):
            self.steps.append(result)
        return result

    def _call(self, node: ast.Call, array: bool) -> Operand:
        row = function(node.name)
        assert row is not None
        if row.random or (self.program.workbook.date1904 and node.name in self.library.dated):
            raise Uncomputable(f"{node.name} has no one value that the library can give")
        arguments: list[Concrete] = []
        for place, given in enumerate(node.arguments):
            role = row.role(place)
            if role is Role.REFERENCE:
                raise Uncomputable(f"{node.name} asks about a place")
            if role.single or role is Role.BRANCH:
                arguments.append(self.single(given, array))
                continue
            found = self.operand(given, array or role in (Role.ARRAY, Role.ELEMENTS, Role.TABLE))
            if node.name in RESIZING and place == 2 and isinstance(found, Region):
                found = self._moved(found, 0, 0, *self._shape(node.arguments[0]))
            if isinstance(found, Region):
                found = self.cells.grid(found)
                found = _without_text(found) if role is Role.NUMBERS or node.name in _SKIP_TEXT else found
            elif isinstance(found, str | bool) and _may_be_reference(given):
                raise Uncomputable("text in a reference is skipped, and the library gives only the value")
            arguments.append(found)
        return self._apply(node.name, arguments)

    def _if(self, node: ast.Call, array: bool) -> Operand:
        """The branch that is not taken is not read, so it cannot close a cycle."""
        test = self.single(node.arguments[0], array)
        branches = (*node.arguments[1:], ast.Boolean(False))[:2]
        if isinstance(test, np.ndarray):
            return self._apply("IF", [test, *(self.single(branch, True) for branch in branches)])
        taken = self._apply("IF", [test, 0.0, 1.0])
        return self.operand(branches[int(taken)], array) if isinstance(taken, float) else taken

    def _choose(self, node: ast.Call, array: bool) -> Operand:
        index, branches = self.single(node.arguments[0], array), node.arguments[1:]
        if isinstance(index, np.ndarray):
            return self._apply("CHOOSE", [index, *(self.single(branch, True) for branch in branches)])
        taken = self._apply("CHOOSE", [index, *map(float, range(len(branches)))])
        return self.operand(branches[int(taken)], array) if isinstance(taken, float) else taken

    def _catch(self, node: ast.Call, array: bool) -> Operand:
        tried = self.single(node.arguments[0], array)
        wanted = isinstance(tried, np.ndarray) or tried is ErrorValue.NA
        wanted = wanted or (node.name == "IFERROR" and isinstance(tried, ErrorValue))
        return self._apply(node.name, [tried, self.single(node.arguments[1], array) if wanted else 0.0])

    def _let(self, node: ast.Call, array: bool) -> Operand:
        outer = self.scope
        for name, given in zip(node.arguments[:-1:2], node.arguments[1::2], strict=False):
            self.scope = {**self.scope, variable_name(name) or "": self.operand(given, array)}
        found = self.operand(node.arguments[-1], array)
        self.scope = outer
        return found

    def _index(self, node: ast.Call, array: bool) -> Operand:
        table = self.operand(node.arguments[0], True)
        if not isinstance(table, Region) or len(node.arguments) > 3:
            return self._call(node, array)
        places = self._whole_numbers(node.arguments[1:], array)
        if isinstance(places, ErrorValue):
            return places
        if len(places) == 1 and min(table.height, table.width) > 1:
            raise Uncomputable("INDEX has one index for two dimensions")
        row, column = places if len(places) == 2 else (0, places[0]) if table.height == 1 else (places[0], 0)
        if min(row, column) < 0:
            return ErrorValue.VALUE
        if row > table.height or column > table.width:
            return ErrorValue.REF
        height, width = 1 if row else table.height, 1 if column else table.width
        return self._moved(table, max(row - 1, 0), max(column - 1, 0), height, width)

    def _offset(self, node: ast.Call, array: bool) -> Operand:
        base = self._place(node.arguments[0])
        defaults = (0, 0, base.height, base.width)
        given = (*node.arguments[1:], ast.Missing(), ast.Missing())
        filled = [ast.Number(d) if isinstance(g, ast.Missing) else g for g, d in zip(given, defaults, strict=False)]
        numbers = self._whole_numbers(filled, array)
        return numbers if isinstance(numbers, ErrorValue) else self._moved(base, *numbers)

    def _indirect(self, node: ast.Call, array: bool) -> Operand:
        text = self.single(node.arguments[0], array)
        if isinstance(text, ErrorValue):
            return text
        if len(node.arguments) == 1 and isinstance(text, str) and _BARE_REFERENCE.fullmatch(text):
            try:
                tree = parse(text, self.own.top, self.own.left)
            except FormulaError:
                return ErrorValue.REF
            if isinstance(tree, ast.Reference | ast.Name):
                return self._place(tree)
        raise Uncomputable("INDIRECT is not given an A1 reference")

    def _position(self, node: ast.Call, array: bool) -> Operand:
        place = self._place(node.arguments[0]) if node.arguments else self.own
        lines = place if node.name == "ROW" else place.transposed()
        if lines.height == 1 or (not array and not node.arguments):
            return float(lines.top)
        numbers = np.arange(lines.top, lines.bottom + 1.0).astype(object)
        return numbers.reshape((-1, 1) if node.name == "ROW" else (1, -1)) if array else float(lines.top)

    def _extent(self, node: ast.Call, _array: bool) -> Operand:
        return float(self._shape(node.arguments[0])[node.name == "COLUMNS"])

    def _shape(self, node: ast.Node) -> tuple[int, int]:
        found = self.operand(node, True)
        if isinstance(found, np.ndarray):
            return found.shape[0], found.shape[1]
        if isinstance(found, Region):
            return found.height, found.width
        raise Uncomputable("a range is wanted")

    def _whole_numbers(self, nodes: Sequence[ast.Node], array: bool) -> list[int] | ErrorValue:
        numbers = []
        for node in nodes:
            found = self._apply("*", [self.single(node, array), 1.0])
            if isinstance(found, ErrorValue):
                return found
            if not isinstance(found, float) or (found < 0 and found % 1):
                raise Uncomputable("an array or a negative fraction is used as a place")
            numbers.append(int(found))
        return numbers

    def _moved(self, base: Region, down: int, right: int, height: int, width: int) -> Region | ErrorValue:
        if min(height, width) < 0:
            raise Uncomputable("a range has a negative size")
        first = base.first.shifted(down, right)
        moved = first._replace(bottom=first.top + height - 1, right=first.left + width - 1)
        return moved if height and width and Region.whole(base.sheet).contains(moved) else ErrorValue.REF

    def _name(self, node: ast.Name, array: bool) -> Operand:
        if node.prefix is None and (key := variable_name(node) or "") in self.scope:
            return self.scope[key]
        tree = self.program.resolver.name(node, self.own.sheet)
        if tree is Unresolved.NO_NAME:
            return ErrorValue.NAME
        if isinstance(tree, Unresolved) or self._depth >= DEEPEST_NAME:
            raise Uncomputable("a name leads nowhere")
        self.cells.charge(0)
        outer, self.scope, self._depth = self.scope, {}, self._depth + 1
        found = self.operand(tree, True)
        self.scope, self._depth = outer, self._depth - 1
        return found

    def _place(self, node: ast.Node) -> Region:
        found = self.operand(node, True)
        if not isinstance(found, Region):
            raise Uncomputable("a reference is wanted")
        return found

    def _located(self, reads: list[Read] | Unresolved) -> Region:
        if isinstance(reads, Unresolved) or len(reads) != 1:
            raise Uncomputable("a reference does not lead to one sheet of this workbook")
        return reads[0].over(self.own)

    def _combined(self, operator: str, places: list[Region]) -> Region | ErrorValue:
        if operator == "," or len({place.sheet for place in places}) > 1:
            raise Uncomputable("a reference has several areas")
        found: Region | None = places[0]
        for place in places:
            found = found and (found.hull(place) if operator == ":" else found.intersection(place))
        return found or ErrorValue.NULL

    def _intersected(self, place: Region) -> Region | ErrorValue:
        row = place.top if place.height == 1 else self.own.top
        column = place.left if place.width == 1 else self.own.left
        return place.intersection(Region.cell(place.sheet, row, column)) or ErrorValue.VALUE


def _elements(name: str, arguments: Sequence[Concrete]) -> int:
    """How many values a call goes through: its ranges, once for each element of the arrays that it is mapped over."""
    row, rows, columns, ranges = function(name), 1, 1, 0
    for place, given in enumerate(arguments):
        if not isinstance(given, np.ndarray):
            continue
        if row is None or row.role(place).single or row.role(place) is Role.BRANCH or name == "MMULT":
            rows, columns = max(rows, given.shape[0]), max(columns, given.shape[1])
        else:
            ranges += given.size
    return rows * columns * max(ranges, 1)


def _may_be_reference(node: ast.Node) -> bool:
    """Whether it calls a function that gives a reference in Excel, and a value in the library."""
    return any(isinstance(part, ast.Call) and part.name in ("XLOOKUP", "IFS", "SWITCH") for part in ast.walk(node))


_SKIP_TEXT = ("COUNT", "SUMPRODUCT")


def _without_text(grid: Grid) -> Grid:
    """Excel skips the text "5" in a range of numbers, where the library would read it as 5."""
    texts = np.frompyfunc(lambda value: type(value) is str, 1, 1)(grid).astype(bool)
    return np.where(texts, "text", grid) if texts.any() else grid


_FORMS: dict[str, Callable[[Walk, ast.Call, bool], Operand]] = {
    "IF": Walk._if,
    "CHOOSE": Walk._choose,
    **dict.fromkeys(("IFERROR", "IFNA"), Walk._catch),
    "LET": Walk._let,
    "INDEX": Walk._index,
    "OFFSET": Walk._offset,
    "INDIRECT": Walk._indirect,
    **dict.fromkeys(("ROW", "COLUMN"), Walk._position),
    **dict.fromkeys(("ROWS", "COLUMNS"), Walk._extent),
}
"""The functions that leave an argument unread, or choose or describe a place."""
