"""Ways to pair the lines between two that are already paired. Each gives pairs in order, at near linear cost."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..contents import Integers
from .evidence import ALIKE, Lines, likeness_table, mix, unique_pairs

MOST_COMPARISONS = 4096
"""The largest gap, as old lines times new, in which every pair is weighed."""

FIRST_LOOK = 64
"""How many lines a search tries first. It doubles from there, so its cost follows the distance found."""


class Gap(NamedTuple):
    old: int
    old_stop: int
    new: int
    new_stop: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.old_stop - self.old, self.new_stop - self.new

    def signatures(self, old: Lines, new: Lines) -> tuple[Integers, Integers]:
        return old.signatures[self.old : self.old_stop], new.signatures[self.new : self.new_stop]


Pairs = Iterator[tuple[Integers | int, Integers | int]]
"""Old and new lines, counted from the start of the gap."""


def equal_ends(old: Lines, new: Lines, gap: Gap) -> Pairs:
    ours, theirs = gap.signatures(old, new)
    head = common_length(ours, theirs)
    tail = common_length(ours[head:][::-1], theirs[head:][::-1])
    yield np.arange(head), np.arange(head)
    yield np.arange(len(ours) - tail, len(ours)), np.arange(len(theirs) - tail, len(theirs))


def unique_lines(old: Lines, new: Lines, gap: Gap) -> Pairs:
    """Lines that occur once on each side of the gap, as in patience diff."""
    ours, theirs = gap.signatures(old, new)
    sources, targets = unique_pairs(ours, theirs)
    order = sources.argsort()
    order = order[ours[sources[order]] != 0]
    order = order[longest_rise(targets[order])]
    yield sources[order], targets[order]


def equal_stretches(old: Lines, new: Lines, gap: Gap, width: int) -> Pairs:
    """For lines that repeat: after each difference, go on from the nearest place where `width` lines agree."""
    if min(gap.shape) < width:
        return
    ours, theirs = gap.signatures(old, new)
    our_windows, their_windows = _windows(ours, width), _windows(theirs, width)
    source = target = 0
    while skips := _nearest_agreement(our_windows[source:], their_windows[target:]):
        source, target = source + skips[0], target + skips[1]
        length = max(1, common_length(ours[source:], theirs[target:]))
        yield np.arange(source, source + length), np.arange(target, target + length)
        source, target = source + length, target + length


def alike_lines(old: Lines, new: Lines, gap: Gap) -> Pairs:
    """The pairs in order with the greatest likeness in all, by dynamic programming."""
    height, width = gap.shape
    if height * width > MOST_COMPARISONS:
        return
    table = likeness_table(old.between(*gap[:2]), new.between(*gap[2:]), gap.shape)
    gains = np.where(table >= ALIKE, (table * 1000).round(), -1)
    best = np.zeros((height + 1, width + 1))
    for source in reversed(range(height)):
        choices = np.maximum(best[source + 1, :-1], best[source + 1, 1:] + gains[source])
        best[source, :-1] = np.maximum.accumulate(choices[::-1])[::-1]
    source = target = 0
    while source < height and target < width:
        if best[source, target] == best[source + 1, target + 1] + max(0, gains[source, target]):
            if gains[source, target] > 0:
                yield source, target
            source, target = source + 1, target + 1
        elif best[source, target] == best[source + 1, target]:
            source += 1
        else:
            target += 1


def common_length(ours: Integers, theirs: Integers) -> int:
    """How many values agree from the start."""
    most, look = min(len(ours), len(theirs)), FIRST_LOOK
    while True:
        look = min(look, most)
        if len(differing := (ours[:look] != theirs[:look]).nonzero()[0]):
            return int(differing[0])
        if look == most:
            return most
        look *= 2


def longest_rise(values: Integers) -> NDArray[np.bool_]:
    """Which of some distinct values make up a longest increasing subsequence."""
    if (np.diff(values) > 0).all():
        return np.ones(len(values), dtype=bool)
    tails: list[int] = []
    lengths = []
    for value in values.tolist():
        lengths.append(at := bisect_left(tails, value))
        tails[at : at + 1] = [value]
    chosen, wanted = np.zeros(len(values), dtype=bool), len(tails) - 1
    for at in reversed(range(len(values))):
        if lengths[at] == wanted:
            chosen[at], wanted = True, wanted - 1
    return chosen


def _windows(signatures: Integers, width: int) -> Integers:
    """A hash of the lines from each position on. `width` is a power of two."""
    step = 1
    while step < width:
        signatures, step = mix(signatures[:-step], signatures[step:]), step * 2
    return signatures


def _nearest_agreement(ours: Integers, theirs: Integers) -> tuple[int, int] | None:
    """The fewest windows to skip on each side. Skipping as many on both wins a tie: it needs no insertion."""
    look = FIRST_LOOK
    while len(ours) and len(theirs):
        shared, sources, targets = np.intersect1d(ours[:look], theirs[:look], return_indices=True)
        if len(shared := np.flatnonzero(shared)):  # a window of empty lines hashes to 0, and proves nothing
            at = shared[np.maximum(sources, targets)[shared].argmin()]
            source, target = int(sources[at]), int(targets[at])
            far = max(source, target)
            level = far < min(len(ours), len(theirs)) and ours[far] == theirs[far]
            return (far, far) if level else (source, target)
        if look >= max(len(ours), len(theirs)):
            break
        look *= 2
    return None
