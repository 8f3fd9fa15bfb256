"""How alike two lines are. A line is a bag of tokens, one for each of its cells.

Tokens and signatures are hashes. A collision could spoil an alignment, but never hide an edit.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....workbook.sheet import ROW_BITS
from ..contents import Integers, rows_of

ALIKE = 0.4
"""The share of their cells that two lines must have in common. A row of two cells with one edited passes."""

SAMPLE = 4096
"""Distinct tokens from which likeness is estimated, for an error of a few hundredths."""


def mix(values: Integers, salt: Integers | int = 0) -> Integers:
    """A hash of each pair, by two rounds of multiplying and folding."""
    bits = values.astype(np.uint64)
    bits ^= bits >> np.uint64(32)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits += np.asarray(salt, dtype=np.int64).view(np.uint64)
    bits ^= bits >> np.uint64(29)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(32)
    return bits.view(np.int64)


class Lines:
    """Lines 0 to `count` - 1. Line 0 is no part of a sheet; it is empty, and gives every alignment a start."""

    def __init__(self, lines: Integers, tokens: Integers) -> None:
        self.lines, self.tokens = lines, tokens
        self.sizes = np.bincount(lines, minlength=1)
        self.count = len(self.sizes)

    @cached_property
    def signatures(self) -> Integers:
        """Equal for equal lines, and 0 for an empty one."""
        sums = np.zeros(self.count, dtype=np.int64)
        np.add.at(sums, self.lines, self.tokens)
        return sums

    @cached_property
    def _by_line(self) -> tuple[Integers, Integers, Integers]:
        order = self.lines.argsort(kind="stable")
        return self.lines[order], self.tokens[order], np.concatenate(([0], self.sizes.cumsum()))

    def between(self, start: int, stop: int) -> tuple[Integers, Integers]:
        """The tokens of some lines, and their lines counted from `start`."""
        lines, tokens, offsets = self._by_line
        chosen = slice(offsets[start], offsets[stop])
        return tokens[chosen], lines[chosen] - start

    def only(self, lines: Integers) -> Lines:
        """With the other lines emptied, and each token once in a line."""
        chosen = np.isin(self.lines, lines)
        both = np.sort(self.tokens[chosen] << ROW_BITS | self.lines[chosen])
        both = both[np.diff(both, prepend=0) != 0]
        return Lines(rows_of(both), both >> ROW_BITS)


def unique_pairs(old: Integers, new: Integers) -> tuple[Integers, Integers]:
    """The positions in each of the values that occur exactly once in both, in no particular order."""
    values = np.concatenate((old, new))
    order = values.argsort()
    same = np.concatenate(([False], np.diff(values[order]) == 0, [False]))
    twice = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
    first, second = np.minimum(order[twice], order[twice + 1]), np.maximum(order[twice], order[twice + 1])
    across = (first < len(old)) & (second >= len(old))
    return first[across], second[across] - len(old)


def equal_pairs(old: Integers, new: Integers) -> tuple[Integers, Integers]:
    """Positions that pair the nth occurrence of each value in one with its nth in the other."""

    def numbered(values: Integers) -> Integers:
        order = values.argsort(kind="stable")
        nth = np.empty_like(values)
        nth[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
        return mix(values, nth)

    return unique_pairs(numbered(old), numbered(new))


def similar_pairs(old: Lines, new: Lines) -> tuple[Integers, Integers]:
    """Lines that share a token which no other line has, such as a key or a header, and are alike in the rest."""
    here, there = unique_pairs(old.tokens, new.tokens)
    pairs, votes = np.unique(old.lines[here] * new.count + new.lines[there], return_counts=True)
    sources, targets = np.divmod(pairs[(-votes).argsort(kind="stable")], new.count)
    best = np.intersect1d(np.unique(sources, return_index=True)[1], np.unique(targets, return_index=True)[1])
    sources, targets = sources[best], targets[best]
    alike = likeness(old, new, sources, targets) >= ALIKE
    return sources[alike], targets[alike]


def likeness(old: Lines, new: Lines, sources: Integers, targets: Integers) -> NDArray[np.float64]:
    """For each pair of lines, the share of their tokens that the other has too."""
    partner = np.zeros(old.count, dtype=np.int64)
    partner[sources] = targets
    ours, theirs = mix(old.tokens, partner[old.lines]), np.sort(mix(new.tokens, new.lines))
    if not len(theirs):
        return np.zeros(len(sources))
    order = ours.argsort()
    found = theirs[theirs.searchsorted(ours[order]).clip(max=len(theirs) - 1)] == ours[order]
    shared = np.minimum(np.bincount(old.lines[order[found]], minlength=old.count)[sources], new.sizes[targets])
    return np.asarray(2 * shared / (old.sizes[sources] + new.sizes[targets]).clip(min=1))


def likeness_table(
    old: tuple[Integers, Integers], new: tuple[Integers, Integers], shape: tuple[int, int]
) -> NDArray[np.float64]:
    """The same for every pair of a few lines, given as tokens and their lines, over a sample of the distinct tokens."""
    sample = np.unique(np.concatenate((old[0], new[0])))[:SAMPLE]
    holds = [np.zeros((count, len(sample) + 1)) for count in shape]
    for table, (tokens, lines) in zip(holds, (old, new), strict=True):
        table[lines, sample.searchsorted(tokens)] = 1
    ours, theirs = holds[0][:, :-1], holds[1][:, :-1]
    sizes = ours.sum(axis=1)[:, None] + theirs.sum(axis=1)
    return np.asarray(2 * np.einsum("it,jt->ij", ours, theirs) / sizes.clip(min=1))
