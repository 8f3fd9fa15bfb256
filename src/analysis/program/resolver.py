"""What references, names and table references mean in one workbook."""

from __future__ import annotations

from collections import defaultdict
from enum import Enum

from ...formula import MAX_COLUMN, MAX_ROW, FormulaError, Region, ast, parse
from ...formula.ast import Coordinate
from ...workbook.book import DeclaredTable, DefinedName, Workbook
from ...workbook.sheet import Entry
from .reads import OWN, Read

_ALL_ROWS = Coordinate(1, True), Coordinate(MAX_ROW, True)
_ALL_COLUMNS = Coordinate(1, True), Coordinate(MAX_COLUMN, True)


class Unresolved(Enum):
    """Why a reference leads to no cell of this workbook."""

    EXTERNAL = "a link to another workbook"
    NO_SHEET = "a sheet that does not exist"
    NO_NAME = "a name that is not defined"
    NO_PART = "a table, or a part of one, that does not exist"
    UNPARSED = "a name whose definition does not parse"


class Resolver:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self._order = [sheet.name for sheet in workbook.sheets]
        self._definitions: dict[DefinedName, ast.Node | Unresolved] = {}
        self._sheets: dict[tuple[ast.Prefix, str], list[str] | Unresolved] = {}
        self._columns: dict[str, dict[str, int]] = {}
        self._parts: dict[tuple[str, tuple[str, ...], tuple[str, ...]], list[Read] | Unresolved] = {}
        self._meanings: dict[tuple[str, ast.Prefix | None, str], ast.Node | Unresolved] = {}
        self._tables: defaultdict[str, list[DeclaredTable]] = defaultdict(list)
        for table in workbook.tables:
            self._tables[table.region.sheet].append(table)

    def reference(self, node: ast.Reference, sheet: str) -> list[Read] | Unresolved:
        """One read for each sheet that the reference covers."""
        rows = (node.rows[0], node.rows[-1]) if node.rows else _ALL_ROWS
        columns = (node.columns[0], node.columns[-1]) if node.columns else _ALL_COLUMNS
        if node.prefix is None:
            return [Read(sheet, rows, columns)]
        key = node.prefix, sheet
        names = self._sheets.get(key) or self._sheets.setdefault(key, self._covered(*key))
        return [Read(name, rows, columns) for name in names] if isinstance(names, list) else names

    def _covered(self, prefix: ast.Prefix, sheet: str) -> list[str] | Unresolved:
        if prefix.book is not None:
            return Unresolved.EXTERNAL
        first = self.workbook.sheet(prefix.sheet or sheet)
        last = self.workbook.sheet(prefix.last_sheet) if prefix.last_sheet else first
        if first is None or last is None:
            return Unresolved.NO_SHEET
        if first is last:
            return [first.name]
        start, end = sorted((self._order.index(first.name), self._order.index(last.name)))
        return self._order[start : end + 1]

    def name(self, node: ast.Name | ast.Call, sheet: str) -> ast.Node | Unresolved:
        """The tree that a name stands for on a sheet."""
        key = node.name, node.prefix, sheet
        return self._meanings.get(key) or self._meanings.setdefault(key, self._meaning(node, sheet))

    def _meaning(self, node: ast.Name | ast.Call, sheet: str) -> ast.Node | Unresolved:
        scope: str | None = sheet
        if node.prefix is not None:
            if node.prefix.book is not None:
                return Unresolved.EXTERNAL
            owner = self.workbook.sheet(node.prefix.sheet or "")
            if owner is None and node.prefix.sheet:
                return Unresolved.EXTERNAL if "." in node.prefix.sheet else Unresolved.NO_SHEET  # Book.xlsx!Name
            scope = None if owner is None else owner.name
        defined = self.workbook.name(node.name, scope)
        if defined is None:
            return ast.Structured(node.name, (), ()) if self.workbook.table(node.name) else Unresolved.NO_NAME
        if defined not in self._definitions:
            self._definitions[defined] = self._definition(defined)
        return self._definitions[defined]

    def structured(self, node: ast.Structured, cells: Region) -> list[Read] | Unresolved:
        """What a table reference means in some formula cells. `[@Column]` slides with the row."""
        if node.prefix is not None and node.prefix.book is not None:
            return Unresolved.EXTERNAL
        table = self.workbook.table(node.table) if node.table else self._table_at(cells)
        if table is None:
            return Unresolved.NO_PART
        key = table.name, node.parts, node.columns
        return self._parts.get(key) or self._parts.setdefault(key, self._part(table, node))

    def _part(self, table: DeclaredTable, node: ast.Structured) -> list[Read] | Unresolved:
        if table.name not in self._columns:
            self._columns[table.name] = {_column_key(name): i for i, name in reversed(list(enumerate(table.columns)))}
        places = [self._columns[table.name].get(_column_key(name), -1) for name in node.columns]
        sheet, top, left, bottom, right = table.region
        first, last = top + table.header_rows, bottom - table.totals_rows
        spans = {"#All": (top, bottom), "#Headers": (top, first - 1), "#Totals": (last + 1, bottom)}
        tops, bottoms = zip(*[spans.get(part, (first, last)) for part in node.parts or ("#Data",)], strict=True)
        top, bottom = min(tops), max(bottoms)
        if -1 in places or top > bottom:
            return Unresolved.NO_PART
        if places:
            left, right = left + min(places), left + max(places)
        read = Read.fixed(Region(sheet, top, left, bottom, right))
        return [read._replace(rows=OWN) if "#This Row" in node.parts else read]

    def table_rows(self, node: ast.Structured, cells: Region) -> range:
        """The rows in which `[@Column]` has a meaning."""
        reads = self.structured(ast.Structured(node.table, (), ()), cells)
        return (
            range(0) if isinstance(reads, Unresolved) else range(reads[0].rows[0].number, reads[0].rows[1].number + 1)
        )

    def spill(self, cell: Region) -> Region | None:
        """The saved extent of the array formula that starts in a cell."""
        sheet = self.workbook[cell.sheet]
        index = sheet.find(cell.top, cell.left)
        if index is None or sheet.formulas[index] < 0:
            return None
        source = sheet.sources[sheet.formulas[index]]
        extent = source.extent if source.extent and source.extent.size > 1 else cell
        return extent if source.entry is not Entry.PLAIN and extent.first == cell else None

    def _table_at(self, cells: Region) -> DeclaredTable | None:
        return next((table for table in self._tables[cells.sheet] if table.region.contains(cells)), None)

    def _definition(self, defined: DefinedName) -> ast.Node | Unresolved:
        def bound(node: ast.Node) -> ast.Node:
            match node:
                case ast.Name(name, None) if (other := self.workbook.name(name, defined.sheet)) and other.sheet:
                    return ast.Name(name, ast.Prefix(other.sheet))
            return unwrapped(node)

        try:
            return ast.rewrite(parse(defined.text), bound)
        except FormulaError:
            return Unresolved.UNPARSED


def unwrapped(node: ast.Node) -> ast.Node:
    """A part of a name's definition. That counts from A1, so "one row up" is stored as the last row of the sheet."""
    if not isinstance(node, ast.Reference):
        return node
    return ast.Reference(_nearest(node.rows, MAX_ROW), _nearest(node.columns, MAX_COLUMN), node.prefix)


def _nearest(coordinates: tuple[Coordinate, ...], size: int) -> tuple[Coordinate, ...]:
    return tuple(c if c.fixed or c.number < size // 2 else Coordinate(c.number - size, False) for c in coordinates)


def _column_key(name: str) -> str:
    return name.replace("\r\n", "\n").casefold()
