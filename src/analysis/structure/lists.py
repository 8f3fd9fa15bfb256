"""The first two steps of the structure fixpoint: seed and propagate.

The state maps each axis to the region that its lists cover, blanks included. A list starts and ends in a cell, so
that region is held as a set of links: one bit for each cell and the next in its line. The state only grows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...formula import MAX_COLUMN
from ...lattice import Lattice, solve
from .atlas import Atlas, Flags, Numbers, key
from .reads import Reads, upright
from .shapes import Axis
from .strands import Strands, clip

WIDEST_BUNDLE = 64
"""A read wider than this across its lists is a field of cells, which types describe as well and more cheaply."""


class Steps(Flag):
    """Which steps run. Tests and benchmarks leave one out to show what it is worth."""

    SEED = auto()
    PROPAGATE = auto()
    EXPAND = auto()
    GROUP = auto()
    ALL = SEED | PROPAGATE | EXPAND | GROUP


class Links(Lattice[int]):
    """Sets of links as the bits of an integer, by inclusion."""

    bottom, top = 0, -1

    def join(self, a: int, b: int) -> int:
        return a | b


class Rule(NamedTuple):
    """Along one axis, either every block as it stands, or the blocks that the lists so far join across gaps."""

    axis: Axis
    bridging: bool


def formula_lists(atlas: Atlas, reads: Reads, steps: Steps) -> dict[Axis, Strands]:
    """The lists that formulas vouch for: repeated patterns, and whatever those read."""
    propagating = Steps.PROPAGATE in steps and len(reads.blocks) > 0
    breaks = _breaks(atlas) if propagating else {}

    @lru_cache(maxsize=len(Axis))  # the last state that a rule read is usually the answer
    def strands(axis: Axis, bits: int) -> Strands:
        walk = atlas.walks[axis]
        packed = np.frombuffer(bits.to_bytes(len(walk.touching) // 8 + 1, "little"), dtype=np.uint8)
        return Strands(walk, np.unpackbits(packed, count=len(walk.touching), bitorder="little").view(np.bool_))

    def lists(rule: Rule, state: Callable[[Axis], int]) -> Iterator[Flags]:
        axis = rule.axis
        if not rule.bridging:
            if Steps.SEED in steps:
                yield _seed(atlas, axis)
            if propagating:
                yield _propagate(atlas, axis, reads, atlas.boxes)
        elif axis in breaks and breaks[axis].waiting.any():
            waiting, spans = breaks[axis]
            sheet, top, line, bottom, _ = upright(spans, axis)
            bridged = waiting & strands(axis, state(axis)).cover(key(sheet, line, bottom), bottom - top)
            if bridged.any():
                waiting &= ~bridged  # each is passed on once
                yield _propagate(atlas, axis, reads.only(bridged[reads.blocks]), spans)

    def transfer(rule: Rule, state: Callable[[Axis], int]) -> Iterator[tuple[Axis, int]]:
        for links in lists(rule, state):
            yield rule.axis, int.from_bytes(np.packbits(links, bitorder="little").tobytes(), "little")

    state = solve(Links(), [Rule(axis, bridging) for bridging in (False, True) for axis in Axis], transfer)
    return {axis: strands(axis, state.get(axis, 0)) for axis in Axis}


def _seed(atlas: Atlas, axis: Axis) -> Flags:
    """A pattern repeated along an axis is a list."""
    walk = atlas.walks[axis]
    owners = atlas.owners[walk.order]
    links: Flags = walk.touching & (owners[1:] == owners[:-1]) & (owners[1:] >= 0)
    return links


def _propagate(atlas: Atlas, axis: Axis, reads: Reads, filled: Numbers) -> Flags:
    """The image of a list through each reference is a list, and so is a range that one formula reads whole.

    `filled` has a box for each block.
    """
    origins = filled[:, reads.blocks]
    firsts = origins[[0, 1, 2, 1, 2]]
    origins = np.where(atlas.spans[reads.blocks], firsts, origins)
    _, top, _, bottom, _ = upright(origins, axis)
    slides = (top < bottom) & reads.slides(axis)
    _, top, left, bottom, right = upright(reads.over(firsts), axis)
    long = reads.extends(axis) & (bottom - top >= np.maximum(1, right - left)) & (right - left + 1 < MAX_COLUMN)
    images = upright(reads.over(origins), axis)
    return clip(atlas, axis, images[:, (slides | long) & (images[4] - images[2] < WIDEST_BUNDLE)])


class Breaks(NamedTuple):
    """Where a pattern stops and then goes on in the same lines. Whether that is one list depends on the state."""

    waiting: Flags
    """For each block, whether it goes on from an earlier one."""
    spans: Numbers
    """For each block that does, the box from that one to its own end."""


def _breaks(atlas: Atlas) -> dict[Axis, Breaks]:
    patterns = np.array([block.pattern.number if block.pattern else -1 for block in atlas.program.blocks])
    return {axis: _breaks_along(atlas, axis, patterns) for axis in Axis}


def _breaks_along(atlas: Atlas, axis: Axis, patterns: Numbers) -> Breaks:
    spans = upright(atlas.boxes, axis).copy()
    kinds = np.stack([patterns, spans[0], spans[2], spans[4]])
    order = np.lexsort(kinds)
    follows = (kinds[:, order[1:]] == kinds[:, order[:-1]]).all(axis=0) & ~atlas.spans[order[1:]]
    earlier, later = order[:-1][follows], order[1:][follows]
    spans[1, later] = spans[1, earlier]
    waiting = np.zeros(len(order), dtype=np.bool_)
    waiting[later] = True
    return Breaks(waiting, upright(spans, axis))
