"""Strands: the stretches of a column or row over which the type does not change for good.

They are what an image is clipped to, so that `A:A` or `R[-1]C` swallows no header and no second table, and on
their own they are the lists that no formula touches. All of it is done on whole arrays.
"""

from __future__ import annotations

import numpy as np

from ...formula import MAX_COLUMN
from ...workbook.sheet import ROW_BITS
from .atlas import Atlas, Flags, Numbers, Walk, either_end, strips
from .shapes import Axis

STRAYS_IN_A_ROW = 2
"""More unfitting cells together than this are a change for good."""

_BEYOND = np.iinfo(np.int64).max


class Strands:
    """Lists along one axis. Two that touch are one."""

    def __init__(self, walk: Walk, links: Flags) -> None:
        members = either_end(links)
        self.links: Flags = links | (walk.touching & members[1:] & members[:-1])
        """For each cell of the walk and the next, whether one list holds both."""
        self.members = walk.ends(links)
        """For each cell of the atlas, whether it is in a list."""
        edges = np.diff(self.links, prepend=False, append=False).nonzero()[0]
        self._firsts = np.append(walk.keys[edges[::2]], _BEYOND)
        self._lasts = walk.keys[edges[1::2]]

    def cover(self, sheet: Numbers | int, top: Numbers | int, line: Numbers, bottom: Numbers | int) -> Flags:
        """For each line, whether one list runs all the way from `top` to `bottom`."""
        base = (sheet << ROW_BITS | line) << ROW_BITS
        found: Flags = self._firsts[self._lasts.searchsorted(base | bottom)] <= base | top
        return found


def expand(atlas: Atlas) -> Flags:
    """The cells that lie in a list by type alone, along either axis."""
    listed = np.zeros(len(atlas.roles), dtype=np.bool_)
    for walk in atlas.walks.values():
        words = atlas.is_word[walk.order]
        listed |= walk.ends(walk.near & (words[1:] == words[:-1]))
    return listed


def clip(atlas: Atlas, axis: Axis, images: Numbers) -> Flags:
    """The links within some upright boxes: between their non-empty cells, unless the type changes for good."""
    walk = atlas.walks[axis]
    owners, first, stop = strips(walk.keys, images)
    _, top, _, bottom, _ = images
    whole = ((bottom >= MAX_COLUMN) & (top == 1))[owners]  # `A:A` says nothing of where lists end

    def read_together(chosen: Flags) -> Flags:
        """For each cell and the next, whether one of the chosen images holds both."""
        chosen = chosen & (first + 1 < stop)
        opened = np.bincount(first[chosen], minlength=len(walk.keys))
        opened -= np.bincount(stop[chosen] - 1, minlength=len(walk.keys))
        return opened.cumsum(out=opened)[:-1] > 0

    joined = read_together(~whole)
    if whole.any():
        joined |= read_together(whole) & walk.near
    return joined & ~_changes_for_good(atlas.is_word[walk.order], walk.touching)


def _changes_for_good(words: Flags, touching: Flags) -> Flags:
    """Between each cell and the next. A word or two right among figures is a stray; after a blank it is a header."""
    changes: Flags = words[1:] != words[:-1]
    places = changes.nonzero()[0]
    into, out = places[:-1], places[1:]
    stray = words[out] & (out - into <= STRAYS_IN_A_ROW) & touching[into] & touching[out]
    changes[into[stray]] = changes[out[stray]] = False
    return changes
