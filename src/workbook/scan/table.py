"""The cells of a batch of sheets as parallel arrays, put in the order that `Sheet` keeps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..sheet import CONSTANT, Source
from .buffer import Ints, Mask, ranges


@dataclass(slots=True)
class Table:
    """Changed a field at a time, so that a large sheet is never held twice."""

    sheets: NDArray[np.uint16]
    rows: NDArray[np.int32]
    columns: NDArray[np.uint16]
    kinds: NDArray[np.uint8]
    numbers: NDArray[np.float64]
    formulas: NDArray[np.int32]
    styles: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def blank(cls, sheets: Ints, rows: Ints, columns: Ints) -> Table:
        size = len(rows)
        places = sheets.astype(np.uint16), rows.astype(np.int32), columns.astype(np.uint16)
        formulas = np.full(size, CONSTANT, np.int32)
        return cls(*places, np.zeros(size, np.uint8), np.zeros(size), formulas, np.zeros(size, np.int32))

    @classmethod
    def joined(cls, tables: Iterable[Table]) -> Table:
        """One or more tables end to end. A `bytearray` grows in place, where concatenating would hold all twice."""
        stores = {field.name: bytearray() for field in fields(cls)}
        for table in tables:
            for name, store in stores.items():
                store.extend(getattr(table, name).data)
        return cls(**{name: np.frombuffer(store, getattr(table, name).dtype) for name, store in stores.items()})

    def keep(self, selection: Ints | Mask) -> None:
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name)[selection])

    def keys(self) -> Ints:
        keys = self.sheets.astype(np.intp)
        for field, bits in ((self.columns, 15), (self.rows, 21)):
            keys <<= bits
            keys |= field
        return keys

    def sort(self) -> None:
        """Order by sheet, column and row. Of a cell that is written twice, the later stays."""
        self.keep(np.lexsort((self.columns, self.sheets)))  # a linear radix sort, enough for rows that come in order
        keys = self.keys()
        if not (keys[1:] > keys[:-1]).all():
            order = keys.argsort(kind="stable")
            self.keep(order[np.diff(keys.take(order), append=-1) != 0])

    def with_arrays(self, sources: Sequence[Sequence[Source]], cells_elsewhere: int) -> Table:
        """Point every cell of an array formula's extent to its source, and add those that the file leaves out."""
        arrays = [
            (sheet, pointer, extent.top, extent.left, extent.height, extent.width)
            for sheet, own in enumerate(sources)
            for pointer, (_, _, _, _, extent) in enumerate(own)
            if extent is not None and extent.size > 1
        ]
        if not arrays:
            return self
        sheets, pointers, tops, lefts, heights, widths = np.array(arrays).T
        sizes = heights * widths
        limits.check_cells(cells_elsewhere + int(sizes.sum()))
        tops, heights = tops.repeat(widths), heights.repeat(widths)
        members = Table.blank(sheets.repeat(sizes), ranges(tops, heights), ranges(lefts, widths).repeat(heights))
        members.formulas[:] = pointers.repeat(sizes)
        keys, wanted = self.keys(), members.keys()
        places = keys.searchsorted(wanted)
        saved = keys.take(places, mode="clip") == wanted
        self.formulas[places[saved]] = members.formulas[saved]
        if saved.all():
            return self
        members.keep(~saved)
        whole = Table.joined([self, members])
        whole.sort()
        return whole
