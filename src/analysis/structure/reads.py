"""What every formula block reads, as arrays, so that the images of thousands of blocks take a few NumPy calls."""

from __future__ import annotations

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...formula import MAX_COLUMN, MAX_ROW
from .atlas import Atlas, Flags, Numbers
from .shapes import DOWN, Axis

_TRANSPOSED = [0, 2, 1, 4, 3]
_BY_CORNER = [0, 2, 1, 3]  # from top, bottom, left, right
_LIMITS = np.array([[MAX_ROW], [MAX_COLUMN]] * 2)


def upright(boxes: Numbers, axis: Axis) -> Numbers:
    """The boxes turned so that lists on this axis run down them."""
    return boxes if axis is DOWN else boxes[_TRANSPOSED]


class Reads(NamedTuple):
    """An entry for each reference of each block, in the order of the blocks."""

    blocks: Numbers
    ends: Numbers
    """Boxes as the references spell them: each edge is a line, or an offset from the formula's own."""
    moving: Flags
    """For each field of those, whether it is an offset."""

    @classmethod
    def of(cls, atlas: Atlas) -> Reads:
        precedents = atlas.program.precedents
        own = [precedents(block).reads for block in atlas.program.blocks]
        reads = list(chain.from_iterable(own))
        ends = chain.from_iterable([read.rows + read.columns for read in reads])
        table = np.fromiter(chain.from_iterable(ends), np.int64, 8 * len(reads)).reshape(-1, 4, 2).T[:, _BY_CORNER]
        sheets = np.array([[atlas.numbers[read.sheet] for read in reads]], dtype=np.int64)
        moving = np.concatenate([np.zeros_like(sheets, dtype=np.bool_), table[1] == 0])
        return cls(np.arange(len(own)).repeat(list(map(len, own))), np.concatenate([sheets, table[0]]), moving)

    def only(self, chosen: Flags | NDArray[np.intp]) -> Reads:
        return Reads(self.blocks[chosen], self.ends[:, chosen], self.moving[:, chosen])

    def over(self, origins: Numbers) -> Numbers:
        """The box that each reads from a box of formula cells, as far as it lies on the sheet."""
        ends, moving = self.ends[1:].reshape(2, 2, -1), self.moving[1:].reshape(2, 2, -1)
        low, high = (ends + moving * origins[1:3]).min(axis=0), (ends + moving * origins[3:]).max(axis=0)
        return np.concatenate([self.ends[:1], np.minimum(np.maximum(np.concatenate([low, high]), 1), _LIMITS)])

    def extends(self, axis: Axis) -> Flags:
        """Whether each is written as a range along an axis."""
        first, last = (1, 3) if axis is DOWN else (2, 4)
        found: Flags = (self.ends[first] != self.ends[last]) | (self.moving[first] != self.moving[last])
        return found

    def slides(self, axis: Axis) -> Flags:
        """Whether each changes as the formula is filled along an axis."""
        found: Flags = self.moving[1] | self.moving[3] if axis is DOWN else self.moving[2] | self.moving[4]
        return found
