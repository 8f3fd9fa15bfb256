"""A syntax tree back to text, spelled as a user types it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from . import ast
from .lexer import Notation, is_plain_name
from .region import MAX_COLUMN, MAX_ROW, column_letters, quote_sheet

_ESCAPED = str.maketrans({special: "'" + special for special in "[]#'@"})


def to_a1(node: ast.Node, row: int = 1, column: int = 1) -> str:
    """The formula as it reads in the given cell, with its `=`."""
    return "=" + render(node, lambda reference: a1_reference(reference, row, column))


def to_r1c1(node: ast.Node) -> str:
    """The formula as it reads in every cell that is filled with it, with its `=`."""
    return "=" + render(node, _r1c1_reference, "r1c1")


def render(node: ast.Node, spell: Callable[[ast.Reference], str], notation: Notation = "a1") -> str:
    """The text of any node, with each reference written by `spell`."""
    match node:
        case ast.Reference():
            return spell(node)
        case ast.Operation():
            text = render(node.operands[0], spell, notation)
            for place, operator in enumerate(node.operators, 1):
                text += operator + render(node.operands[place], spell, notation)
            return text
        case ast.Number():
            return _number(node.value)
        case ast.Call():
            arguments = ",".join([render(argument, spell, notation) for argument in node.arguments])
            return f"{_prefix(node.prefix)}{node.name}({arguments})"
        case ast.Name():
            return _name(node.name, node.prefix, notation)
        case ast.Structured():
            return _structured(node)
        case ast.Text():
            return '"' + node.value.replace('"', '""') + '"'
        case ast.Group():
            return f"({render(node.inner, spell, notation)})"
        case ast.Unary(operator, operand):
            text = render(operand, spell, notation)
            return text + operator if operator in "%#" else operator + text
        case ast.Boolean() | ast.Error():
            return str(node.value).upper()
        case ast.Apply():
            arguments = ",".join([render(argument, spell, notation) for argument in node.arguments])
            return f"{render(node.function, spell, notation)}({arguments})"
        case ast.Array(rows):
            return "{" + ";".join(",".join(render(item, spell) for item in row) for row in rows) + "}"
        case ast.Missing():
            return ""


def a1_reference(reference: ast.Reference, row: int, column: int) -> str:
    """Offsets wrap round the sheet's edge, as they do in Excel's names and shared formulas."""
    rows = [f"{'$' * r.fixed}{(r.at(row) - 1) % MAX_ROW + 1}" for r in reference.rows]
    columns = ["$" * c.fixed + column_letters((c.at(column) - 1) % MAX_COLUMN + 1) for c in reference.columns]
    corners = map(str.__add__, columns, rows) if rows and columns else rows or columns
    return _prefix(reference.prefix) + ":".join(corners)


@lru_cache(maxsize=4096)
def _r1c1_reference(reference: ast.Reference) -> str:
    rows, columns = (
        [f"{axis}{number}" if fixed else f"{axis}[{number}]" if number else axis for number, fixed in coordinates]
        for axis, coordinates in (("R", reference.rows), ("C", reference.columns))
    )
    corners = map(str.__add__, rows, columns) if rows and columns else dict.fromkeys(rows or columns)
    return _prefix(reference.prefix) + ":".join(corners)


@lru_cache(maxsize=1024)
def _prefix(prefix: ast.Prefix | None) -> str:
    if prefix is None:
        return ""
    sheets = [sheet for sheet in (prefix.sheet, prefix.last_sheet) if sheet]
    text = ":".join(sheets)
    bare = all(quote_sheet(sheet) == sheet for sheet in sheets)
    if prefix.book is not None:
        folder, file = re.split(r"(?=[^\\/]*$)", prefix.book, maxsplit=1)
        text = prefix.book if folder and not sheets else f"{folder}[{file}]{text}"
        bare = bare and prefix.book.replace(".", "").isalnum()
    return f"{text}!" if bare else "'" + text.replace("'", "''") + "'!"


@lru_cache(maxsize=1024)
def _name(name: str, prefix: ast.Prefix | None, notation: Notation) -> str:
    if is_plain_name(name, notation):
        return _prefix(prefix) + name
    if prefix is None:
        return "_xlpm." + name  # a variable such as r, which would otherwise be read as a row
    return _prefix(prefix) + "'" + name.replace("'", "''") + "'"


@lru_cache(maxsize=1024)
def _number(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0").upper()


@lru_cache(maxsize=1024)
def _structured(node: ast.Structured) -> str:
    columns = [column.translate(_ESCAPED) for column in node.columns]
    span = ":".join(f"[{column}]" for column in columns)
    if node.parts == ("#This Row",):
        body = "@" + (columns[0] if len(columns) == 1 and columns[0].isalnum() else span)
    elif len(items := [*node.parts, *columns]) == 1 and items[0].strip() == items[0] != "":
        body = items[0]
    else:
        body = ",".join(filter(None, [*(f"[{part}]" for part in node.parts), span]))
    return f"{_prefix(node.prefix)}{node.table or ''}[{body}]"
