"""The pattern domain: no formula, one R1C1 formula, or mixed."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct

from ..formula import FormulaError, ast, to_a1, to_r1c1
from ..lattice import Flat
from ..workbook.sheet import Entry, Source


class Pattern(Struct, frozen=True, eq=False, dict=True):
    """A formula apart from its place. A workbook has one object for each, so patterns compare by identity."""

    number: int
    source: Source
    """The text of the first cell found with it."""
    tree: ast.Node | None
    """None where the text does not parse."""
    error: FormulaError | None = None

    @property
    def entry(self) -> Entry:
        return self.source.entry

    @cached_property
    def r1c1(self) -> str:
        """With its `=`. Text that does not parse is given as stored."""
        return "=" + self.source.text if self.tree is None else to_r1c1(self.tree)

    def a1(self, row: int, column: int) -> str:
        return "=" + self.source.text if self.tree is None else to_a1(self.tree, row, column)

    @cached_property
    def functions(self) -> frozenset[str]:
        """The names of the functions that it calls."""
        nodes = () if self.tree is None else ast.walk(self.tree)
        return frozenset([node.name for node in nodes if isinstance(node, ast.Call)])

    def __repr__(self) -> str:
        return f"Pattern({self.r1c1!r})"


PATTERNS: Flat[Pattern | None] = Flat()
"""None stands for constants, and `TOP` for mixed."""
