"""What a change to some cells can reach, exact to the cell: row 7 of an input reaches row 7 of a filled column."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..domains.region import union
from ..formula import Region
from .links import Link, Links
from .program import Block

STEPS_FOLLOWED = 16
"""A block that is reached more often than this, as a recurrence is, is taken to its end in the way it spreads."""


class Reached(NamedTuple):
    block: Block
    cells: Region
    certain: bool
    """False where the formula may not read the changed cells, as in a branch or a lookup."""


class Dependents:
    def __init__(self, links: Links) -> None:
        self._links: defaultdict[str, list[Link]] = defaultdict(list)
        self.unresolved = [block for block in links.program.blocks if links.reads_anywhere(block)]
        """The blocks that may read any cell at all."""
        for block in links.program.blocks:
            for link in links.of(block):
                self._links[link.image.sheet].append(link)
        self._edges = {
            sheet: np.array([link.image[1:] for link in found], dtype=np.int32).T.copy()
            for sheet, found in self._links.items()
        }

    def direct(self, region: Region) -> list[Reached]:
        """The formula cells that read some of a region, without the `unresolved` ones."""
        if region.sheet not in self._edges:
            return []
        top, left, bottom, right = self._edges[region.sheet]
        meeting = (top <= region.bottom) & (bottom >= region.top) & (left <= region.right) & (right >= region.left)
        links = (self._links[region.sheet][at] for at in meeting.nonzero()[0].tolist())
        found = (Reached(link.block, cells, link.read.certain) for link in links if (cells := link.readers(region)))
        return list(dict.fromkeys(found))

    def reach(self, regions: Iterable[Region], unresolved: bool = True) -> dict[Block, tuple[Region, ...]]:
        """Every formula cell that depends on the regions, however indirectly."""
        reached: dict[Block, tuple[Region, ...]] = {}
        growths: Counter[Block] = Counter()
        pending = deque(regions)
        if unresolved and pending:
            reached = {block: (block.region,) for block in self.unresolved}
            pending += [block.region for block in self.unresolved]
        while pending:
            for block, cells, _ in self.direct(pending.popleft()):
                known = reached.get(block, ())
                if any(region.contains(cells) for region in known):
                    continue
                growths[block] += 1
                if growths[block] > STEPS_FOLLOWED:
                    cells = _spread(known, cells, block.region)
                reached[block] = union((*known, cells))
                pending.append(cells)
        return reached


def _spread(known: tuple[Region, ...], new: Region, limit: Region) -> Region:
    old = known[0]
    for region in known:
        old = old.hull(region)
    return Region(
        limit.sheet,
        limit.top if new.top < old.top else old.top,
        limit.left if new.left < old.left else old.left,
        limit.bottom if new.bottom > old.bottom else old.bottom,
        limit.right if new.right > old.right else old.right,
    )
