"""A sheet as bands: runs of rows that look alike, each with its columns as the bits of a few integers.

A ledger of a million rows is a handful of bands, and a question about a whole row is one `&`.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ....workbook.sheet import ROW_BITS
from ...program.blocks import runs
from ..atlas import Atlas, Flags
from ..grid import POSITION
from ..roles import FIGURE, PERIOD, PLACEHOLDER, SPACE, WORD
from ..shapes import ACROSS

_LIMB = 6  # a machine word holds 2**6 columns
_WHITE = (None, "FFFFFF", "theme 0")
_TRAITS = 7
_OF_ROLE = np.array([1 | {WORD: 2, PERIOD: 4, FIGURE: 8}.get(role, 0) for role in range(PLACEHOLDER + 1)], np.uint8)


class Band:
    """In each mask, bit `n` stands for column `n`. Cells that hold only spaces are in none. It is never changed."""

    __slots__ = (
        "bold", "bottom", "cells", "cover", "figures", "height", "is_caption", "is_heading", "listed", "periods",
        "shaded", "top", "words",
    )  # fmt: skip

    def __init__(
        self, top: int, bottom: int, cells: int, words: int, periods: int, figures: int, bold: int, shaded: int,
        listed: int, cover: int,
    ) -> None:  # fmt: skip
        self.top, self.bottom, self.height = top, bottom, bottom - top + 1
        self.cells, self.words, self.periods = cells, words, periods
        self.figures, self.bold, self.shaded = figures, bold, shaded
        self.listed = listed
        """The cells that lie in some list."""
        self.cover = cells | cover
        """The cells, and all that they are merged with."""
        self.is_caption = cells == words and not cells & (cells - 1)
        """Whether it holds one piece of text and nothing else, as titles, notes and section rows do."""
        self.is_heading = 3 * figures.bit_count() <= periods.bit_count() if figures else words | periods != 0
        """Whether it could name columns. Among many years, a figure is a year with a footnote."""

    def rows(self, top: int, bottom: int) -> Band:
        if top == self.top and bottom == self.bottom:
            return self
        return Band(
            top, bottom, self.cells, self.words, self.periods, self.figures, self.bold, self.shaded, self.listed,
            self.cover,
        )  # fmt: skip

    def within(self, columns: int) -> Band:
        if not self.cover & ~columns:
            return self
        return Band(
            self.top, self.bottom, self.cells & columns, self.words & columns, self.periods & columns,
            self.figures & columns, self.bold & columns, self.shaded & columns, self.listed & columns,
            self.cover & columns,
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
            at = bisect_right(lefts, (rest & -rest).bit_length() - 1) - 1
            parts[at].append(band.within(masks[at]))
            rest &= ~masks[at]
    return parts


def find_bands(atlas: Atlas, listed: Flags, chosen: Flags) -> list[list[Band]]:
    """For each sheet, the bands of the chosen cells from the top down."""
    bands: list[list[Band]] = [[] for _ in atlas.grids]
    order, keys, _, _ = atlas.walks[ACROSS]
    traits = _traits(atlas, listed, chosen)[order]
    if not traits.all():
        keys, traits = keys[traits != 0], traits[traits != 0]
    if not len(keys):
        return bands
    firsts, _ = runs(keys[1:] ^ keys[:-1] >= 1 << _LIMB)
    shifts = keys.astype(np.uint8) & (1 << _LIMB) - 1
    masks = np.empty((len(firsts), _TRAITS), np.uint64)
    for at in range(_TRAITS):
        masks[:, at] = np.add.reduceat(np.left_shift(traits >> at & 1, shifts, dtype=np.uint64), firsts)
    rows, limbs = keys[firsts] >> ROW_BITS, (keys[firsts] & POSITION) >> _LIMB

    merged = _merged_cover(atlas)
    firsts, lasts = runs(rows[1:] != rows[:-1])
    counts, numbers = lasts - firsts + 1, rows[firsts]
    above = np.arange(len(rows)) - counts.repeat(counts)  # the same limb one row up, if the two rows have as many
    alike = np.logical_and.reduceat((masks == masks[above]).all(axis=1) & (limbs == limbs[above]), firsts)
    lines = np.array([*sorted(merged), len(atlas.grids) << ROW_BITS])  # the last is past every row
    alone = lines[lines.searchsorted(numbers)] == numbers
    tops, bottoms = runs(~alike[1:] | (np.diff(counts) != 0) | (np.diff(numbers) != 1) | alone[1:] | alone[:-1])

    places = np.stack([numbers[tops], numbers[bottoms], firsts[tops], lasts[tops], limbs[firsts[tops]]], axis=1)
    for (top, bottom, first, last, limb), found in zip(places.tolist(), masks[firsts[tops]].tolist(), strict=True):
        if limb:
            found = [mask << (limb << _LIMB) for mask in found]
        while first < last:
            first += 1
            shift = limbs.item(first) << _LIMB
            found = [mask | more << shift for mask, more in zip(found, masks[first].tolist(), strict=True)]
        found.append(merged.get(top, 0))
        bands[top >> ROW_BITS].append(Band(top & POSITION, bottom & POSITION, *found))
    return bands


def _traits(atlas: Atlas, listed: Flags, chosen: Flags) -> NDArray[np.uint8]:
    """For each cell a bit for each mask of a band that it is in, from `cells` to `listed`."""
    styles = atlas.program.workbook.styles
    looks = np.array([style.bold << 4 | (style.fill not in _WHITE) << 5 for style in styles], dtype=np.uint8)
    traits = _OF_ROLE.take(atlas.roles) | looks.take(atlas.styles) | listed.view(np.uint8) << 6
    shown: NDArray[np.uint8] = traits * (chosen & (atlas.roles != SPACE))
    return shown


def _merged_cover(atlas: Atlas) -> dict[int, int]:
    """For each row of the atlas, the columns under the merged cells that start in it and show something."""
    cover: dict[int, int] = {}
    for number, grid in enumerate(atlas.grids):
        for _, row, left, _, right in grid.merges.values():
            if right > left:
                line = number << ROW_BITS | row
                cover[line] = cover.get(line, 0) | span(left, right)
    return cover
