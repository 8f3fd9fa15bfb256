"""Strands: the stretches of a column or row over which the type does not change for good.

They are what an image is clipped to, so that `A:A` or `R[-1]C` swallows no header and no second table, and on
their own they are the lists that no formula touches. All of it is done on whole arrays.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...formula import MAX_COLUMN
from .atlas import Atlas, Flags, Numbers, Walk, either_end, spread, strips
from .shapes import Axis

STRAYS_IN_A_ROW = 2
"""More unfitting cells together than this are a change for good."""

_BEYOND = np.iinfo(np.int64).max


class Strands:
    """Lists along one axis. Two that touch are one."""

    def __init__(self, walk: Walk, links: Flags) -> None:
        self._walk, self._members = walk, either_end(links)
        self.links: Flags = links | (walk.touching & self._members[1:] & self._members[:-1])
        """For each cell of the walk and the next, whether one list holds both."""
        bounded = np.concatenate(([False], self.links, [False]))
        edges = (bounded[1:] != bounded[:-1]).nonzero()[0]
        self._firsts = np.append(walk.keys[edges[::2]], _BEYOND)
        self._lasts = walk.keys[edges[1::2]]

    @cached_property
    def members(self) -> Flags:
        """For each cell of the atlas, whether it is in a list."""
        return self._walk.restored(self._members)

    def cover(self, ends: Numbers, steps: Numbers | int) -> Flags:
        """For each key, whether one list runs all the way to it from so many steps before."""
        found: Flags = self._firsts[self._lasts.searchsorted(ends)] <= ends - steps
        return found


def expand(atlas: Atlas) -> Flags:
    """The cells that lie in a list by type alone, along either axis."""
    listed = np.zeros(len(atlas.roles), dtype=np.bool_)
    for axis, walk in atlas.walks.items():
        words = atlas.words[axis]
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
        # Starts and ends sorted apart make other intervals, but the same union.
        starts, ends = np.sort(first[chosen]), np.sort(stop[chosen] - 1)
        starts[1:] = np.maximum(starts[1:], ends[:-1])
        return spread(np.ones(len(starts), dtype=np.bool_), starts, ends, len(walk.touching), False)

    joined = read_together(~whole)
    if whole.any():
        joined |= read_together(whole) & walk.near
    return joined & ~_changes_for_good(atlas.words[axis], walk.touching)


def _changes_for_good(words: Flags, touching: Flags) -> Flags:
    """Between each cell and the next. A word or two right among figures is a stray; after a blank it is a header."""
    changes: Flags = words[1:] != words[:-1]
    places = changes.nonzero()[0]
    into, out = places[:-1], places[1:]
    stray = words[out] & (out - into <= STRAYS_IN_A_ROW) & touching[into] & touching[out]
    changes[into[stray]] = changes[out[stray]] = False
    return changes
