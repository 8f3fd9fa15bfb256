"""The XML of a batch of sheets, in lots whose tags have been found.

Small sheets are joined into one lot, so that the fixed cost of a few hundred NumPy calls is paid for each megabyte and
not for each sheet.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple, Self

import numpy as np

from ..package import CHUNK_BYTES
from .buffer import MARGIN, Ints
from .tags import Tags


class Lot(NamedTuple):
    tags: Tags
    sheets: list[int]
    """For each piece in the lot, the index of its sheet in the batch."""
    sizes: list[int]

    def sheets_of(self, tags: Ints) -> Ints:
        ends = np.cumsum(self.sizes) + MARGIN
        sheets: Ints = np.array(self.sheets).take(ends.searchsorted(self.tags.starts.take(tags), "right"))
        return sheets


_Delivery = SimpleQueue[Lot | Exception | None]


def gathered(parts: Sequence[Iterable[bytes]], respelt: bool) -> Iterator[Lot]:
    sheets: list[int] = []
    pieces: list[bytes] = []
    size = 0

    def lot() -> Lot:
        return Lot(Tags(b"".join(pieces), respelt), sheets, list(map(len, pieces)))

    for sheet, part in enumerate(parts):
        for piece in part:
            if pieces and size + len(piece) > CHUNK_BYTES:
                yield lot()
                sheets, pieces, size = [], [], 0
            sheets.append(sheet)
            pieces.append(piece)
            size += len(piece)
    yield lot()


class Feeder(Thread):
    """Makes each lot while the one before is read, for inflating and finding tags release the interpreter's lock.

    It is no `ThreadPoolExecutor`, which refuses work once the main thread has ended, as it may before a caller's does.
    """

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._orders: SimpleQueue[tuple[Iterator[Lot], _Delivery] | None] = SimpleQueue()

    def __enter__(self) -> Self:
        try:
            self.start()
        except RuntimeError as refusal:
            raise MemoryError("there is no room for a thread") from refusal
        return self

    def __exit__(self, *_: object) -> None:
        self._orders.put(None)
        self.join()

    def ahead(self, lots: Iterator[Lot]) -> Iterator[Lot]:
        """The same lots, of which the first is begun at once.

        Making them must not call lxml: its trees share a table of names with the parsers of the thread that made them.
        """
        delivery: _Delivery = SimpleQueue()
        self._orders.put((lots, delivery))

        def delivered() -> Iterator[Lot]:
            while (lot := delivery.get()) is not None:
                if isinstance(lot, Exception):
                    raise lot
                self._orders.put((lots, delivery))
                yield lot

        return delivered()

    def run(self) -> None:
        for lots, delivery in iter(self._orders.get, None):
            try:
                delivery.put(next(lots, None))
            except Exception as fault:
                delivery.put(fault)
