"""The cells of every sheet in one set of arrays, so that many small sheets cost no more than one large one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from ...formula import Region
from ...workbook.sheet import ROW_BITS, TEXT, Sheet
from ..scope import Scope

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Keys = NDArray[np.int64]

SHEET_SHIFT = 2 * ROW_BITS
"""A key is a sheet's own key for the cell, with the sheet's tab number this many bits up."""
LINE_MASK = (1 << ROW_BITS) - 1


def counted_out(starts: NDArray[np.integer], stops: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """For every number of these ranges: which range it is in, and the number."""
    sizes = stops - starts
    ranges = np.arange(len(sizes)).repeat(sizes)
    return ranges, np.arange(len(ranges)) + (stops - sizes.cumsum())[ranges]


class Cells:
    """In tab order, and within a sheet in its own order. Ask `scope.shared(Cells)`."""

    def __init__(self, scope: Scope) -> None:
        self.sheets = scope.model.workbook.sheets
        self.tabs = {sheet.name: tab for tab, sheet in enumerate(self.sheets)}
        self.starts = [0, *accumulate(map(len, self.sheets))]
        self._held: dict[Sheet, set[int]] = {}
        self._tested: defaultdict[Callable[[str], object], set[int]] = defaultdict(set)
        self._passed: defaultdict[Callable[[str], object], set[int]] = defaultdict(set)

    def __len__(self) -> int:
        return self.starts[-1]

    @cached_property
    def keys(self) -> Keys:
        keys = np.empty(len(self), dtype=np.int64)
        for tab, sheet in enumerate(self.sheets):
            np.bitwise_or(sheet.keys, tab << SHEET_SHIFT, out=keys[self.of_sheet(sheet.name)])
        return keys

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        return np.concatenate([sheet.kinds for sheet in self.sheets])

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        return np.concatenate([sheet.numbers for sheet in self.sheets])

    def texts(self, sheet: Sheet, test: Callable[[str], object]) -> set[int]:
        """The indexes in `sheet.strings` of a sheet's texts that pass a test. Each is tested once for all sheets."""
        if sheet not in self._held:
            indexes = sheet.numbers.compress(sheet.kinds == TEXT).astype(np.intp)
            self._held[sheet] = set(np.bincount(indexes).nonzero()[0].tolist())
        fresh = self._held[sheet] - self._tested[test]
        self._tested[test] |= fresh
        self._passed[test].update(compress(fresh, map(test, map(sheet.strings.__getitem__, fresh))))
        return self._held[sheet] & self._passed[test]

    def of_sheet(self, name: str) -> slice:
        tab = self.tabs[name]
        return slice(self.starts[tab], self.starts[tab + 1])

    def by_sheet(self, cells: Indices) -> Iterator[tuple[Sheet, Indices]]:
        """Some indexes in order, parted by the sheets that have any."""
        for sheet, (start, stop) in zip(self.sheets, pairwise(cells.searchsorted(self.starts).tolist()), strict=True):
            if start < stop:
                yield sheet, cells[start:stop]

    def covered(self, regions: list[Region]) -> Mask:
        """For each cell, whether it is in one of these regions."""
        found = np.zeros(len(self), dtype=np.bool_)
        for region in regions:
            found[self.of_sheet(region.sheet)][self.sheets[self.tabs[region.sheet]].select(region)] = True
        return found

    def region(self, index: int) -> Region:
        key = self.keys.item(index)
        return Region.cell(self.sheets[key >> SHEET_SHIFT].name, key & LINE_MASK, key >> ROW_BITS & LINE_MASK)
