"""Strands: the stretches of a column or row over which the type does not change for good.

They are what an image is clipped to, so that `A:A` or `R[-1]C` swallows no header and no second table, and on
their own they are the lists that no formula touches. All of it is done on whole arrays.
"""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ...formula import MAX_COLUMN, Region
from ...workbook.sheet import ROW_BITS
from ..program.blocks import runs
from .grid import POSITION, Grid, spread
from .shapes import Axis

LOOSE_GAP = 1
"""The blanks that a list may cross when no filled formula vouches for it."""

STRAYS_IN_A_ROW = 2
"""More unfitting cells together than this are a change for good."""


def expand(grid: Grid) -> NDArray[np.bool_]:
    """The cells that lie in a list by type alone, along either axis."""
    listed = np.zeros(len(grid.sheet), dtype=np.bool_)
    for axis in Axis:
        order, keys = grid.along(axis)
        words = grid.is_word[order]
        joined = (np.diff(keys) <= LOOSE_GAP + 1) & (words[1:] == words[:-1])
        listed[order] |= np.append(joined, False) | np.append(False, joined)
    return listed


def clip(grid: Grid, axis: Axis, images: Collection[Region]) -> list[Region]:
    """The lists within some upright regions: trimmed to non-empty cells, and cut where the type changes for good."""
    order, keys = grid.along(axis)
    if len(keys) < 2:
        return []
    top, left, bottom, right = np.array([image[1:] for image in images], dtype=np.int64).T
    owners, lines = spread(left, right)
    first = keys.searchsorted(lines << ROW_BITS | top[owners])
    last = keys.searchsorted(lines << ROW_BITS | bottom[owners], side="right") - 1
    whole = (bottom - top + 1 >= MAX_COLUMN)[owners] & (top == 1)[owners]  # `A:A` says nothing of where lists end

    def read_together(chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each cell and the next, whether one of the chosen images holds both."""
        chosen = chosen & (first < last)
        opened = np.bincount(first[chosen], minlength=len(keys)) - np.bincount(last[chosen], minlength=len(keys))
        return opened.cumsum()[:-1] > 0

    steps = np.diff(keys)
    joined = read_together(~whole)
    if whole.any():
        joined |= read_together(whole) & (steps <= LOOSE_GAP + 1)
    starts, ends = runs(~joined | _changes_for_good(grid.is_word[order], steps))
    starts, ends = keys[starts[starts < ends]], keys[ends[starts < ends]]
    return _bundled(grid.sheet.name, starts >> ROW_BITS, starts & POSITION, ends & POSITION)


def _changes_for_good(words: NDArray[np.bool_], steps: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Between each cell and the next. A word or two right among figures is a stray; after a blank it is a header."""
    changes: NDArray[np.bool_] = words[1:] != words[:-1]
    places = changes.nonzero()[0]
    into, out = places[:-1], places[1:]
    stray = words[out] & (out - into <= STRAYS_IN_A_ROW) & (steps[into] == 1) & (steps[out] == 1)
    changes[into[stray]] = changes[out[stray]] = False
    return changes


def _bundled(sheet: str, lines: NDArray[np.int64], tops: NDArray[np.int64], bottoms: NDArray[np.int64]) -> list[Region]:
    """Lists of one extent in neighbouring lines, as one rectangle."""
    if not len(lines):
        return []
    order = np.lexsort((lines, bottoms, tops))
    lines, tops, bottoms = lines[order], tops[order], bottoms[order]
    first, last = runs((np.diff(lines) != 1) | (tops[1:] != tops[:-1]) | (bottoms[1:] != bottoms[:-1]))
    boxes = np.stack([tops[first], lines[first], bottoms[first], lines[last]], axis=1).tolist()
    return [Region(sheet, top, left, bottom, right) for top, left, bottom, right in boxes]
