"""A sheet as columns of arrays, one entry for each non-empty cell."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..formula.errors import ErrorValue, Scalar
from ..formula.region import Region

# What a cell's saved value is. Plain integers, because they are compared with arrays.
UNCALCULATED: Final = 0
NUMBER: Final = 1
TEXT: Final = 2
BOOLEAN: Final = 3
ERROR: Final = 4

ERRORS: Final = tuple(ErrorValue)
CONSTANT: Final = -1
"""In `Sheet.formulas`, a cell with no formula."""

ROW_BITS: Final = 21
"""A cell's key is `column << ROW_BITS | row`."""

Selection = slice | NDArray[np.intp]


def as_indexes(cells: Selection) -> NDArray[np.intp]:
    return np.arange(cells.start, cells.stop) if isinstance(cells, slice) else cells


_SIFTED = 16_000
"""So many cells are sifted by row sooner than each of their columns is searched."""


class Entry(Enum):
    """How a formula was entered, which decides how it treats ranges."""

    PLAIN = "plain"
    ARRAY = "array"
    DYNAMIC = "dynamic"
    DATA_TABLE = "data table"

    __hash__ = object.__hash__  # an Enum's own is written in Python


class Source(NamedTuple):
    """Formula text as stored, without `=`, and the cell it was written for.

    Every cell that points to a plain source holds that text filled from there. The other entries are one
    formula over `extent`, and every cell of the extent points to the source. A data table's text is
    `TABLE(row input,column input)`.
    """

    text: str
    row: int
    column: int
    entry: Entry = Entry.PLAIN
    extent: Region | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    """A non-empty cell. `value` is as saved, None where uncalculated; `formula` is A1 text with its `=`."""

    row: int
    column: int
    value: Scalar | None
    formula: str | None


@dataclass(frozen=True, eq=False)
class Sheet:
    """The cells with a value or a formula, sorted by column and then by row."""

    name: str
    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    numbers: NDArray[np.float64]
    """The number itself, 0 or 1 for a boolean, an index into `strings` for text or into `ERRORS` for an error."""
    formulas: NDArray[np.int32]
    """An index into `sources`, or `CONSTANT`."""
    styles: NDArray[np.int32]
    """An index into `Workbook.styles`."""
    strings: Sequence[str]
    """The same for all of a workbook's sheets: its distinct texts, so that equal texts have equal `numbers`.

    The first is the empty text.
    """
    sources: Sequence[Source] = ()
    hidden: bool = False
    merges: Sequence[Region] = ()
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    frozen: tuple[int, int] = (0, 0)
    """How many rows and columns the frozen panes hold."""
    filter: Region | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        return self.columns.astype(np.int64) << ROW_BITS | self.rows

    @cached_property
    def extent(self) -> Region | None:
        """The smallest region that holds every cell."""
        if not len(self):
            return None
        return Region(
            self.name, int(self.rows.min()), int(self.columns[0]), int(self.rows.max()), int(self.columns[-1])
        )

    @cached_property
    def _key_view(self) -> Sequence[int]:
        return self.keys.data  # bisecting a memoryview is several times quicker than one searchsorted call

    def find(self, row: int, column: int) -> int | None:
        """The index of a cell, or None where it is empty."""
        keys, key = self._key_view, column << ROW_BITS | row
        index = bisect_left(keys, key)
        return index if index < len(keys) and keys[index] == key else None

    def between(self, top: int, left: int, bottom: int, right: int) -> tuple[int, int]:
        """Where the cells from one corner to the other start and stop in each array."""
        keys = self._key_view
        return bisect_left(keys, left << ROW_BITS | top), bisect_left(keys, right << ROW_BITS | bottom + 1)

    def select(self, region: Region) -> Selection:
        """What indexes the region's cells in each array. The cost follows the cells found, not the region's size."""
        _, top, left, bottom, right = region
        start, stop = self.between(top, left, bottom, right)
        if left == right or start == stop:
            return slice(start, stop)
        if stop - start <= _SIFTED:
            rows = self.rows[start:stop]
            return ((rows == top) if top == bottom else (rows >= top) & (rows <= bottom)).nonzero()[0] + start
        keys = self._key_view
        lines = np.arange(keys[start] >> ROW_BITS, (keys[stop - 1] >> ROW_BITS) + 1, dtype=np.int64) << ROW_BITS
        starts = self.keys.searchsorted(lines + top)
        counts = self.keys.searchsorted(lines + (bottom + 1)) - starts
        ends = counts.cumsum()
        indexes: NDArray[np.intp] = np.arange(ends[-1]) + (starts - ends + counts).repeat(counts)
        return indexes

    def indexes(self, region: Region) -> NDArray[np.intp]:
        """`select` as an array, for when the indexes themselves are wanted."""
        return as_indexes(self.select(region))

    def value(self, index: int) -> Scalar | None:
        """The saved value of the cell at an index."""
        kind, number = self.kinds.item(index), self.numbers.item(index)
        if kind == NUMBER:
            return number
        if kind == TEXT:
            return self.strings[int(number)]
        if kind == BOOLEAN:
            return bool(number)
        return ERRORS[int(number)] if kind == ERROR else None

    def value_at(self, row: int, column: int) -> Scalar | None:
        index = self.find(row, column)
        return None if index is None else self.value(index)
