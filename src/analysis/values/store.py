"""The state of the value fixpoint: each block's segments, and what any region holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...domains import kinds as k
from ...domains import value as v
from ...domains.value import Value
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook.sheet import UNCALCULATED, Entry
from ..program import Block, Program
from .inputs import InputCells, Share, Stretch
from .operands import Operand

_DYNAMIC = Entry.DYNAMIC

_SCANNED = 24  # more segments than this are worth an index

MOST_SHARES = 12
"""Past this many, the segments that a region meets are joined by kind and sign, and sums of them are looser."""

NOT_REACHED = v.unknown("computed references lead round a cycle, or through too many others")
_SPILLED_INTO = v.unknown("a dynamic array may spill into an empty cell that it depends on")


class Segment(NamedTuple):
    """A rectangle of one block, in which every cell's result lies in one abstract value."""

    region: Region
    value: Value


class Computed(NamedTuple):
    """What the computed references of some cells of a block were found to be."""

    cells: Region
    regions: tuple[Region, ...]
    anywhere: bool
    """Whether one of them could not be resolved."""


class Cycle(NamedTuple):
    """Cells that read one another."""

    regions: tuple[Region, ...]
    certain: bool
    """False where a branch, a lookup or a computed reference may avoid it."""


class Draft:
    """The blocks being solved together, and what is known of them so far."""

    current: Callable[[Region], Value]
    """What a part of `iterated` holds for now."""

    frozen: dict[Region, list[Share]] | None = None
    """What regions hold, for as long as `current` gives the same every time."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.segments: dict[Block, list[Segment]] = {}
        for block in blocks:
            self.segments[block] = []
        self.computed: dict[tuple[Block, Region], Computed] = {}
        self.iterated: dict[Block, list[Region]] = {}
        """Parts whose values are unknowns of a running fixpoint."""
        self.cycles: list[Cycle] = []
        self.missed: list[Region] = []
        """Regions that were read too early. The order was wrong, and the draft is worth nothing."""

    def add(self, block: Block, region: Region, value: Value) -> None:
        segments = self.segments[block]
        if segments and segments[-1].value == value:
            hull = region.hull(segments[-1].region)
            if hull.size == region.size + segments[-1].region.size:
                segments[-1] = Segment(hull, value)
                return
        segments.append(Segment(region, value))


class Store:
    def __init__(self, program: Program, inputs: InputCells, as_saved: bool, demand: Callable[[Block], None]) -> None:
        self.program = program
        self.inputs = inputs
        self.solved: dict[Block, list[Segment]] = {}
        self.draft = Draft(())
        self.patient = True
        """While true, a read that comes too early is noted, to be put in order. After that it gives top."""
        self.addresses: dict[tuple[str, str, str], Operand] = {}
        """What INDIRECT has made of a text, in a notation, on a sheet."""
        self._demand = demand
        self.as_saved = as_saved
        self.largest: dict[Block, Region] = {}
        """For dynamic arrays of unknown extent, all that they were found able to cover."""
        self._dynamic: dict[str, list[Block]] = {}
        if any(pattern.source.entry is _DYNAMIC for pattern in program.patterns.all):
            for block in filter(self.resizes, program.blocks):
                self._dynamic.setdefault(block.region.sheet, []).append(block)
        self._shares: dict[Region, list[Share]] = {}
        self._values: dict[Region, Value] = {}
        self._stretches: dict[tuple[Region, bool], list[Stretch]] = {}
        self._indexes: dict[Block, RegionIndex] = {}

    def resizes(self, block: Block) -> bool:
        """Whether it is a dynamic array whose extent is not known.

        Other inputs can change that. And a script that writes one into a single cell leaves the spilling to Excel.
        """
        if block.pattern is None or block.pattern.entry is not _DYNAMIC:
            return False
        if not self.as_saved:
            return True
        sheet = self.program.workbook[block.region.sheet]
        return not block.spans and bool((sheet.kinds[sheet.select(block.region)] == UNCALCULATED).any())

    def value(self, region: Region) -> Value:
        """What any one cell of a region can hold."""
        value = self._values.get(region)
        if value is not None:
            return value
        name, top, left, bottom, right = region
        if top == bottom and left == right and not self.program.index.get(region):
            value = self.inputs.cell(name, top, left)
        if value is None:
            shares = self.shares(region)
            value = shares[0][0] if len(shares) == 1 else v.join_all([value for value, _ in shares])
            if region not in self._shares:
                return value
        self._values[region] = value
        return value

    def shares(self, region: Region) -> list[Share]:
        """What the cells of a region hold, and how many hold each."""
        shares = self._shares.get(region) or (self.draft.frozen and self.draft.frozen.get(region))
        if shares:
            return shares
        _, top, left, bottom, right = region
        shares, settled = [], True
        size = rest = (bottom - top + 1) * (right - left + 1)
        for block in self.program.index[region]:
            segments = self.solved.get(block)
            if segments is None and block not in self.draft.segments:
                self._demand(block)
                segments = self.solved.get(block)
            if segments is None:
                settled, count = False, _overlap(block.region, region)
                shares += self._drafted(block, region, count)
                rest -= count
                continue
            for part, value in segments if len(segments) <= _SCANNED else self.segments(block, region):
                if count := size if part == region else _overlap(part, region):
                    shares.append((value, count))
                    rest -= count
        if rest:
            constants = self.inputs.shares(region)
            shares += constants
            if rest := rest - sum([count for _, count in constants]):
                blank, final = self._blank(region) if region.sheet in self._dynamic else (v.BLANK, True)
                shares.append((blank, rest))
                settled = settled and final
        if len(shares) > MOST_SHARES:
            shares = list(by_signature(shares).values())
        if settled:
            self._shares[region] = shares
        elif self.draft.frozen is not None:
            self.draft.frozen[region] = shares
        return shares

    def segments(self, block: Block, region: Region) -> list[Segment]:
        """The finished segments of a block that meet a region."""
        segments = self.solved.get(block) or self.draft.segments.get(block, [])
        if len(segments) <= _SCANNED or block not in self.solved:
            _, top, left, bottom, right = region
            return [s for s in segments if (r := s[0])[1] <= bottom and r[3] >= top and r[2] <= right and r[4] >= left]
        if block not in self._indexes:
            self._indexes[block] = RegionIndex([segment.region for segment in segments])
        return [segments[at] for at in self._indexes[block].overlapping(region)]

    def stretches(self, region: Region, down: bool) -> list[Stretch]:
        """Where a region's cells change in kind or sign along an axis, as far as is known yet."""
        found = self._stretches.get((region, down))
        if found is not None:
            return found
        blocks = self.program.index[region]
        settled = region in self._shares or all(map(self.solved.__contains__, blocks))
        if settled and (len(shares := self.shares(region)) == 1 or len({value.signature for value, _ in shares}) == 1):
            found = []
        else:
            found = _stretches([segment for block in blocks for segment in self.segments(block, region)], down)
            if len(blocks) != 1 or not blocks[0].region.contains(region):
                found += self.inputs.stretches(region, down)
        if settled:
            self._stretches[region, down] = found
        return found

    def _blank(self, region: Region) -> tuple[Value, bool]:
        """What empty cells hold, given that a dynamic array may spill into them, and whether that is final."""
        value, final = v.BLANK, True
        for block in self._dynamic[region.sheet]:
            if block.region.top > region.bottom or block.region.left > region.right:
                continue
            if block not in self.solved and block not in self.draft.segments:
                self._demand(block)
            if block not in self.solved:
                circular = block in self.draft.segments and not self.program.workbook.iterative  # so has no result
                value, final = value if circular else v.join(value, _SPILLED_INTO), False
            elif self.largest.get(block, region).overlaps(region):
                spilled = v.join_all(value for _, value in self.solved[block])
                value = v.join(value, spilled) if spilled.kinds & k.SPILL else value
        return value, final

    def _drafted(self, block: Block, region: Region, count: int) -> list[Share]:
        draft, shares = self.draft, []
        for part in draft.iterated.get(block, ()):
            if common := _overlap(part, region):
                shares.append((draft.current(part), common))
                count -= common
        for part, value in reversed(draft.segments.get(block, ())):  # a recurrence reads what it has just written
            if not count:
                break
            if common := _overlap(part, region):
                shares.append((value, common))
                count -= common
        if count and self.patient:
            draft.missed.append(region)
        return [*shares, (v.NOTHING if self.patient else NOT_REACHED, count)] if count else shares


def by_signature(shares: Iterable[Share]) -> dict[int, Share]:
    merged: dict[int, Share] = {}
    for value, count in shares:
        known = merged.get(key := value.signature)
        merged[key] = (v.join(known[0], value), known[1] + count) if known else (value, count)
    return merged


def _stretches(segments: list[Segment], down: bool) -> list[Stretch]:
    """Segments of one signature that follow one another on the same lines are one stretch."""
    spans = [
        (value.signature, left, right, top, bottom) if down else (value.signature, top, bottom, left, right)
        for (_, top, left, bottom, right), value in segments
    ]
    found: list[Stretch] = []
    follower = None
    for sort, near, far, start, end in sorted(spans):
        found.append((found.pop()[0] if (sort, near, far, start) == follower else start, end, sort))
        follower = sort, near, far, end + 1
    return found


def _overlap(a: Region, b: Region) -> int:
    """How many cells two regions of one sheet have in common."""
    _, top, left, bottom, right = a
    _, top2, left2, bottom2, right2 = b
    height = (bottom if bottom < bottom2 else bottom2) - (top if top > top2 else top2) + 1
    if height <= 0:
        return 0
    width = (right if right < right2 else right2) - (left if left > left2 else left2) + 1
    return height * width if width > 0 else 0
