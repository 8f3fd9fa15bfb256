"""A thread that makes each lot while the one before is read. Inflating and finding tags release the interpreter's lock.

It is no `ThreadPoolExecutor`, which refuses work once the main thread has ended, as it may before a caller's does.
"""

from __future__ import annotations

from collections.abc import Iterator
from queue import SimpleQueue
from threading import Thread
from typing import Self

from .lots import Lot

_Delivery = SimpleQueue[Lot | Exception | None]


class Feeder(Thread):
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
