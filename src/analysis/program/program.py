"""A workbook seen as a program: its blocks, and what each reads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...domains.pattern import Pattern
from ...formula import Region
from ...formula.index import RegionIndex
from ...workbook import limits
from ...workbook.book import Workbook
from .blocks import Block, Patterns, find_blocks
from .precedents import Precedents, find_precedents
from .reads import Read
from .resolver import Resolver


class BlockIndex(dict[Region, list[Block]]):
    """Disjoint blocks of any sheets, found by region. It remembers each answer."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks: dict[str, list[Block]] = {}
        for block in blocks:
            self._blocks.setdefault(block.region.sheet, []).append(block)
        self._indexes = {name: RegionIndex([b.region for b in blocks]) for name, blocks in self._blocks.items()}
        super().__init__({block.region: [block] for block in blocks})

    def __missing__(self, region: Region) -> list[Block]:
        blocks = self._blocks.get(region.sheet)
        self[region] = found = [blocks[at] for at in self._indexes[region.sheet].overlapping(region)] if blocks else []
        return found


class _Precedents(dict[Block, Precedents]):
    """Found when first asked for, and where they allow it once for all the blocks of a pattern on a sheet."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._usual: dict[tuple[Pattern | None, str], Precedents] = {}

    def __missing__(self, block: Block) -> Precedents:
        key = block.pattern, block.region.sheet
        found = self[block] = self._usual.get(key) or find_precedents(block, self._resolver)
        if not found.placed:
            self._usual[key] = found
        return found


class Program:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self.resolver = Resolver(workbook)
        self.patterns = Patterns()
        self.blocks: list[Block] = []
        """The formula blocks, by sheet and then in reading order."""
        self.pattern_numbers: dict[str, NDArray[np.int32]] = {}
        """For each cell of each sheet, an index into `patterns.all`, or `CONSTANT`."""
        for sheet in workbook.sheets:
            blocks, self.pattern_numbers[sheet.name] = find_blocks(sheet, self.patterns)
            self.blocks += blocks
            limits.check_blocks(len(self.blocks))
        self._precedents = _Precedents(self.resolver)
        self.precedents: Callable[[Block], Precedents] = self._precedents.__getitem__
        self._images: dict[Block, list[tuple[Read, Region]]] = {}

    def rewritten(
        self, workbook: Workbook, patterns: Patterns, blocks: list[Block], numbers: dict[str, NDArray[np.int32]]
    ) -> Program:
        """The program of this workbook with some cells rewritten. The blocks that both have keep their precedents."""
        other = Program(replace(workbook, sheets=()))
        other.workbook, other.resolver, other.patterns, other.blocks = workbook, Resolver(workbook), patterns, blocks
        other.pattern_numbers = self.pattern_numbers | numbers
        other._precedents = _Precedents(other.resolver)
        other._precedents.update(self._precedents)
        other.precedents = other._precedents.__getitem__
        return other

    @cached_property
    def index(self) -> BlockIndex:
        return BlockIndex(self.blocks)

    def blocks_in(self, region: Region) -> list[Block]:
        """The formula blocks that meet a region, in reading order."""
        return self.index[region]

    def images(self, block: Block, part: Region | None = None) -> list[tuple[Read, Region]]:
        """Each read that the formula spells out, with all that it covers from the block or from a part of it."""
        if part is not None and part != block.region and not block.spans:
            return [(read, read.over(part)) for read in self.precedents(block).reads]
        found = self._images.get(block)
        if found is None:
            origin = block.origin(block.region)
            found = self._images[block] = [(read, read.over(origin)) for read in self.precedents(block).reads]
        return found
