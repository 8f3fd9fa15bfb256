"""Pair the lines of two versions along one axis, from the strongest evidence to the weakest.

A fixed number of passes, each near linear, so that no sheet makes it quadratic.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....analysis.program.blocks import runs
from ..contents import Integers
from .evidence import Lines, equal_pairs, similar_pairs, unique_pairs
from .gaps import Gap, Pairs, alike_lines, equal_ends, equal_stretches, longest_rise, unique_lines
from .line_map import ENDLESS, LineMap, Run

UNPAIRED = -1

LONG_STRETCH, SHORT_STRETCH = 32, 4
"""Lines that must agree where single ones repeat. The long one is no accident even in a column of yes and no."""

MANY_GAPS = 200
"""Past this many, a gap with as many old lines as new is taken to be edits in place, and not searched."""


class Matching(NamedTuple):
    lines: LineMap
    recognised: Integers
    """The old lines that were paired by their contents, and not merely by their place."""
    shuffled: bool
    """Whether some were sorted. Those are paired by place."""


def match_lines(old: Lines, new: Lines, most_moves: int) -> Matching:
    """Lines out of order were moved, or, where that takes more than `most_moves`, sorted."""
    matcher = _Matcher(old, new)
    matcher.search(equal_ends)
    if matcher.repetitive():
        matcher.search(partial(equal_stretches, width=LONG_STRETCH))
    matcher.anchor(most_moves)
    if not matcher.shuffled:
        for method in (unique_lines, partial(equal_stretches, width=SHORT_STRETCH), alike_lines):
            matcher.search(equal_ends)
            matcher.search(method)
        matcher.search(equal_ends)
    return matcher.finish()


class _Matcher:
    def __init__(self, old: Lines, new: Lines) -> None:
        self.old, self.new = old, new
        self.kept = np.full(old.count, UNPAIRED)
        """The new line for each old one, rising."""
        self.kept[0] = 0
        self.displaced = np.full(old.count, UNPAIRED)
        """The same for lines that are out of that order."""
        self.shuffled = False

    def free(self) -> tuple[Integers, Integers]:
        """The lines of each side that have no partner yet."""
        taken = np.zeros(self.new.count + 1, dtype=bool)
        taken[self.kept] = taken[self.displaced] = True
        return np.flatnonzero(np.maximum(self.kept, self.displaced) == UNPAIRED), np.flatnonzero(~taken[:-1])

    def gaps(self) -> Integers:
        """A row for each `Gap` with lines on both sides."""
        sources = np.append(np.flatnonzero(self.kept != UNPAIRED), self.old.count)
        targets = np.append(self.kept[sources[:-1]], self.new.count)
        at = np.flatnonzero((np.diff(sources) > 1) & (np.diff(targets) > 1))
        return np.stack([sources[at] + 1, sources[at + 1], targets[at] + 1, targets[at + 1]], axis=1)

    def search(self, method: Callable[[Lines, Lines, Gap], Pairs]) -> None:
        gaps = self.gaps()
        if len(gaps) > MANY_GAPS:
            gaps = gaps[gaps[:, 1] - gaps[:, 0] != gaps[:, 3] - gaps[:, 2]]
        for gap in map(Gap._make, gaps.tolist()):
            for sources, targets in method(self.old, self.new, gap):
                self.kept[gap.old + sources] = gap.new + targets

    def repetitive(self) -> bool:
        """Whether most lines have a twin, so that the few unique ones are too little to go by."""
        signatures = self.old.signatures[self.free()[0]]
        signatures = signatures[signatures != 0]
        return 2 * len(unique_pairs(signatures, signatures)[0]) < len(signatures)

    def anchor(self, most_moves: int) -> None:
        """Pair the lines that can be recognised anywhere, and keep the most that are in order."""
        partners = self.kept.copy()
        for pair in (self._identical, self._similar):
            sources, targets = pair(*self.free())
            partners[sources] = self.displaced[sources] = targets
        sources = np.flatnonzero(partners != UNPAIRED)
        rising = sources[longest_rise(partners[sources])]
        self.kept[:], self.displaced = UNPAIRED, partners
        self.kept[rising], self.displaced[rising] = partners[rising], UNPAIRED
        if len(_runs(self.displaced)) > most_moves:
            self.shuffled = True
            strays = np.flatnonzero(self.displaced != UNPAIRED)
            landed = self.displaced[strays]
            crossed = (rising > strays[0]) | (partners[rising] > landed.min())
            crossed &= (rising < strays[-1]) | (partners[rising] < landed.max())
            self.kept[rising[crossed]], self.displaced[rising[crossed]] = UNPAIRED, partners[rising[crossed]]
            sources, targets = self._identical(*self.free(), pair=equal_pairs)
            self.displaced[sources] = targets

    def _identical(
        self,
        sources: Integers,
        targets: Integers,
        pair: Callable[[Integers, Integers], tuple[Integers, Integers]] = unique_pairs,
    ) -> tuple[Integers, Integers]:
        sources = sources[self.old.sizes[sources] > 0]
        here, there = pair(self.old.signatures[sources], self.new.signatures[targets])
        return sources[here], targets[there]

    def _similar(self, sources: Integers, targets: Integers) -> tuple[Integers, Integers]:
        return similar_pairs(self.old.only(sources), self.new.only(targets))

    def finish(self) -> Matching:
        """Pair by place what is left in each gap, so that only the surplus is inserted or deleted."""
        recognised = np.flatnonzero(np.maximum(self.kept, self.displaced) != UNPAIRED)
        self.displaced[(self.kept != UNPAIRED) | np.isin(self.displaced, self.kept)] = UNPAIRED
        strangers = np.zeros(self.old.count, dtype=bool), np.zeros(self.new.count, dtype=bool)
        for flags, lines in zip(strangers, self.free(), strict=True):
            flags[lines] = True
        for gap in map(Gap._make, self.gaps().tolist()):
            ours, theirs = strangers[0][gap.old : gap.old_stop], strangers[1][gap.new : gap.new_stop]
            if self.shuffled:
                sources, targets = _staying(ours, len(theirs)), _staying(theirs, len(ours))
            else:
                sources, targets = ours.nonzero()[0], theirs.nonzero()[0]
            count = min(len(sources), len(targets))
            self.kept[gap.old + sources[:count]] = gap.new + targets[:count]
        moved = [] if self.shuffled else list(map(Run._make, _runs(self.displaced).tolist()))
        kept = list(map(Run._make, _runs(self.kept).tolist()))
        last = kept[-1]
        old = max(run.old + run.length for run in (last, *moved))
        new = max(run.new + run.length for run in (last, *moved))
        if (old, new) == (last.old + last.length, last.new + last.length):
            old, new, _ = kept.pop()
        kept.append(Run(old, new, ENDLESS))
        kept[0] = Run(1, 1, kept[0].length - 1)  # without line 0
        return Matching(LineMap([run for run in kept if run.length], moved), recognised, self.shuffled)


def _staying(strangers: NDArray[np.bool_], room: int) -> Integers:
    """Which lines of a sorted gap fill the other side's `room`. The surplus are those that it has no match for."""
    return np.sort(strangers.argsort(kind="stable")[:room])


def _runs(partners: Integers) -> Integers:
    """A row for each `Run`."""
    sources = np.flatnonzero(partners != UNPAIRED)
    if not len(sources):
        return np.empty((0, 3), dtype=np.int64)
    starts, ends = runs((np.diff(sources) != 1) | (np.diff(partners[sources]) != 1))
    return np.stack([sources[starts], partners[sources[starts]], ends - starts + 1], axis=1)
