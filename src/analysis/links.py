"""Everything that each block reads: the references it spells out, and those that the value analysis resolved."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..formula import Region
from .program import Block, Program, Read

if TYPE_CHECKING:
    from .values import Computed, Values


class Link(NamedTuple):
    block: Block
    cells: Region
    """The cells of the block that have this read."""
    read: Read
    image: Region
    """All that they read through it."""
    computed: bool

    def readers(self, target: Region) -> Region | None:
        """Which of the cells read some of the target."""
        found = self.read.readers(self.block.origin(self.cells), target)
        return self.cells if found and self.block.spans else found


class Links:
    """The value analysis is run only if some block has a computed reference."""

    def __init__(self, program: Program, values: Callable[[], Values]) -> None:
        self.program = program
        self._values = values

    def of(self, block: Block, part: Region | None = None) -> list[Link]:
        """What a block reads, or just a part of it."""
        cells = part or block.region
        links = [Link(block, cells, read, image, False) for read, image in self.program.images(block, cells)]
        for found in self.computed(block):
            if readers := found.cells.intersection(cells):
                links += [Link(block, readers, Read.fixed(image, False), image, True) for image in found.regions]
        return links

    def reads_anywhere(self, block: Block, part: Region | None = None) -> bool:
        """Whether it has a reference that could not be resolved, or text that did not parse."""
        return any(found.anywhere and found.cells.overlaps(part or block.region) for found in self.computed(block))

    def computed(self, block: Block) -> list[Computed]:
        """What its computed references were found to be."""
        return self._values().computed.get(block, []) if self.program.precedents(block).computed else []
