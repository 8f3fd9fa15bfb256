"""What Excel makes of the old formulas when sheets are renamed and lines inserted, deleted or moved.

A block is cut wherever its own lines, or those that it reads, part company. Each piece is then rewritten once.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, product

from ...analysis.program import Block
from ...domains.pattern import Pattern
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ...formula.ast import Coordinate
from ...workbook.sheet import Entry
from .align import SAME_LINES, Frame, LineMap
from .contents import BROKEN, Version

Ends = tuple[Coordinate, ...]
Shift = tuple[int, int]
"""A formula's own line, before and after."""


class _Deleted(Exception):
    """A reference has lost all of its cells."""


class Adjuster:
    def __init__(self, old: Version, frames: Mapping[str, Frame]) -> None:
        self._old, self._frames = old, frames
        self._disturbed = {name for name, frame in frames.items() if not frame.unchanged or frame.sheet != name}
        self._qualified: dict[Pattern, tuple[list[ast.Reference], bool]] = {}
        self._contents: dict[tuple[Pattern, str, tuple[tuple[Ends, Ends], ...], tuple[int, int] | None], int] = {}

    def formulas(self, sheet: str) -> dict[Region, int]:
        """The content that each part of a sheet's formulas would have, where it may not be what it was."""
        blocks = self._old.blocks[sheet] if self._disturbed else []
        return dict(piece for block in blocks for piece in self._pieces(block))

    def definition(self, tree: ast.Node, scope: str | None) -> ast.Node | None:
        """A defined name's formula, or None where it loses a reference. Its relative references stay as they are."""
        try:
            references = [node for node in ast.walk(tree) if isinstance(node, ast.Reference)]
            return self._rewritten(tree, [self._ends(node, scope, None, None) for node in references])
        except _Deleted:
            return None

    def _pieces(self, block: Block) -> Iterator[tuple[Region, int]]:
        pattern, region = block.pattern, block.region
        if pattern is None or pattern.tree is None:
            return
        references, affected = self._references(pattern, pattern.tree)
        frame = self._frames[region.sheet]
        if frame.unchanged and not affected:
            return
        origin = block.origin(region)
        targets = [(node, self._target(node, region.sheet)) for node in references]
        rows = _bands(origin.top, origin.bottom, frame.rows, [(node.rows, to.rows) for node, to in targets])
        columns = _bands(origin.left, origin.right, frame.columns, [(node.columns, to.columns) for node, to in targets])
        for (top, bottom), (left, right) in product(rows, columns):
            piece = region if block.spans else Region(region.sheet, top, left, bottom, right)
            row, column = frame.rows.line(top), frame.columns.line(left)
            try:
                if row is None or column is None:
                    raise _Deleted
                ends = tuple([self._ends(node, region.sheet, (top, row), (left, column)) for node in references])
            except _Deleted:
                yield piece, BROKEN
                continue
            corner = (row, column) if block.spans and pattern.entry is not Entry.DYNAMIC else None
            key = pattern, region.sheet, ends, corner
            if key not in self._contents:
                tree = self._rewritten(pattern.tree, list(ends))
                self._contents[key] = self._old.vocabulary.formula(tree, pattern.entry, corner)
            yield piece, self._contents[key]

    def _references(self, pattern: Pattern, tree: ast.Node) -> tuple[list[ast.Reference], bool]:
        """In the order written, and whether the formula names a sheet to which something happened."""
        if pattern not in self._qualified:
            nodes = list(ast.walk(tree))
            prefixes = [node.prefix for node in nodes if isinstance(node, _QUALIFIED) and node.prefix]
            affected = any(self._sheet(name) in self._disturbed for prefix in prefixes for name in prefix[:2])
            self._qualified[pattern] = [node for node in nodes if isinstance(node, ast.Reference)], affected
        return self._qualified[pattern]

    def _sheet(self, name: str | None) -> str:
        sheet = self._old.workbook.sheet(name or "")
        return "" if sheet is None else sheet.name

    def _target(self, node: ast.Reference, home: str | None) -> Frame:
        """A reference to another workbook, or through several sheets, follows no insertion."""
        if node.prefix is not None:
            home = None if node.prefix.book is not None or node.prefix.last_sheet else self._sheet(node.prefix.sheet)
        return self._frames.get(home or "", _NOWHERE)

    def _ends(
        self, node: ast.Reference, home: str | None, row: Shift | None, column: Shift | None
    ) -> tuple[Ends, Ends]:
        target = self._target(node, home)
        return _moved(node.rows, target.rows, row, MAX_ROW), _moved(node.columns, target.columns, column, MAX_COLUMN)

    def _rewritten(self, tree: ast.Node, ends: list[tuple[Ends, Ends]]) -> ast.Node:
        remaining = iter(ends)

        def renamed(name: str | None) -> str | None:
            before = self._sheet(name)
            return (
                self._frames[before].sheet if before in self._frames and self._frames[before].sheet != before else name
            )

        def change(node: ast.Node) -> ast.Node:
            if isinstance(node, ast.Reference):
                node = ast.Reference(*next(remaining), node.prefix)
            if isinstance(node, _QUALIFIED) and node.prefix and node.prefix.book is None:
                return replace(node, prefix=ast.Prefix(renamed(node.prefix.sheet), renamed(node.prefix.last_sheet)))
            return node

        return ast.rewrite(tree, change)


_QUALIFIED = ast.Reference, ast.Name, ast.Call, ast.Structured
_NOWHERE = Frame("", SAME_LINES, SAME_LINES)


def _bands(first: int, last: int, own: LineMap, reads: list[tuple[Ends, LineMap]]) -> list[tuple[int, int]]:
    """The stretches of a block's lines within which every reference is adjusted alike."""
    if first == last:
        return [(first, last)]
    cuts = {first, last + 1, *own.edges(first, last)}
    for ends, lines in reads:
        for offset in [end.number for end in ends if not end.fixed and not lines.unchanged]:
            cuts.update(line - offset for line in lines.edges(first + offset, last + offset))
            if len(ends) > 1:  # the end of a range stops at the edge of what is taken, so its offset varies
                cuts.update(line - offset for line in lines.taken(first + offset, last + offset))
    return [(start, stop - 1) for start, stop in pairwise(sorted(cuts))]


def _moved(ends: Ends, lines: LineMap, own: Shift | None, size: int) -> Ends:
    if not ends or (own is None and not all(end.fixed for end in ends)):
        return ends
    before, after = own or (0, 0)
    targets = [end.at(before) for end in ends]
    low, high = min(targets), max(targets)
    if low >= 1 and high <= size:
        span = lines.span(low, high)
        if span is None:
            raise _Deleted
        if len(ends) > 1 and high == size:  # a range to the sheet's edge stays there
            span = 1 if low == 1 else span[0], size
        targets = [min(line, size) for line in (span if targets[0] == low else span[::-1])]
    return tuple(
        [Coordinate(line - after * (not end.fixed), end.fixed) for end, line in zip(ends, targets, strict=False)]
    )
