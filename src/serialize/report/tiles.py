"""The rectangles of a sheet's map, and which colour each formula pattern gets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...analysis.program import Block, Program
from ...analysis.structure import SheetStructure
from ...analysis.structure.cell_types import TYPE_CODES
from ...domains.pattern import Pattern
from ...domains.type import Type
from ...formula import Region

HUES = 6
"""As many as `page.css` has. Few enough for colour-blind readers to tell apart."""


class Tile(NamedTuple):
    """A formula block, a range of constants, or an exception in one. `type` is None for blanks inside a range."""

    region: Region
    type: Type | None
    block: Block | None = None


def find_tiles(structure: SheetStructure) -> list[Tile]:
    """In the order of painting: an exception lies on top of its range."""
    grid = structure.grid
    tiles = [Tile(found.region, found.type) for found in structure.ranges if found.formula is None]
    strays = (stray for found in structure.ranges for stray in found.exceptions)
    tiles += [Tile(stray.region, stray.type) for stray in strays if stray.formula is None]
    for block in grid.blocks:
        first = grid.sheet.find(block.region.top, block.region.left)
        tiles.append(Tile(block.region, Type.UNKNOWN if first is None else TYPE_CODES[grid.types.item(first)], block))
    return tiles


def choose_hues(program: Program, blocks: Iterable[Block]) -> dict[Pattern | None, int]:
    """One hue for each pattern of a sheet, which the patterns that touch it lack as far as the hues go round."""
    touching: defaultdict[Pattern | None, list[Pattern | None]] = defaultdict(list)
    for block in blocks:
        sheet, top, left, bottom, right = block.region
        around = Region(sheet, top - 1, left - 1, bottom + 1, right + 1)
        touching[block.pattern] += [other.pattern for other in program.blocks_in(around)]
    hues: dict[Pattern | None, int] = {}
    for turn, (pattern, others) in enumerate(touching.items()):
        taken = Counter(hues[other] for other in others if other in hues)
        hues[pattern] = min(((turn + step) % HUES for step in range(HUES)), key=taken.__getitem__)
    return hues
