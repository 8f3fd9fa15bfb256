"""Formula text to tokens, in A1 or R1C1 notation. Operands come out as finished leaves of the tree."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Literal

from . import ast
from .errors import ErrorValue, FormulaError
from .region import MAX_COLUMN, MAX_ROW, column_number, unquoted

Notation = Literal["a1", "r1c1"]


Origin = tuple[int, int] | None
"""The row and column from which A1 references count. R1C1 has none."""


Tokens = tuple[list[str], list[ast.Node | str], list[int]]
"""Terminals, leaves and positions. A leaf is a node for an operand or a function's name, and else the token's text."""

_PUNCTUATION = {
    **dict.fromkeys(("=", "<>", "<", ">", "<=", ">="), "COMPARE"),
    **{"&": "AMPERSAND", "+": "SIGN", "-": "SIGN", "*": "TIMES", "/": "TIMES", "^": "CARET", "%": "PERCENT"},
    **{"@": "AT", "#": "HASH", ":": "COLON", ",": "COMMA", ";": "SEMICOLON"},
    **{"(": "OPEN", ")": "CLOSE", "{": "BRACE", "}": "END_BRACE"},
}
_ENDS_REFERENCE = frozenset(("REFERENCE", "CLOSE", "HASH"))
_STARTS_REFERENCE = frozenset(("REFERENCE", "FUNCTION", "OPEN"))
_UNCLOSED = {'"': "text is not closed", "'": "a quoted sheet name is not closed, or has no !", "[": "[ is not closed"}

# Any character outside ASCII can be part of a name, except the spaces.
_LETTER = r"""[^\s\x00-\x20!"#$%&'()*+,\-/:;<=>@\[\]^`{|}~]"""
_WORD = rf"(?![0-9.?]){_LETTER}++"
_QUOTED = r"'(?:[^']|'')*+'"
_BRACKETS = r"\[(?:'.|\[(?:'.|[^\[\]'])*+\]|[^\[\]'])*+\]"

_COLUMN = r"\$?(?:[A-W][A-Z]{2}|X[A-E][A-Z]|XF[A-D]|[A-Z]{1,2})"
_ROW = r"\$?0*(?:10[0-3][0-9]{4}|104[0-7][0-9]{3}|1048[0-4][0-9]{2}|10485[0-6][0-9]|104857[0-6]|[1-9][0-9]{0,5})"
_R, _C = (rf"{axis}(?:\[[-+]?[0-9]{{1,7}}\]|[1-9][0-9]{{0,6}})?" for axis in "RC")
_TO = r"(?:\ *:\ *|\.:\.?|:\.)"
_AREAS: dict[Notation, str] = {
    "a1": rf"{_COLUMN}{_ROW}(?:{_TO}{_COLUMN}{_ROW})?|{_COLUMN}{_TO}{_COLUMN}|{_ROW}{_TO}{_ROW}",
    "r1c1": rf"{_R}{_C}(?:{_TO}{_R}{_C})?|{_R}(?:{_TO}{_R})?|{_C}(?:{_TO}{_C})?",
}
_COORDINATE = re.compile(r"(\$?)([A-Z]+|[0-9]+)")
_R1C1_COORDINATE = re.compile(r"([RC])(?:\[([-+]?[0-9]+)\]|([0-9]+))?")
_STORAGE_PREFIX = re.compile(r"(?:_xl(?:fn|ws|pm|op|eta|udf)\.)+(?=[^0-9.?])", re.IGNORECASE)
_QUALIFIED = re.compile(r"(?:(.*)\[([^\]]*)\])?([^:]*)(?::(.*))?", re.DOTALL)
_SPECIFIER = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.DOTALL)
_ESCAPE = re.compile("'(.)", re.DOTALL)
_TRIMS = {".:.": "_TRO_ALL", ".:": "_TRO_LEADING", ":.": "_TRO_TRAILING"}
_PARTS = {part.casefold(): part for part in ast.TABLE_PARTS}


@cache
def _scanner(notation: Notation) -> re.Pattern[str]:
    errors = "|".join(re.escape(error.value) for error in ErrorValue if error is not ErrorValue.REF)
    area = rf"(?:{_AREAS[notation]})(?!{_LETTER}|[(\[!])"
    sheets = rf"(?:(?={_LETTER}++:)(?!{area}){_LETTER}++:)?{_LETTER}++"
    return re.compile(
        rf"""
          (?P<punctuation> <> | <= | >= | [-+*/^&%=<>,;:(){{}}@] )
        | (?P<local> {area} )                 # the commonest operand, which need not be searched for a prefix
        | (?P<space> \s+ )
        | "(?P<text> (?:[^"]|"")*+ )"
        | (?P<error> {errors} )
        | (?: (?P<prefix> {_QUOTED} | (?:\[[^\[\]]+\])?(?:{sheets})? | \#REF ) ! )?
          (?: (?P<area> (?<=!) {area} )
            | (?P<broken> \#REF! (?:{area})? )
            | (?P<function> {_WORD} ) \(
            | (?P<table> (?:{_WORD})? {_BRACKETS} )
            | (?P<name> {_WORD} | (?<=!) {_QUOTED} ) )
        | (?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:E[-+]?[0-9]+)? )
        | (?P<other> . )
        """,
        re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
    )


def tokenize(text: str, start: int, row: int, column: int, notation: Notation) -> Tokens:
    """The tokens of `text[start:]`, as written in the given cell."""
    tokens: Tokens = ([], [], [])
    terminals, leaves, positions = tokens
    origin = (row, column) if notation == "a1" else None
    spaced = False
    leaf: ast.Node | str
    for match in _scanner(notation).finditer(text.replace("\xa0", " "), start):
        at, end = match.span()
        leaf = text[at:end]
        terminal = _PUNCTUATION.get(leaf)
        if terminal is None:
            kind = match.lastgroup or ""
            if kind == "space":
                spaced = bool(terminals) and terminals[-1] in _ENDS_REFERENCE
                continue
            try:
                if kind == "local":
                    terminal, leaf = "REFERENCE", _reference(leaf, None, origin)
                else:
                    prefix = match["prefix"] and text[at : match.end("prefix")]
                    word = text[match.start(kind) : match.end(kind)]
                    terminal, build = _operand(kind, word, prefix, origin if kind == "area" else None)
                    leaf = build()
            except ValueError as error:
                raise FormulaError(str(error), at) from None
        if spaced:
            spaced = False
            if terminal in _STARTS_REFERENCE:
                terminals.append("SPACE")
                leaves.append(" ")
                positions.append(at - 1)
        terminals.append(terminal)
        leaves.append(leaf)
        positions.append(at)
    return tokens


def _reference(word: str, prefix: ast.Prefix | None, origin: Origin) -> ast.Node:
    rows, columns, trim = _area(word, "a1" if origin else "r1c1")
    if origin:
        rows, columns = _counted_from(origin[0], rows), _counted_from(origin[1], columns)
    reference = ast.Reference(rows, columns, prefix)
    return ast.Call(trim, (reference,)) if trim else reference


@lru_cache(maxsize=1 << 14)
def _counted_from(own: int, ends: tuple[ast.Coordinate, ...]) -> tuple[ast.Coordinate, ...]:
    return tuple([end if end.fixed else ast.Coordinate(end.number - own, False) for end in ends])


@lru_cache(maxsize=1 << 14)
def _operand(kind: str, word: str, qualifier: str | None, origin: Origin) -> tuple[str, Callable[[], ast.Node]]:
    """A terminal, and what builds its leaf. Leaves are never shared: the analyses tell two uses of a name by `id`."""
    if kind == "broken" or (qualifier and qualifier.upper() == "#REF"):
        return "REFERENCE", partial(ast.Error, ErrorValue.REF)
    prefix = None if qualifier is None else _prefix(qualifier)
    match kind:
        case "area":
            return "REFERENCE", partial(_reference, word, prefix, origin)
        case "number":
            if math.isinf(number := float(word)):
                raise ValueError("the number is too large")
            return "LITERAL", partial(ast.Number, number)
        case "text":
            return "LITERAL", partial(ast.Text, word.replace('""', '"'))
        case "error":
            return "LITERAL", partial(ast.Error, ErrorValue(word.upper()))
        case "function":
            return "FUNCTION", partial(ast.Call, _bare(word).upper(), (), prefix)
        case "table":
            return "REFERENCE", partial(ast.Structured, *_table_reference(word), prefix)
        case "name" if prefix is None and word.upper() in ("TRUE", "FALSE"):
            return "LITERAL", partial(ast.Boolean, word.upper() == "TRUE")
        case "name":
            return "REFERENCE", partial(ast.Name, unquoted(_bare(word)), prefix)
    raise ValueError(_UNCLOSED.get(word, f"unexpected {word!r}"))


def is_plain_name(name: str, notation: Notation) -> bool:
    """Whether the text, standing alone, is read back as that name."""
    match = _scanner(notation).match(name)
    return match is not None and match["name"] == name and name.upper() not in ("TRUE", "FALSE")


def _bare(word: str) -> str:
    stored = _STORAGE_PREFIX.match(word)
    return word[stored.end() :] if stored else word


@lru_cache(maxsize=4096)
def _prefix(qualifier: str) -> ast.Prefix:
    text = unquoted(qualifier)
    match = _QUALIFIED.fullmatch(text)
    if match is None or (match[2] is None and ("\\" in text or "/" in text)):
        return ast.Prefix(None, None, text)  # a path with no sheet, before a name in that file
    folder, book, sheet, last_sheet = match.groups()
    book = None if book in (None, "0") else folder + book  # [0] is the workbook itself
    return ast.Prefix(sheet or None, last_sheet or None, book)


@lru_cache(maxsize=1 << 14)
def _area(word: str, notation: Notation) -> tuple[tuple[ast.Coordinate, ...], tuple[ast.Coordinate, ...], str | None]:
    """Rows, columns, and the function that a trim operator such as `.:.` stands for."""
    rows: list[ast.Coordinate] = []
    columns: list[ast.Coordinate] = []
    word = word.upper()
    if notation == "a1":
        for dollar, part in _COORDINATE.findall(word):
            (rows if part.isdigit() else columns).append(_coordinate(dollar, part))
    else:
        for axis, offset, number in _R1C1_COORDINATE.findall(word):
            coordinate = ast.Coordinate(int(number or offset or 0), bool(number))
            if abs(coordinate.number) > (MAX_ROW if axis == "R" else MAX_COLUMN):
                raise ValueError(f"{word} is off the sheet")
            (rows if axis == "R" else columns).append(coordinate)
        if len(rows) + len(columns) == 1:
            rows, columns = rows * 2, columns * 2
    trim = next((name for operator, name in _TRIMS.items() if operator in word), None) if "." in word else None
    return tuple(rows), tuple(columns), trim


@lru_cache(maxsize=1 << 14)
def _coordinate(dollar: str, part: str) -> ast.Coordinate:
    return ast.Coordinate(int(part) if part.isdigit() else column_number(part), bool(dollar))


def _table_reference(word: str) -> tuple[str | None, tuple[str, ...], tuple[str, ...]]:
    """The table, parts and columns that it names."""
    table, _, body = word[:-1].partition("[")
    parts = ["#This Row"] if body.lstrip().startswith("@") else []
    if parts:
        body = body.lstrip()[1:]
    columns = []
    for item in _SPECIFIER.findall(body) if body.lstrip().startswith("[") else [body] if body else []:
        if not item.startswith("#"):
            columns.append("".join(_ESCAPE.split(item)))
        elif part := _PARTS.get(item.strip().casefold()):
            parts.append(part)
        else:
            raise ValueError(f"{item} is not a part of a table")
    if len(columns) > 2:
        raise ValueError("a table reference names one column, or the first and the last")
    return table or None, tuple(parts), tuple(columns)
