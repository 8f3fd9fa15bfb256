"""Defined names, each with what it stands for."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from ...analysis.model import Model
from ...analysis.program.resolver import unwrapped
from ...formula import FormulaError, ast, parse, to_a1, to_r1c1
from ...workbook.book import DefinedName
from ..display import CUT, one_line, show_formula, show_sheet
from .budget import Detail, Piece
from .page import FORMULA_LENGTH, Page

MOST_NAMES = 60


def name_pieces(model: Model, pages: Mapping[str, Page], every: bool) -> list[Piece]:
    """All the names in view, or unless `every`, those that the formulas of these sheets use."""
    names = [
        name
        for name in model.workbook.names
        if not name.hidden and not name.name.startswith("_xl") and (name.sheet is None or name.sheet in pages)
    ]
    if names and not every:
        trees = {block.pattern.tree for block in model.program.blocks if block.region.sheet in pages and block.pattern}
        nodes = (node for tree in trees if tree for node in ast.walk(tree))
        used = {node.name.casefold() for node in nodes if isinstance(node, ast.Name | ast.Call)}
        names = [name for name in names if name.name.casefold() in used]
    names.sort(key=lambda name: ("#REF!" in name.text, name.sheet is not None))
    pieces = [Piece(Detail.NAMES, partial(_name, pages, name)) for name in names[:MOST_NAMES]]
    if len(names) > MOST_NAMES:
        pieces.append(Piece(Detail.NAMES, lambda: f"\n{CUT}{len(names) - MOST_NAMES} more names"))
    return pieces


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
    text = to_a1(tree)
    return (
        opening
        + show_formula(text.replace("$", "") if references == [tree] and "'" not in text else text, FORMULA_LENGTH)
        + value
    )
