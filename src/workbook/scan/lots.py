"""The XML of a batch of sheets, in lots whose tags have been found.

Small sheets are joined into one lot, so that the fixed cost of a few hundred NumPy calls is paid for each megabyte and
not for each sheet.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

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
