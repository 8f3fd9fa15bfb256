"""Which rows or columns a map shows. Where nothing changes for long, the middle of the stretch is one fold."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

ROWS_IN_SIGHT = 22
COLUMNS_IN_SIGHT = 10
"""About what a screen holds. An axis is folded no further than it takes to fit."""

SHORTEST_FOLD = 3
"""A fold is as large as a line, so one of fewer lines than this would hide more than it saves."""


def fold(edges: Iterable[int], last: int, in_sight: int) -> list[int]:
    """The first line of each slot, and then `last + 1`. A slot is one line, or a fold of several.

    `edges` are the lines at which something begins or has just ended. The lines on both sides of one stay in sight.
    """
    cuts = sorted({1, last + 1, *(edge for edge in edges if edge <= last)})
    lengths = np.diff(cuts)
    kept = next((ends for ends in range(in_sight // 2, 1, -1) if _slots(lengths, ends) <= in_sight), 2)
    starts: list[int] = []
    for start, stop in pairwise(cuts):
        if stop - start < 2 * kept + SHORTEST_FOLD:
            starts += range(start, stop)
        else:
            starts += [*range(start, start + kept + 1), *range(stop - kept, stop)]
    return [*starts, last + 1]


def unfolded(starts: list[int]) -> NDArray[np.int64]:
    """The lines that have a slot of their own."""
    lines: NDArray[np.int64] = np.array(starts[:-1], dtype=np.int64)[np.diff(starts) == 1]
    return lines


def _slots(lengths: NDArray[np.int64], kept: int) -> int:
    return int(np.where(lengths < 2 * kept + SHORTEST_FOLD, lengths, 2 * kept + 1).sum())
