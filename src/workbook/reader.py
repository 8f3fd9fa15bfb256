"""Interim reader."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..formula.errors import ErrorValue
from ..formula.region import Region
from .book import DeclaredTable, DefinedName, Workbook
from .errors import WorkbookError
from .markup import flag, integer, unescape
from .package import Package
from .sheet import BOOLEAN, ERROR, ERRORS, NUMBER, TEXT, UNCALCULATED, Entry, Sheet, Source
from .styles import read_styles

if TYPE_CHECKING:
    import openpyxl

WorkbookSource: TypeAlias = "str | os.PathLike[str] | bytes | IO[bytes] | openpyxl.Workbook"
Progress: TypeAlias = Callable[[float, str], None]


def _text(e: Any) -> str:
    return unescape("".join(t.text or "" for t in e.iter("{*}t") if not t.getparent().tag.endswith("rPh")))


def read_workbook(source: WorkbookSource, *, progress: Progress | None = None) -> Workbook:
    """Read a path, bytes, a binary file or an openpyxl workbook."""
    given: Any = source
    try:
        if isinstance(given, str | os.PathLike):
            given = Path(given).read_bytes()
        if hasattr(given, "save"):
            given.save(file := io.BytesIO())
            given = file
        return _read(Package(io.BytesIO(given) if isinstance(given, bytes) else given))
    except (OSError, ValueError, KeyError, IndexError, StopIteration) as error:
        raise WorkbookError(f"cannot read the workbook: {error}") from None


def _read(package: Package) -> Workbook:
    main = next(r.part for r in package.relationships().values() if r.kind == "officeDocument")
    root: Any = package.tree(main)
    links = package.relationships(main)
    parts = {r.kind: r.part for r in links.values() if r.part in package}
    strings = [_text(e) for e in package.tree(parts["sharedStrings"])] if "sharedStrings" in parts else []
    sheets, tables, tabs = [], [], []
    for tab in root.findall("{*}sheets/{*}sheet"):
        tabs.append(name := unescape(tab.get("name")))
        link = links.get(next((v for k, v in tab.items() if k.endswith("}id")), ""))
        if link and link.kind == "worksheet":
            sheets.append(_sheet(package.tree(link.part), name, strings, tab.get("state", "visible") != "visible"))
            for other in package.relationships(link.part).values():
                if other.kind == "table":
                    t: Any = package.tree(other.part)
                    columns = tuple(unescape(c.get("name")) for c in t.iter("{*}tableColumn"))
                    counts = integer(t, "headerRowCount", 1), integer(t, "totalsRowCount")
                    region = Region.from_a1(name, t.get("ref"))
                    tables.append(DeclaredTable(t.get("displayName"), region, columns, *counts))
    calc = root.find("{*}calcPr")
    if flag(calc, "fullCalcOnLoad") and not any(s.numbers[s.formulas >= 0].any() for s in sheets):
        for s in sheets:
            s.kinds[s.formulas >= 0] = UNCALCULATED
    names = [
        DefinedName(
            n.get("name"),
            n.text or "",
            tabs[int(n.get("localSheetId"))] if n.get("localSheetId") else None,
            flag(n, "hidden"),
        )
        for n in root.iter("{*}definedName")
    ]
    used = range(max((int(s.styles.max()) for s in sheets if len(s)), default=0) + 1)
    styles = read_styles(package.tree(parts["styles"]) if "styles" in parts else None, used)
    return Workbook(sheets, styles, names, tables, flag(root.find("{*}workbookPr"), "date1904"), flag(calc, "iterate"))


def _sheet(root: Any, name: str, strings: list[str], hidden: bool) -> Sheet:
    cells: dict[tuple[int, int], list[Any]] = {}
    sources: list[Source] = []
    shared: dict[str, int] = {}
    for c in root.iterfind("{*}sheetData/{*}row/{*}c"):
        if not len(c):
            continue
        _, row, column, _, _ = Region.from_a1(name, c.get("r", ""))
        t, v, f = c.get("t", "n"), c.findtext("{*}v"), c.find("{*}f")
        kind, number, formula = UNCALCULATED, 0.0, -1
        if t == "inlineStr" or (t in ("str", "d") and v is not None):
            kind, number = TEXT, len(strings)
            strings.append(_text(c) if t == "inlineStr" else unescape(v))
        elif v:
            kind = {"s": TEXT, "b": BOOLEAN, "e": ERROR}.get(t, NUMBER)
            number = ERRORS.index(ErrorValue(v)) if kind == ERROR else float(v)
        if f is not None and f.text:
            formula = len(sources)
            if f.get("t") == "array":
                entry = Entry.DYNAMIC if c.get("cm") else Entry.ARRAY
                sources.append(Source(f.text, row, column, entry, Region.from_a1(name, f.get("ref"))))
            else:
                sources.append(Source(f.text, row, column))
                shared[f.get("si")] = formula
        elif f is not None and f.get("t") == "shared":
            formula = shared.get(f.get("si"), -1)
        if kind or formula >= 0:
            cells[column, row] = [kind, number, formula, int(c.get("s", 0))]
    for index, source in enumerate(sources):
        for cell in source.extent.cells() if source.extent else ():
            cells.setdefault((cell.left, cell.top), [0, 0, 0, 0])[2] = index
    table = np.array([(*key, *cells[key]) for key in sorted(cells)], float).reshape(-1, 6).T
    columns, rows, _, _, formulas, styles = table.clip(-1, 2**30).astype(np.int32, order="C")
    merges = [Region.from_a1(name, m.get("ref")) for m in root.iter("{*}mergeCell")]
    kinds, numbers = table[2].astype(np.uint8), table[3].copy()
    return Sheet(name, rows, columns, kinds, numbers, formulas, styles, strings, sources, hidden, merges)
