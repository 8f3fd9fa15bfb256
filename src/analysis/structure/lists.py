"""The first three steps of the structure fixpoint: seed, propagate and expand.

The state maps each column and row to the cells of it that lie in some list, blanks included, in the region
domain. It only grows. Where one list ends and the next begins is settled once, when the state is read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from enum import Flag, auto
from typing import NamedTuple

from ...domains.region import REGIONS, Regions
from ...formula import MAX_COLUMN, Region
from ...lattice import Extreme, solve
from ..program import Anchoring, Block, Program, Read
from ..program.reads import anchoring
from .grid import Grid
from .homogeneity import ANY_GAP, stretches
from .shapes import Axis

WIDEST_BUNDLE = 64
"""A read wider than this across its lists is a field of cells, which types describe as well and more cheaply."""

LOOSE_GAP = 1
"""The blanks that a list may cross when no filled formula vouches for it."""


class Steps(Flag):
    """Which steps run. Tests and benchmarks leave one out to show what it is worth."""

    SEED = auto()
    PROPAGATE = auto()
    EXPAND = auto()
    GROUP = auto()
    ALL = SEED | PROPAGATE | EXPAND | GROUP


class Line(NamedTuple):
    sheet: str
    axis: Axis
    number: int


State = Callable[[Line], Regions | Extreme]
Contribution = tuple[Line, Regions | Extreme]


def formula_lists(program: Program, grids: Mapping[str, Grid], steps: Steps) -> dict[Line, Regions]:
    """The lists that formulas vouch for: repeated patterns, and whatever those read."""
    propagated: set[tuple[Axis, Region, int]] = set()

    def transfer(rule: tuple[Block, Axis], state: State) -> Iterator[Contribution]:
        block, axis = rule
        if Steps.SEED in steps:
            yield from _seed(block, axis)
        if Steps.PROPAGATE in steps:
            filled = _filled(grids[block.region.sheet], block, axis, state)
            for read in program.precedents(block).reads:
                image = _image(read, axis, block.origin(filled))
                if image and (key := (axis, *image)) not in propagated:
                    propagated.add(key)
                    yield from _clip(grids[read.sheet], axis, *image)

    state = solve(REGIONS, [(block, axis) for block in program.blocks for axis in Axis], transfer)
    return {line: regions for line, regions in state.items() if not isinstance(regions, Extreme)}


def expand(grid: Grid, axis: Axis, region: Region) -> Iterator[tuple[Line, Regions]]:
    """Lists by type alone, for cells that no formula touches."""
    return _clip(grid, axis, region, LOOSE_GAP)


def _seed(block: Block, axis: Axis) -> Iterator[Contribution]:
    """A pattern repeated along an axis is a list."""
    sheet, start, first, end, last = axis.upright(block.region)
    if start < end and last - first < WIDEST_BUNDLE:
        for line in range(first, last + 1):
            yield Line(sheet, axis, line), (axis.upright(Region(sheet, start, line, end, line)),)


def _filled(grid: Grid, block: Block, axis: Axis, state: State) -> Region:
    """The block, stretched over the gaps to the next cells of its pattern in the list that it lies in."""
    own = axis.upright(block.region)
    known = state(Line(own.sheet, axis, own.left))
    for region in () if isinstance(known, Extreme) else known:
        _, start, _, end, _ = axis.upright(region)
        if start <= own.top <= end:
            if end > own.bottom:
                ahead = grid.runs(axis, own.left, own.bottom + 1, min(end, own.bottom + WIDEST_BUNDLE))
                if ahead and ahead[0].pattern is block.pattern:
                    return axis.upright(own._replace(bottom=ahead[0].end))
            break
    return block.region


def _image(read: Read, axis: Axis, cells: Region) -> tuple[Region, int] | None:
    """What a read makes probable as lists along an axis, and how many blanks those may cross."""
    image = read.over(cells)
    along, own = axis.upright(image), axis.upright(cells)
    if along.height == 1 or along.width > WIDEST_BUNDLE:
        return None
    if own.height > 1 and anchoring(read.rows if axis is Axis.DOWN else read.columns) is not Anchoring.FIXED:
        return image, ANY_GAP
    one = axis.upright(read.over(cells.first))
    if one.height < max(2, one.width):
        return None
    return image, LOOSE_GAP if along.height >= MAX_COLUMN else ANY_GAP  # `A:A` says nothing of where lists end


def _clip(grid: Grid, axis: Axis, region: Region, gap: int) -> Iterator[tuple[Line, Regions]]:
    """The region's non-empty cells, cut where the type changes for good, so as to swallow no header."""
    sheet, start, first, end, last = axis.upright(region)
    for line in range(first, last + 1) if last - first < WIDEST_BUNDLE else grid.lines(axis, region):
        for stretch in stretches(grid, grid.runs(axis, line, start, end), gap):
            if stretch[0].start < stretch[-1].end:
                yield Line(sheet, axis, line), (grid.region(axis, line, stretch[0].start, stretch[-1].end),)
