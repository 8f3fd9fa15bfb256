"""The abstract values of the cells that hold no formula.

Segments of constants are found when a region is read, from the sheet's arrays, so their bounds are the hull of
just the cells read.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ...domains import constant, interval
from ...domains import kinds as k
from ...domains import value as v
from ...domains.value import Value
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.book import Workbook
from ...workbook.sheet import BOOLEAN, CONSTANT, ERROR, ERRORS, NUMBER, TEXT, Selection, Sheet, as_indexes
from ..admitted import Admitted
from ..program.blocks import runs
from .added import Added
from .witnesses import Witnessed, Witnesses, worth_witnessing

# What tells one segment of constants from the next. An error is `_ERROR` plus its index.
_OTHER, _NEGATIVE, _ZERO, _POSITIVE, _TEXT, _BOOLEAN, _UNREAD, _ERROR = range(8)
_SORT_OF_KIND = bytes(
    {NUMBER: _ZERO, TEXT: _TEXT, BOOLEAN: _BOOLEAN, ERROR: _ERROR}.get(kind, _UNREAD) for kind in range(256)
)

_PLAIN = NUMBER, TEXT, BOOLEAN

_MOST_RUNS = 1024  # of one sort in a line; no block is cut that often, so they are not worth listing

_SHORT = 48  # for fewer numbers than this, Python's min and max beat NumPy's

Share = tuple[Value, int]
"""A value, and how many cells of a region hold it."""


Stretch = tuple[int, int, int]
"""The first and last line of some cells along an axis, and the one sort of thing that they hold."""


class InputCells:
    def __init__(self, workbook: Workbook, admitted: Admitted, added: Added | None) -> None:
        self.workbook = workbook
        self.typed = admitted.mode == "typed"
        self.added = added
        self._assumed: defaultdict[str, list[tuple[Region, Value]]] = defaultdict(list)
        for region, value in admitted.assumptions:
            self._assumed[region.sheet].append((region, value))
        self._index = {name: RegionIndex([region for region, _ in found]) for name, found in self._assumed.items()}
        self._as_saved = not (self.typed or added or self._index)
        self._sorts: dict[str, NDArray[np.uint8]] = {}
        self._witnesses: dict[str, Witnesses] = {}

    def shares(self, region: Region) -> list[Share]:
        """What the region's constants and assumed cells hold. Blanks are left out."""
        sheet = self.workbook[region.sheet]
        shares: list[Share] = []
        for part, value in self._assumptions(region) if self._index else ():
            shares.append((self._described(v.located(value, part), sheet, sheet.select(part), part, None), part.size))
        few = self._witnessed(sheet, region)
        cells = few.cells if few else sheet.select(region)
        sorts = self._sorts_of(sheet)[cells]
        raw = sorts.tobytes()
        if raw.count(_OTHER) == len(raw):
            return shares
        present = set(raw) if len(raw) < _SHORT else {sort for sort in range(_ERROR + len(ERRORS)) if sort in raw}
        groups: list[tuple[int, Selection]] = [
            (sort, cells if len(present) == 1 else as_indexes(cells)[sorts == sort])
            for sort in sorted(present - {_OTHER})
        ]
        if self.added:
            groups = [
                (sort, group) for sort, chosen in groups for group in self.added.groups(sheet, as_indexes(chosen))
            ]
        for sort, chosen in groups:
            numbers = sheet.numbers[chosen]
            value = self._abstract(sheet, sort, numbers)
            if value.reasons:
                at = as_indexes(chosen)[0]
                value = v.located(value, Region.cell(sheet.name, sheet.rows.item(at), sheet.columns.item(at)))
            if self.added:
                value = self._described(value, sheet, chosen, None, None if self.typed else numbers)
            shares.append((value, few.counts.item(sort) if few else len(numbers)))
        return shares

    def cell(self, name: str, row: int, column: int) -> Value | None:
        """One cell, if it is a constant of which nothing but the saved value matters."""
        sheet = self.workbook[name]
        index = sheet.find(row, column) if self._as_saved else None
        if index is None or sheet.formulas.item(index) != CONSTANT or sheet.kinds.item(index) not in _PLAIN:
            return None
        return v.of(sheet.value(index))

    def stretches(self, region: Region, down: bool) -> list[Stretch]:
        """The segments of the region's constants and assumed cells, in each of its columns or rows."""
        sheet = self.workbook[region.sheet]
        found: list[Stretch] = [
            (*((part.top, part.bottom) if down else (part.left, part.right)), value.signature)
            for part, value in (self._assumptions(region) if self._index else ())
        ]
        cells = sheet.select(region)
        sorts, lines, places = self._sorts_of(sheet)[cells], sheet.columns[cells], sheet.rows[cells]
        if not np.count_nonzero(sorts):
            return found
        if not down:
            order = places.argsort(kind="stable")
            sorts, lines, places = sorts[order], places[order], lines[order]
        first, last = runs((places[1:] - places[:-1] != 1) | (sorts[1:] != sorts[:-1]) | (lines[1:] != lines[:-1]))
        if len(first) > _MOST_RUNS:
            rare = np.bincount(sorts[first])[sorts[first]] <= _MOST_RUNS * (region.width if down else region.height)
            first, last = first[rare], last[rare]
        spans = dict.fromkeys(zip(places[first].tolist(), places[last].tolist(), sorts[first].tolist(), strict=True))
        return found + [(start, end, -sort) for start, end, sort in spans if sort != _OTHER]

    def _assumptions(self, region: Region) -> list[tuple[Region, Value]]:
        index = self._index.get(region.sheet)
        found = [self._assumed[region.sheet][at] for at in index.overlapping(region)] if index else []
        return [(assumed.intersection(region) or assumed, value) for assumed, value in found]

    def _witnessed(self, sheet: Sheet, region: Region) -> Witnessed | None:
        """An added domain is shown every cell."""
        if self.added or not worth_witnessing(sheet, region):
            return None
        if sheet.name not in self._witnesses:
            self._witnesses[sheet.name] = Witnesses(sheet, self._sorts_of(sheet))
        return self._witnesses[sheet.name].of(region)

    def _sorts_of(self, sheet: Sheet) -> NDArray[np.uint8]:
        sorts = self._sorts.get(sheet.name)
        if sorts is None:
            kinds, numbers = sheet.kinds, sheet.numbers
            sorts = np.frombuffer(bytearray(kinds).translate(_SORT_OF_KIND), dtype=np.uint8)
            if not self.typed:
                sorts += (kinds == NUMBER) & (numbers >= interval.SMALLEST)
                sorts -= (kinds == NUMBER) & (numbers <= -interval.SMALLEST)
            sorts[kinds == ERROR] += numbers[kinds == ERROR].astype(np.uint8)
            sorts *= sheet.formulas == CONSTANT  # the others become _OTHER
            for region, _ in self._assumed.get(sheet.name, ()):
                sorts[sheet.select(region)] = _OTHER
            self._sorts[sheet.name] = sorts
        return sorts

    def _abstract(self, sheet: Sheet, sort: int, numbers: NDArray[np.float64]) -> Value:
        if sort >= _ERROR:
            return v.of(ERRORS[sort - _ERROR])
        if sort == _UNREAD:
            return v.unknown("the cell's value could not be read")
        if self.typed:
            return v.ANY_TEXT if sort == _TEXT else v.ANY_BOOLEAN if sort == _BOOLEAN else v.ANY_NUMBER
        if sort == _ZERO:
            return v.ZERO
        if sort == _BOOLEAN:
            return v.boolean(numbers.any(), not numbers.all())
        if sort == _TEXT:
            distinct = set(numbers.tolist())
            if len(distinct) > constant.MOST_TEXTS:
                return v.ANY_TEXT.only(k.TEXT if 0 in distinct else k.FILLED_TEXT)  # the first text is ""
            return v.text(frozenset([sheet.strings[int(index)] for index in distinct]))
        if len(numbers) < _SHORT:
            listed = numbers.tolist()
            return v.number(interval.between(min(listed), max(listed), whole=all(map(float.is_integer, listed))))
        whole = bool((numbers == np.floor(numbers)).all())
        return v.number(interval.between(float(numbers.min()), float(numbers.max()), whole=whole))

    def _described(
        self, value: Value, sheet: Sheet, cells: Selection, region: Region | None, numbers: NDArray[np.float64] | None
    ) -> Value:
        if self.added is None:
            return value
        if region is None:
            rows, columns = sheet.rows[cells], sheet.columns[cells]
            region = Region(sheet.name, int(rows.min()), int(columns[0]), int(rows.max()), int(columns[-1]))
        formats = self.added.formats(sheet, cells) if value.number else frozenset[str]()
        point = [value.number.low] if value.number and value.number.point is not None else None
        return self.added.input(value, point if numbers is None else numbers.tolist(), region, formats)
