"""Changes to what is not a cell: sheets, defined names, declared tables and calculation settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from ...formula import FormulaError, Region, ast, parse
from ...smells.wording import counted, formula_text, shortened, value_text
from ...workbook.book import DeclaredTable, DefinedName, Workbook
from .align import Frame
from .align.gaps import longest_rise
from .change import Change, Kind
from .references import Adjuster

SETTINGS = {
    "date1904": "the 1904 date system",
    "iterative": "iterative calculation",
    "manual": "manual calculation",
    "precision_as_displayed": "precision as displayed",
}

_EXCELS_OWN = "_xlnm._filterdatabase", "_xlfn.", "_xlpm.", "_xleta."
"""Names that Excel adds and drops unasked, for a filter and for newer functions."""


def sheet_changes(old: Workbook, new: Workbook, frames: Mapping[str, Frame]) -> Iterator[Change]:
    positions = {sheet.name: at for at, sheet in enumerate(new.sheets)}
    in_order = longest_rise(np.array([positions[frame.sheet] for frame in frames.values()]))
    for (name, frame), stayed in zip(frames.items(), in_order.tolist(), strict=True):
        before, after = Region.whole(name), Region.whole(frame.sheet)
        was_hidden, is_hidden = old[name].hidden, new[frame.sheet].hidden
        for happened, kind, words in (
            (name != frame.sheet, Kind.SHEET_RENAMED, f"renamed to {value_text(frame.sheet)}"),
            (not stayed, Kind.SHEET_MOVED, f"moved to position {positions[frame.sheet] + 1}"),
            (is_hidden > was_hidden, Kind.SHEET_HIDDEN, "hidden"),
            (is_hidden < was_hidden, Kind.SHEET_SHOWN, "no longer hidden"),
        ):
            if happened:
                yield Change(kind, before, after, f"sheet {value_text(name)} {words}", (before,))
    survivors = {frame.sheet for frame in frames.values()}
    for book, known, verb in ((old, frames.keys(), "removed"), (new, survivors, "added")):
        for sheet in (sheet for sheet in book.sheets if sheet.name not in known):
            whole = Region.whole(sheet.name)
            message = (
                f"{'hidden ' * sheet.hidden}sheet {value_text(sheet.name)} {verb}, with {counted(len(sheet), 'cell')}"
            )
            if book is old:
                yield Change(Kind.SHEET_REMOVED, whole, None, message, (whole,))
            else:
                yield Change(Kind.SHEET_ADDED, None, whole, message, (whole,), (whole,))


def name_changes(old: Workbook, new: Workbook, frames: Mapping[str, Frame], adjuster: Adjuster) -> Iterator[Change]:
    """A name that belongs to a sheet comes and goes with it, and is no change of its own."""
    before = {
        (name.name.casefold(), name.sheet and frames[name.sheet].sheet): name
        for name in _own_names(old)
        if name.sheet is None or name.sheet in frames
    }
    scopes = {None, *(frame.sheet for frame in frames.values())}
    after = {(name.name.casefold(), name.sheet): name for name in _own_names(new) if name.sheet in scopes}
    for key in before | after:
        was, now = before.get(key), after.get(key)
        if was and now:
            tree = _tree(was)
            if (tree if isinstance(tree, str) else adjuster.definition(tree, was.sheet)) == _tree(now):
                continue
        name = after[key] if now else before[key]
        kind = Kind.NAME_CHANGED if was and now else Kind.NAME_ADDED if now else Kind.NAME_REMOVED
        sides = [(book, side) for book, side in ((old, was), (new, now)) if side]
        message = (
            f"name {shortened(name.name)}{f' of sheet {value_text(name.sheet)}' * bool(name.sheet)} {kind.split()[1]}"
        )
        if not any(side.sheet and book[side.sheet].hidden for book, side in sides):
            message += ": " + " -> ".join(formula_text("=" + side.text) for _, side in sides)
        yield Change(kind, None, None, message, name=name.name)


def _own_names(book: Workbook) -> list[DefinedName]:
    names = [name for name in book.names if not name.name.casefold().startswith(_EXCELS_OWN)]
    return [name for name in names if name.sheet is None or book.sheet(name.sheet) is not None]


def _tree(name: DefinedName) -> ast.Node | str:
    try:
        return parse(name.text)
    except FormulaError:
        return name.text


def table_changes(old: Workbook, new: Workbook, frames: Mapping[str, Frame]) -> Iterator[Change]:
    """A table's columns are named by its header cells, which are compared as cells."""
    back = {frame.sheet: frame.back_to(name) for name, frame in frames.items()}
    before = {table.name.casefold(): table for table in old.tables if table.region.sheet in frames}
    after = {table.name.casefold(): table for table in new.tables if table.region.sheet in back}
    for key in before | after:
        was, now = before.get(key), after.get(key)
        sides = [side for side in (was, now) if side]
        touched = [was.region] if was else []
        if now:
            frame = back[now.region.sheet]
            (top, bottom), (left, right) = frame.rows.hull(*now.region[1::2]), frame.columns.hull(*now.region[2::2])
            touched.append(Region(frame.sheet, top, left, bottom, right))
        if was and now and _layout(was) == _layout(now):
            if frames[was.region.sheet].region(was.region) == now.region:
                continue
            touched = [*touched[0].without(touched[1]), *touched[1].without(touched[0])] or touched
        kind = Kind.TABLE_CHANGED if was and now else Kind.TABLE_ADDED if now else Kind.TABLE_REMOVED
        name, places = sides[-1].name, " -> ".join(shortened(str(side.region), 100) for side in sides)
        message = f"table {shortened(name)} {kind.split()[1]}: {places}"
        yield Change(kind, was.region if was else None, now.region if now else None, message, tuple(touched), name=name)


def _layout(table: DeclaredTable) -> tuple[object, ...]:
    return table.header_rows, table.totals_rows, table.header_rows or table.columns


def setting_changes(old: Workbook, new: Workbook) -> Iterator[Change]:
    for setting, words in SETTINGS.items():
        if getattr(old, setting) != getattr(new, setting):
            message = f"{words} turned {'on' if getattr(new, setting) else 'off'}"
            yield Change(Kind.SETTING_CHANGED, None, None, message, name=setting)
