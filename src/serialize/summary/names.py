"""Defined names, each with what it stands for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from ...analysis.model import Model
from ...analysis.program.resolver import unwrapped
from ...formula import FormulaError, ast, parse, to_a1, to_r1c1
from ...workbook.book import DefinedName
from ..display import CUT, one_line, show_formula, show_sheet
from .budget import Detail, Piece
from .page import FORMULA_LENGTH, Page

MOST_NAMES = 60

MOST_UNUSED = 6
"""A few names for a sheet's cells are its author's words for them. Many were made by a program, one for each series."""


def name_pieces(model: Model, pages: Mapping[str, Page], every: bool) -> list[Piece]:
    """All the names in view, or unless `every`, those that these sheets use and a few that stand for their cells."""
    visible = {None, *pages, *(sheet.name for sheet in model.workbook.sheets if not sheet.hidden)}
    names = [n for n in model.workbook.names if not n.hidden and not n.name.startswith("_xl") and n.sheet in visible]
    if names and not every:
        used = set(_used(model, pages))
        unused = [name for name in names if name not in used and _sheet_of(model, name) in pages]
        names = [name for name in names if name in used] + (unused if len(unused) <= MOST_UNUSED else [])
    names.sort(key=lambda name: ("#REF!" in name.text, name.sheet is not None))
    pieces = [Piece(Detail.NAMES, partial(_name, pages, name)) for name in names[:MOST_NAMES]]
    if len(names) > MOST_NAMES:
        pieces.append(Piece(Detail.NAMES, lambda: f"\n{CUT}{len(names) - MOST_NAMES} more names"))
    return pieces


def _used(model: Model, pages: Mapping[str, Page]) -> Iterator[DefinedName | None]:
    """A name that is spelled with a sheet means that sheet's definition."""
    workbook = model.workbook
    for home, pattern in {(b.region.sheet, b.pattern) for b in model.program.blocks if b.region.sheet in pages}:
        for node in ast.walk(pattern.tree) if pattern and pattern.tree else ():
            if isinstance(node, ast.Name | ast.Call):
                owner = workbook.sheet(node.prefix.sheet or "") if node.prefix else workbook[home]
                yield workbook.name(node.name, None if owner is None else owner.name)


def _sheet_of(model: Model, name: DefinedName) -> str | None:
    """Where the range is that a name stands for, if it stands for one."""
    tree = model.program.resolver.name(ast.Name(name.name), name.sheet or "")
    reads = model.program.resolver.reference(tree, name.sheet or "") if isinstance(tree, ast.Reference) else None
    return reads[0].sheet if isinstance(reads, list) else None


def _name(pages: Mapping[str, Page], name: DefinedName) -> str:
    opening = f"\nname {f'{show_sheet(name.sheet)}!' if name.sheet else ''}{one_line(name.name)} "
    try:
        tree = parse(name.text)
    except FormulaError:
        return opening + "unparsed"
    references = [node for node in ast.walk(tree) if isinstance(node, ast.Reference)]
    if not all(end.fixed for node in references for end in (*node.rows, *node.columns)):
        return (
            opening
            + show_formula(to_r1c1(ast.rewrite(tree, unwrapped)), FORMULA_LENGTH)
            + " relative to the cell that uses it"
        )
    match tree:
        case ast.Reference((row,), (column,), ast.Prefix(str(sheet), None, None)) if sheet in pages:
            index = pages[sheet].sheet.find(row.number, column.number)
            value = " -> blank" if index is None else f" -> {pages[sheet].value(index)}"
        case _:
            value = ""
    return opening + show_formula(to_a1(tree), FORMULA_LENGTH) + value
