"""From a formula as someone typed it to the formula that they meant."""

from __future__ import annotations

import re
from functools import partial
from typing import Final

from ...analysis.addressing import AddressError
from ...domains.functions import function
from ...formula import FormulaError, Region, ast, parse, to_a1
from ...workbook.book import Workbook
from ...workbook.sheet import Entry, Source

MOST_CELLS = 2_100_000
"""Two whole columns. The proposed cells are laid out in memory."""

ENTRIES: Final = {entry.value: entry for entry in (Entry.PLAIN, Entry.ARRAY, Entry.DYNAMIC)}

_TAKING_FUNCTIONS = ("BYCOL", "BYROW", "GROUPBY", "MAP", "PIVOTBY", "REDUCE", "SCAN")

_LOCAL = re.compile(
    r"""
    "[^"]*" | '[^']*' | \{[^}]*\}
    | (?P<separator>;)
    | (?<![\w$.])(?P<decimal>\d+,\d+)
    """,
    re.VERBOSE,
)
_R1C1 = re.compile(r"(?:R(?:\d+|\[-?\d+\])?)?C?", re.IGNORECASE)


def proposed_source(workbook: Workbook, region: Region, text: str, entry: str) -> tuple[Source, list[str]]:
    """The formula for the region's first cell, and notes on how the text was read. Raises FormulaError."""
    if entry not in ENTRIES:
        raise ValueError(f"entry is one of {', '.join(ENTRIES)}, not {entry!r}")
    if region.size > MOST_CELLS:
        raise AddressError(f"{region} has {region.size:,} cells; a formula is checked over at most {MOST_CELLS:,}")
    text, how = text.strip(), ENTRIES[entry]
    if text.startswith("{=") and text.endswith("}"):
        text, how = text[1:-1], Entry.ARRAY
    tree, notes = _read(text, region)
    tree = ast.rewrite(tree, partial(_capitalised, workbook, region.sheet))
    extent = region if how is Entry.ARRAY else None
    return Source(to_a1(tree, region.top, region.left)[1:], region.top, region.left, how, extent), notes


def _read(text: str, region: Region) -> tuple[ast.Node, list[str]]:
    notes = []
    if any(found["separator"] for found in _LOCAL.finditer(text)):
        text = _LOCAL.sub(_in_english, text)
        notes.append("read with ; between arguments and a decimal comma")
    try:
        tree = parse(text, region.top, region.left)
    except FormulaError as error:
        try:
            return parse(text, region.top, region.left, "r1c1"), [*notes, "read as R1C1"]
        except FormulaError:
            raise error from None
    if any(map(_is_r1c1, ast.walk(tree))):
        return parse(text, region.top, region.left, "r1c1"), [*notes, "read as R1C1"]
    return tree, notes


def _capitalised(workbook: Workbook, sheet: str, node: ast.Node) -> ast.Node:
    """Excel takes the `sum` of `BYROW(A1:C9,sum)` for the function, unless the workbook has such a name."""

    def meant(given: ast.Node) -> ast.Node:
        if isinstance(given, ast.Name) and function(given.name.upper()) and not workbook.name(given.name, sheet):
            return ast.Name(given.name.upper(), given.prefix)
        return given

    if isinstance(node, ast.Call) and node.name in _TAKING_FUNCTIONS:
        return ast.Call(node.name, (*node.arguments[:1], *map(meant, node.arguments[1:])), node.prefix)
    return node


def _in_english(found: re.Match[str]) -> str:
    return "," if found["separator"] else found[0].replace(",", ".") if found["decimal"] else found[0]


def _is_r1c1(node: ast.Node) -> bool:
    """`RC[-1]` reads in A1 as a column of a table, but no table may be called RC."""
    return isinstance(node, ast.Structured) and bool(node.table and _R1C1.fullmatch(node.table))
