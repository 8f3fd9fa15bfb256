"""Reading a workbook: which parts there are, in what batches they are scanned, and what is made of the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from . import layout
from .book import DeclaredTable, DefinedName, Workbook
from .errors import WorkbookError
from .markup import Element, flag, integer, unescape
from .opening import WorkbookSource, open_package
from .package import CHUNK_BYTES, Package, Relationship
from .richvalues import rich_errors
from .scan.cells import Scan
from .scan.feeder import Feeder
from .scan.lots import Lot, gathered
from .scan.pieces import Pieces, in_either_spelling
from .scan.strings import Pool, shared_strings
from .scan.values import Values
from .sheet import BOOLEAN, CONSTANT, UNCALCULATED, Sheet
from .styles import Styles

Progress: TypeAlias = Callable[[float, str], None]
"""Told the share of the cells' XML that has been read, from 0 to 1, and the name of the current sheet."""

BATCH_SHEETS = 1000
"""The most sheets that are scanned together. Their index must fit 16 bits."""


class _Tab(NamedTuple):
    name: str
    part: str
    hidden: bool


def read_workbook(source: WorkbookSource, *, progress: Progress | None = None) -> Workbook:
    """Read a path, bytes, a binary file or an openpyxl workbook. Raises `WorkbookError` if that cannot be done."""
    with open_package(source) as package, Feeder() as feeder:
        root = package.tree(package.main)
        if root.tag.rpartition("}")[2] != "workbook":
            raise WorkbookError("not a workbook: it is another kind of Office file")
        links = package.relationships(package.main)
        parts = {link.kind: link.part for link in links.values() if link.part in package}
        tabs = list(_tabs(root, links))
        package.reserve([tab.part for tab in tabs] + [parts[kind] for kind in parts.keys() & {"sharedStrings"}])

        date1904 = flag(root.find("{*}workbookPr"), "date1904")
        strings = Pool("")
        table = parts.get("sharedStrings")
        shared = shared_strings(package, table, strings) if table and package.size(table) else np.zeros(0, np.intp)
        values = Values(strings, shared, rich_errors(package, parts), date1904)
        styles = Styles(package.tree(parts["styles"], until="cellXfs") if "styles" in parts else None)
        sheets, tables = _SheetReader(package, values, styles, feeder, progress).read(tabs)

    calculation = root.find("{*}calcPr")
    if flag(calculation, "fullCalcOnLoad") or not flag(calculation, "calcOnSave", True):
        _forget_placeholders(sheets)
    return Workbook(
        sheets,
        styles.distinct,
        list(_names(root)),
        tables,
        date1904,
        iterative=flag(calculation, "iterate"),
        manual=calculation is not None and calculation.get("calcMode") == "manual",
        precision_as_displayed=not flag(calculation, "fullPrecision", True),
    )


def _named_tabs(root: Element) -> Iterator[tuple[str, Element]]:
    """LibreOffice writes a sheet that is linked to another file with no name."""
    for number, tab in enumerate(root.iterfind("{*}sheets/{*}sheet"), 1):
        yield unescape(tab.get("name", "")) or f"Unnamed{number}", tab


def _tabs(root: Element, links: dict[str, Relationship]) -> Iterator[_Tab]:
    """The worksheets. Chart, dialog and macro sheets are left out, and so are the tabs of old code modules."""
    seen = set()
    for name, tab in _named_tabs(root):
        if name in seen:
            raise WorkbookError(f"the file is damaged: two sheets are named {name!r}")
        seen.add(name)
        identity = next((str(value) for key, value in tab.items() if str(key).endswith("}id")), None)
        if identity == "":
            continue
        if identity not in links:
            raise WorkbookError(f"the file is damaged: the sheet {name!r} has no part")
        if links[identity].kind == "worksheet":
            yield _Tab(name, links[identity].part, tab.get("state", "visible") != "visible")


def _names(root: Element) -> Iterator[DefinedName]:
    scopes = {index: name for index, (name, _) in enumerate(_named_tabs(root))}
    for name in root.iterfind("{*}definedNames/{*}definedName"):
        scope = integer(name, "localSheetId", -1)
        if scope < 0 or scope in scopes:
            text = unescape(name.text or "").strip().removeprefix("=")
            yield DefinedName(unescape(name.get("name", "")), text, scopes.get(scope), flag(name, "hidden"))


def _forget_placeholders(sheets: Sequence[Sheet]) -> None:
    """Where a file admits that it was not calculated and every result is 0 or empty, none is a result."""
    results = [(sheet, sheet.formulas != CONSTANT) for sheet in sheets if sheet.sources]
    if not any(sheet.numbers[cells].any() or (sheet.kinds[cells] >= BOOLEAN).any() for sheet, cells in results):
        for sheet, cells in results:
            sheet.kinds[cells] = UNCALCULATED


class _Reading(NamedTuple):
    """One pass over the XML of a batch."""

    parts: list[Pieces]
    lots: Iterator[Lot]


class _SheetReader:
    def __init__(
        self, package: Package, values: Values, styles: Styles, feeder: Feeder, progress: Progress | None
    ) -> None:
        self._package, self._values, self._styles, self._progress = package, values, styles, progress
        self._feeder = feeder
        self._strings: list[str] = []
        self._cells = self._bytes_read = self._bytes_in_all = 0
        self._share = 0.0

    def read(self, tabs: Sequence[_Tab]) -> tuple[list[Sheet], list[DeclaredTable]]:
        self._bytes_in_all = self._size(tabs)
        sheets: list[Sheet] = []
        tables: list[DeclaredTable] = []
        # Pairing begins each batch before the one before it is scanned. The empty one gives the last a partner.
        begun = ((batch, self._begin(batch, respelt=False)) for batch in [*self._batches(tabs), []])
        for (batch, reading), _ in pairwise(begun):
            scan, roots = self._scan(batch, reading)
            sheets += self._sheets(batch, scan, roots)
            for tab, root in zip(batch, roots, strict=True):
                tables += layout.declared_tables(self._package, tab.part, root, tab.name)
            self._cells += len(scan.table)
            self._bytes_read += self._size(batch)
            self._report(batch[-1], 0)
        self._strings += self._values.strings.items
        return sheets, tables

    def _size(self, tabs: Sequence[_Tab]) -> int:
        return sum(self._package.size(tab.part) for tab in tabs)

    def _batches(self, tabs: Sequence[_Tab]) -> Iterator[Sequence[_Tab]]:
        """Runs of sheets that together fit one chunk, and each larger sheet by itself."""
        start = size = 0
        for index, tab in enumerate(tabs):
            size += (own := self._package.size(tab.part))
            if index > start and (size > CHUNK_BYTES or index - start == BATCH_SHEETS):
                yield tabs[start:index]
                start, size = index, own
        if tabs:
            yield tabs[start:]

    def _begin(self, batch: Sequence[_Tab], respelt: bool) -> _Reading:
        parts = [Pieces(self._package.chunks(tab.part), tab.part, "sheetData", "row", respelt) for tab in batch]
        lots = gathered(parts, respelt)
        return _Reading(parts, lots if respelt else self._feeder.ahead(lots))

    def _scan(self, batch: Sequence[_Tab], as_written: _Reading) -> tuple[Scan, list[Element]]:
        def attempt(respelt: bool) -> tuple[Scan, list[Element]]:
            parts, lots = self._begin(batch, respelt) if respelt else as_written
            scan = Scan(
                [tab.name for tab in batch],
                lots,
                self._values,
                cells_elsewhere=self._cells,
                report=lambda sheet, scanned: self._report(batch[sheet], min(scanned, self._size(batch))),
            )
            return scan, [part.rest() for part in parts]

        return in_either_spelling(attempt)

    def _report(self, tab: _Tab, scanned: int) -> None:
        if self._progress:
            self._share = max(self._share, (self._bytes_read + scanned) / max(self._bytes_in_all, 1))
            self._progress(self._share, tab.name)

    def _sheets(self, batch: Sequence[_Tab], scan: Scan, roots: Sequence[Element]) -> Iterator[Sheet]:
        table = scan.table
        columns, styles = table.columns.astype(np.int32), self._styles.renumber(table.styles)
        bounds = table.sheets.searchsorted(np.arange(len(batch) + 1, dtype=np.uint16)).tolist()
        for index, (tab, root) in enumerate(zip(batch, roots, strict=True)):
            own = slice(bounds[index], bounds[index + 1])
            yield Sheet(
                tab.name,
                table.rows[own],
                columns[own],
                table.kinds[own],
                table.numbers[own],
                table.formulas[own],
                styles[own],
                self._strings,
                scan.sources[index],
                hidden=tab.hidden,
                merges=list(layout.regions(root, "{*}mergeCells/{*}mergeCell", tab.name)),
                hidden_rows=frozenset(scan.hidden_rows[index]),
                hidden_columns=layout.hidden_columns(root),
                frozen=layout.frozen_panes(root),
                filter=next(layout.regions(root, "{*}autoFilter", tab.name), None),
            )
