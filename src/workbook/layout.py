"""What a worksheet says besides its cells: merges, hidden columns, panes, its filter and its declared tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ..formula.region import MAX_COLUMN, Region
from .book import DeclaredTable
from .markup import Element, flag, integer, unescape
from .package import Package


def regions(root: Element, path: str, sheet: str) -> Iterator[Region]:
    """The `ref` of each element on a path. Excel drops one that is no range, and so does this."""
    for element in root.iterfind(path):
        with suppress(ValueError):
            yield Region.from_a1(sheet, element.get("ref", ""))


def hidden_columns(root: Element) -> frozenset[int]:
    spans = root.iterfind("{*}cols/{*}col[@hidden]")
    return _columns(frozenset((integer(span, "min"), integer(span, "max")) for span in spans if flag(span, "hidden")))


@lru_cache(maxsize=32)
def _columns(spans: frozenset[tuple[int, int]]) -> frozenset[int]:
    """Hiding all that lies right of a form makes a set of a megabyte, which copies of the sheet should share."""
    hidden: list[int] = []
    for first, last in sorted(spans):
        hidden += range(max(first, hidden[-1] + 1 if hidden else 1), min(last, MAX_COLUMN) + 1)
    return frozenset(hidden)


def frozen_panes(root: Element) -> tuple[int, int]:
    pane = root.find("{*}sheetViews/{*}sheetView/{*}pane")
    if pane is None or not pane.get("state", "").startswith("frozen"):
        return 0, 0
    return integer(pane, "ySplit"), integer(pane, "xSplit")


def declared_tables(package: Package, part: str, root: Element, sheet: str) -> Iterator[DeclaredTable]:
    if root.find("{*}tableParts") is None:
        return
    for link in package.relationships(part).values():
        if link.kind == "table" and link.part in package:
            table = package.tree(link.part)
            name = unescape(table.get("displayName") or table.get("name", ""))
            columns = tuple(unescape(each.get("name", "")) for each in table.iter("{*}tableColumn"))
            headers, totals = integer(table, "headerRowCount", 1) > 0, integer(table, "totalsRowCount") > 0
            for region in regions(table, ".", sheet):
                yield DeclaredTable(name, region, columns[: region.width], int(headers), int(totals))
