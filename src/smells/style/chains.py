"""The longest chain of references back from each block, without visiting its cells.

Blocks are taken in the order in which the value analysis solved them, which puts precedents first and keeps the
blocks of a cycle together. Along a recurrence the length grows steadily, so it is kept as a slope, and a formula that
reads an early row is not charged for the later ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, takewhile

from msgspec import Struct

from ...analysis.model import Model
from ...analysis.program import Block, Read
from ...analysis.values.cycles import AXES, DIAGONALS, Direction, Knot, Link, Piece, components
from ...formula import Region


class Ramp(Struct, frozen=True):
    """A cell's chain is at most `base + slope * its line`, or else `floor`."""

    direction: Direction
    base: float
    slope: float
    floor: float

    def at(self, region: Region) -> float:
        return max(self.floor, self.base + self.slope * _last(region, self.direction))


class Chains:
    def __init__(self, model: Model) -> None:
        self._program = model.program
        self.lengths: dict[Block, float] = {}
        """Of each block's deepest cell."""
        self._ramps: dict[Block, Ramp] = {}
        self._deepest: dict[Region, tuple[float, Ramp | None]] = {}
        self._read: set[Block] = set()
        """The blocks that one outside their own cycle reads."""
        self._cycles: list[list[Block]] = []
        order = list(model.saved_values.solved)
        places = dict(zip(order, count()))
        for start, first in enumerate(order):
            if first not in self.lengths and not self._settle(first):
                group = [first]
                for block in group:  # which grows as it is walked
                    reached = max([places[target] for _, target in self._targets(block)], default=0)
                    group += order[start + len(group) : reached + 1]
                self._settle_cycle(group)
                self._cycles.append(group)

    def ends(self) -> dict[Block, int]:
        """The blocks that nothing else reads, each with its length. Of a cycle, the deepest."""
        deepest = [max(group, key=self.lengths.__getitem__) for group in self._cycles if self._read.isdisjoint(group)]
        alone = set(self.lengths).difference(self._read, *self._cycles)
        return {block: int(self.lengths[block]) for block in (*alone, *deepest)}

    def _targets(self, block: Block) -> list[tuple[Read, Block]]:
        program = self._program
        return [(read, target) for read, image in program.images(block) for target in program.blocks_in(image)]

    def _settle(self, block: Block) -> bool:
        """Measure a block whose precedents are measured. False where some are not."""
        floor, peak, climbing = 0.0, 0.0, []
        for read, image in self._program.images(block):
            found = self._deepest.get(image)
            if found is None:
                targets = self._program.index[image]
                if not all(map(self.lengths.__contains__, targets)):
                    return False
                found = self._deepest[image] = self._within(image, targets) if targets else (0.0, None)
            length, ramp = found
            if ramp and _follows(read, block.origin(block.region), ramp.direction):
                climbing.append(ramp)
                peak, length = max(peak, length + 1), ramp.floor
            if length >= floor:
                floor = length + 1
        self.lengths[block] = floor
        if climbing:
            self.lengths[block] = peak = max(floor, peak)
            if len(directions := {ramp.direction for ramp in climbing}) == 1:
                direction, slope = directions.pop(), min([ramp.slope for ramp in climbing])
                last = _last(block.origin(block.region), direction)
                self._ramps[block] = Ramp(direction, peak - slope * last, slope, floor)
        return True

    def _within(self, image: Region, targets: Sequence[Block]) -> tuple[float, Ramp | None]:
        """The longest chain in a region, and the ramp that it is on if that runs to the region's end."""
        self._read.update(targets)
        floor, peak, rising = 0.0, 0.0, None
        for target in targets:
            if target in self._ramps:
                ramp = self._ramps[target]
                length = ramp.at(target.region.intersection(image) or image)
                if not rising and _last(target.region, ramp.direction) >= _last(image, ramp.direction):
                    peak, rising, length = length, ramp, ramp.floor
            else:
                length = self.lengths[target]
            if length > floor:
                floor = length
        return (max(floor, peak), Ramp(rising.direction, rising.base, rising.slope, floor)) if rising else (floor, None)

    def _settle_cycle(self, group: list[Block]) -> None:
        places = {block: place for place, block in enumerate(group)}
        edges: list[Link] = []
        entry = 0.0
        for block, place in places.items():
            for read, image in self._program.images(block):
                targets = self._program.index[image]
                if outside := [target for target in targets if target not in places]:
                    entry = max(entry, self._within(image, outside)[0])
                if len(outside) < len(targets):
                    edges += [Link(place, read, places[target]) for target in targets if target in places]
        knot = Knot([Piece(block, block.region) for block in group], edges)
        for direction in (*AXES, *DIAGONALS):
            lags = list(takewhile(lambda lag: lag >= 0, (-knot.lead(edge, direction) for edge in edges)))
            if len(lags) < len(edges):
                continue
            if levels := _levels(len(group), [edge for edge, lag in zip(edges, lags, strict=True) if not lag]):
                slope = max(levels) / min(filter(None, lags), default=1)
                first = -max(_last(block.region, (-direction[0], -direction[1])) for block in group)
                for block, level in zip(group, levels, strict=True):
                    self._ramps[block] = Ramp(direction, entry + level - slope * first, slope, 0.0)
                    self.lengths[block] = self._ramps[block].at(block.region)
                return
        self.lengths.update(dict.fromkeys(group, entry + len(group)))


def _last(region: Region, direction: Direction) -> int:
    """The latest line of a region, where lines are numbered in this direction."""
    down, right = direction
    return down * (region.bottom if down > 0 else region.top) + right * (region.right if right > 0 else region.left)


def _follows(read: Read, cells: Region, direction: Direction) -> bool:
    """Whether each step back through the formula cells takes the end of what they read one step back."""
    down, right = direction
    if down and right:
        return False
    ends, first, last = (read.rows, cells.top, cells.bottom) if down else (read.columns, cells.left, cells.right)
    if ends[0].fixed == ends[1].fixed:
        return first == last or not ends[0].fixed
    way = down + right
    return way * (max(way * end.at(last) for end in ends) - max(way * end.at(first) for end in ends)) == last - first


def _levels(size: int, edges: list[Link]) -> list[int] | None:
    """For each block, the most blocks on a path back from it within one line, itself too. None if there is a cycle."""
    precedents: list[list[int]] = [[] for _ in range(size)]
    for edge in edges:
        precedents[edge.reader].append(edge.target)
    levels = [1] * size
    for place, *others in components(precedents) if edges else ():
        if others or place in precedents[place]:
            return None
        levels[place] += max([levels[target] for target in precedents[place]], default=0)
    return levels
