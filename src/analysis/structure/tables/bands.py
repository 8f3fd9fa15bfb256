"""A sheet as bands: runs of rows that look alike, each with its columns as the bits of a few integers.

A ledger of a million rows is a handful of bands, and a question about a whole row is one `&`.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...program.blocks import runs
from ..grid import Grid
from ..roles import FIGURE, PERIOD, SPACE, WORD

_LIMB = 6  # a machine word holds 2**6 columns


class Band(NamedTuple):
    """In each mask, bit `n` stands for column `n`. Cells that hold only spaces are in none."""

    top: int
    bottom: int
    cells: int
    words: int
    periods: int
    figures: int
    bold: int
    shaded: int
    listed: int
    """The cells that lie in some list."""
    cover: int
    """The cells, and all that they are merged with."""

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def is_caption(self) -> bool:
        """Whether it holds one piece of text and nothing else, as titles, notes and section rows do."""
        return self.cells == self.words and not self.cells & (self.cells - 1)

    @property
    def is_heading(self) -> bool:
        """Whether it could name columns. Among many years, a figure is a year with a footnote."""
        return bool(self.words | self.periods) and 3 * self.figures.bit_count() <= self.periods.bit_count()

    def rows(self, top: int, bottom: int) -> Band:
        return self if top == self.top and bottom == self.bottom else Band(top, bottom, *self[2:])

    def within(self, columns: int) -> Band:
        top, bottom, cells, words, periods, figures, bold, shaded, listed, cover = self
        if not cover & ~columns:
            return self
        return Band(
            top, bottom, cells & columns, words & columns, periods & columns, figures & columns,
            bold & columns, shaded & columns, listed & columns, cover & columns,
        )  # fmt: skip


def span(left: int, right: int) -> int:
    """The mask of the columns from `left` to `right`."""
    return (2 << right) - (1 << left)


def leftmost(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def rightmost(mask: int) -> int:
    return mask.bit_length() - 1


def stripes(mask: int) -> Iterator[tuple[int, int]]:
    """The first and last column of each run of set bits."""
    while mask:
        rest = mask & (mask + (mask & -mask))
        yield leftmost(mask), rightmost(mask ^ rest)
        mask = rest


def most(part: int, whole: int) -> bool:
    """Whether more than half of the columns of `whole` are in `part`."""
    return 2 * (part & whole).bit_count() > whole.bit_count()


def deal(bands: Sequence[Band], lefts: Sequence[int]) -> list[list[Band]]:
    """The bands cut into parts that begin at these columns. The cost follows the pieces, not bands times parts."""
    masks = [(1 << stop) - (1 << left) for left, stop in pairwise(lefts)] + [-1 << lefts[-1]]
    parts: list[list[Band]] = [[] for _ in lefts]
    for band in bands:
        rest = band.cells
        while rest:
            at = bisect_right(lefts, leftmost(rest)) - 1
            parts[at].append(band.within(masks[at]))
            rest &= ~masks[at]
    return parts


def find_bands(grid: Grid, listed: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> list[Band]:
    """The bands of the chosen cells, from the top down."""
    sheet, order = grid.sheet, grid.reading_order
    order = order[(chosen & (grid.roles != SPACE))[order]]
    if not len(order):
        return []
    roles, styles = grid.roles[order], sheet.styles[order]
    rows, columns = sheet.rows[order], sheet.columns[order]
    looks = grid.looks
    flags = (
        True,
        roles == WORD,
        roles == PERIOD,
        roles == FIGURE,
        looks.bold[styles],
        looks.shaded[styles],
        listed[order],
    )
    limbs = columns >> _LIMB
    bits = np.uint64(1) << (columns & (1 << _LIMB) - 1).astype(np.uint64)
    firsts, _ = runs((rows[1:] != rows[:-1]) | (limbs[1:] != limbs[:-1]))
    masks = np.stack([np.add.reduceat(bits * flag, firsts) for flag in flags], axis=1)
    rows, limbs = rows[firsts], limbs[firsts]

    merged = _merged_cover(grid)
    firsts, lasts = runs(rows[1:] != rows[:-1])
    counts, numbers = lasts - firsts + 1, rows[firsts]
    above = np.arange(len(rows)) - counts.repeat(counts)  # the same limb one row up, if the two rows have as many
    alike = np.logical_and.reduceat((masks == masks[above]).all(axis=1) & (limbs == limbs[above]), firsts)
    alone = np.isin(numbers, list(merged))
    tops, bottoms = runs(~alike[1:] | (np.diff(counts) != 0) | (np.diff(numbers) != 1) | alone[1:] | alone[:-1])

    bands = []
    places = np.stack([numbers[tops], numbers[bottoms], firsts[tops], lasts[tops], limbs[firsts[tops]]], axis=1)
    for (top, bottom, first, last, limb), found in zip(places.tolist(), masks[firsts[tops]].tolist(), strict=True):
        if limb:
            found = [mask << (limb << _LIMB) for mask in found]
        for at in range(first + 1, last + 1):
            shift = limbs.item(at) << _LIMB
            found = [mask | more << shift for mask, more in zip(found, masks[at].tolist(), strict=True)]
        bands.append(Band._make((top, bottom, *found, found[0] | merged.get(top, 0))))
    return bands


def _merged_cover(grid: Grid) -> dict[int, int]:
    """For each row, the columns under the merged cells that start in it and show something."""
    cover: dict[int, int] = {}
    for (row, _), merge in grid.merges.items():
        if merge.right > merge.left:
            cover[row] = cover.get(row, 0) | span(merge.left, merge.right)
    return cover
