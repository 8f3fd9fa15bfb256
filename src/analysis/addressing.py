"""From what a user types for some cells to the region that it means."""

from __future__ import annotations

from numbers import Integral

from ..formula import MAX_COLUMN, MAX_ROW, FormulaError, Region, ast, parse
from ..formula.region import unquoted
from .program import Program, Unresolved

MOST_SHEETS_NAMED = 12
"""How many sheets an error message offers."""


class AddressError(ValueError):
    """Text that names no single range of the workbook. The message says what would."""


def find_region(program: Program, ref: str | Region) -> Region:
    """Read A1 text, a defined name, a table reference or a sheet's name. One sheet alone need not be named."""
    if isinstance(ref, Region):
        return _checked(program, ref)
    if not isinstance(ref, str):
        raise AddressError(f"a range is A1 text, a name or a Region, not {ref!r}")
    try:
        return _cells(program, ref)
    except AddressError:
        sheet = program.workbook.sheet(ref) or program.workbook.sheet(unquoted(ref.strip().removeprefix("=")))
        if sheet is None:
            raise
        return Region.whole(sheet.name)


def _checked(program: Program, region: Region) -> Region:
    sheet, *ends = region
    if not (isinstance(sheet, str) and all(isinstance(end, Integral) for end in ends)):
        raise AddressError(f"{region!r} is not a sheet's name and four whole numbers")
    top, left, bottom, right = map(int, ends)
    if not (1 <= top <= bottom <= MAX_ROW and 1 <= left <= right <= MAX_COLUMN):
        raise AddressError(f"{region!r} is reversed, or outside rows 1 to {MAX_ROW} and columns 1 to {MAX_COLUMN}")
    return Region(sheet_named(program, sheet), top, left, bottom, right)


def _cells(program: Program, ref: str) -> Region:
    qualifier, _, address = ref.strip().removeprefix("=").rpartition("!")
    home = sheet_named(program, unquoted(qualifier)) if qualifier else _only_sheet(program)
    try:
        region = Region.from_a1(home or "", address)
    except ValueError:
        region = _named(program, address, home) or Region.whole("")
        if region.sheet:
            return region
        raise AddressError(f"{ref!r} is not a range such as Sheet1!A1:C9, nor a name for one range") from None
    if home is None:
        raise AddressError(f"{ref!r} needs its sheet, as in Sheet1!{address}; {_sheets(program)}")
    return region


def sheet_named(program: Program, name: str) -> str:
    """A sheet's name as the workbook spells it."""
    sheet = program.workbook.sheet(name)
    if sheet is None:
        raise AddressError(f"there is no sheet {name!r}; {_sheets(program)}")
    return sheet.name


def _only_sheet(program: Program) -> str | None:
    visible = [sheet.name for sheet in program.workbook.sheets if not sheet.hidden]
    return visible[0] if len(visible) == 1 else None


def _sheets(program: Program) -> str:
    names = [repr(sheet.name) for sheet in program.workbook.sheets]
    return "the sheets are " + ", ".join(names[:MOST_SHEETS_NAMED]) + ", ..." * (len(names) > MOST_SHEETS_NAMED)


def _named(program: Program, text: str, home: str | None) -> Region | None:
    scopes = [name.sheet for name in program.workbook.names if name.name.casefold() == text.casefold()]
    here = Region.cell(home or (len(scopes) == 1 and scopes[0]) or "", 1, 1)
    try:
        node: ast.Node | Unresolved = parse(text)
    except FormulaError:
        return None
    seen = set()
    while isinstance(node, ast.Name) and node not in seen:
        seen.add(node)
        node = program.resolver.name(node, here.sheet)
    if isinstance(node, ast.Reference):
        if seen and not all(end.fixed for end in (*node.rows, *node.columns)):
            raise AddressError(f"{text!r} is a relative name, which means other cells in each formula")
        reads = program.resolver.reference(node, here.sheet)
    elif isinstance(node, ast.Structured) and "#This Row" not in node.parts:
        reads = program.resolver.structured(node, here)
    else:
        return None
    return reads[0].over(here) if isinstance(reads, list) and len(reads) == 1 else None
