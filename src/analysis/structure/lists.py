"""The first three steps of the structure fixpoint: seed, propagate and expand.

The state maps each sheet and axis to the cells that lie in some list along it, blanks included, in the region
domain. It only grows. Regions are kept upright, so that one code serves columns and rows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Flag, auto
from typing import NamedTuple

from ...domains.region import REGIONS, Regions, union
from ...formula import MAX_COLUMN, Region
from ...formula.index import RegionIndex
from ...lattice import Extreme, solve
from ..program import Block, Program, Read
from .grid import Grid
from .shapes import Axis
from .strands import clip

WIDEST_BUNDLE = 64
"""A read wider than this across its lists is a field of cells, which types describe as well and more cheaply."""


class Steps(Flag):
    """Which steps run. Tests and benchmarks leave one out to show what it is worth."""

    SEED = auto()
    PROPAGATE = auto()
    EXPAND = auto()
    GROUP = auto()
    ALL = SEED | PROPAGATE | EXPAND | GROUP


class Lines(NamedTuple):
    """The columns, or the rows, of one sheet: an unknown of the fixpoint."""

    sheet: str
    axis: Axis


class Rule(NamedTuple):
    """Along one axis, either every block as it stands, or the blocks that the lists so far join across gaps."""

    axis: Axis
    bridging: bool


State = Callable[[Lines], Regions | Extreme]
Contribution = tuple[Lines, Regions | Extreme]
Break = tuple[Block, Region]
"""A block, and the upright region from it to the end of the next block of its pattern."""


def formula_lists(program: Program, grids: Mapping[str, Grid], steps: Steps) -> dict[Lines, Regions]:
    """The lists that formulas vouch for: repeated patterns, and whatever those read."""
    breaks = {axis: _breaks(program.blocks, axis) for axis in Axis}
    seen: dict[Lines, object] = {}

    def transfer(rule: Rule, state: State) -> Iterator[Contribution]:
        axis, bridging = rule
        filled = [] if bridging else [(block, block.region) for block in program.blocks]
        for lines, waiting in breaks[axis].items() if bridging else ():
            if seen.get(lines) is not (known := state(lines)):
                seen[lines] = known
                filled += _bridged(waiting, axis, known)
        if Steps.SEED in steps and not bridging:
            yield from _seed(program.blocks, axis)
        if Steps.PROPAGATE in steps:
            yield from _propagate(program, grids, axis, filled)

    state = solve(REGIONS, [Rule(axis, bridging) for bridging in (False, True) for axis in Axis], transfer)
    return {lines: regions for lines, regions in state.items() if not isinstance(regions, Extreme)}


def _seed(blocks: Iterable[Block], axis: Axis) -> Iterator[Contribution]:
    """A pattern repeated along an axis is a list."""
    seeds: defaultdict[str, list[Region]] = defaultdict(list)
    for block in blocks:
        region = axis.upright(block.region)
        if region.top < region.bottom:
            seeds[region.sheet].append(region)
    return ((Lines(sheet, axis), union(regions)) for sheet, regions in seeds.items())


def _propagate(
    program: Program, grids: Mapping[str, Grid], axis: Axis, filled: Iterable[tuple[Block, Region]]
) -> Iterator[Contribution]:
    """The image of a list through each reference is a list, and so is a range that one formula reads whole."""
    images: defaultdict[str, set[Region]] = defaultdict(set)
    down = axis is Axis.DOWN
    for block, cells in filled:
        origin = block.origin(cells)
        repeated = origin.top < origin.bottom if down else origin.left < origin.right
        for read in program.precedents(block).reads:
            first, last = read.rows if down else read.columns
            slides = repeated and not (first.fixed and last.fixed)
            if slides or (first != last and _is_long(read, axis, origin)):
                image = axis.upright(read.over(origin))
                if image.right - image.left < WIDEST_BUNDLE:
                    images[read.sheet].add(image)
    for sheet, regions in images.items():
        yield Lines(sheet, axis), union(clip(grids[sheet], axis, regions))


def _is_long(read: Read, axis: Axis, origin: Region) -> bool:
    """Whether what one cell reads is longer along the axis than across it."""
    one = axis.upright(read.over(origin.first))
    return one.height >= max(2, one.width) and one.width < MAX_COLUMN


def _breaks(blocks: Iterable[Block], axis: Axis) -> dict[Lines, list[Break]]:
    """Where a pattern stops and then goes on in the same lines. Whether that is one list depends on the state."""
    found: defaultdict[Lines, list[Break]] = defaultdict(list)
    previous: dict[tuple[object, ...], Block] = {}
    for block in blocks:
        sheet, _, left, bottom, right = axis.upright(block.region)
        key = block.pattern, sheet, left, right
        if (earlier := previous.get(key)) and not block.spans:
            found[Lines(sheet, axis)].append(
                (block, Region(sheet, axis.upright(earlier.region).top, left, bottom, right))
            )
        previous[key] = block
    return found


def _bridged(breaks: list[Break], axis: Axis, known: Regions | Extreme) -> list[tuple[Block, Region]]:
    """The breaks that a list now covers. Each is passed on once, and so leaves `breaks`."""
    lists = () if isinstance(known, Extreme) else known
    index = RegionIndex(lists)
    covered = [any(lists[at].bottom >= span.bottom for at in index.overlapping(span.first)) for _, span in breaks]
    bridged = [(block, axis.upright(span)) for (block, span), done in zip(breaks, covered, strict=True) if done]
    breaks[:] = [waiting for waiting, done in zip(breaks, covered, strict=True) if not done]
    return bridged
