"""From what a user types for some cells to the region that it means."""

from __future__ import annotations

from ..formula import FormulaError, Region, ast, parse
from .program import Program, Unresolved

MOST_SHEETS_NAMED = 12
"""How many sheets an error message offers."""


class AddressError(ValueError):
    """Text that names no single range of the workbook. The message says what would."""


def find_region(program: Program, ref: str | Region) -> Region:
    """Read A1 text, a defined name, a table reference or a sheet's name. One sheet alone need not be named."""
    workbook = program.workbook
    if isinstance(ref, Region):
        return ref._replace(sheet=sheet_named(program, ref.sheet))
    qualifier, _, address = ref.strip().removeprefix("=").rpartition("!")
    unquoted = qualifier[1:-1].replace("''", "'") if qualifier.startswith("'") else qualifier
    home = sheet_named(program, unquoted) if qualifier else _only_sheet(program)
    try:
        region = Region.from_a1(home or "", address)
    except ValueError:
        region = _named(program, address, home) or Region.whole("")
        if region.sheet:
            return region
        if not qualifier and workbook.sheet(address.strip("'")) is not None:
            return Region.whole(sheet_named(program, address.strip("'")))
        raise AddressError(f"{ref!r} is not a range such as Sheet1!A1:C9, nor a name for one range") from None
    if home is None:
        if workbook.sheet(address) is not None:
            return Region.whole(sheet_named(program, address))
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
        reads = program.resolver.reference(node, here.sheet)
    elif isinstance(node, ast.Structured) and "#This Row" not in node.parts:
        reads = program.resolver.structured(node, here)
    else:
        return None
    return reads[0].over(here) if isinstance(reads, list) and len(reads) == 1 else None
