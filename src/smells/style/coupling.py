"""Cell-to-cell links between sheets, counted from blocks and anchors.

What a reference covers is its height times its width, and each depends on one coordinate of the formula cell. So
the links of a whole block are a sum over its rows times a sum over its columns, and each sum has a closed form.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from ...analysis.program import Block, Read
from ...analysis.program.reads import Ends
from ...formula import Region
from ..scope import Scope


class Crossing(NamedTuple):
    """A block's reference to another sheet."""

    block: Block
    read: Read
    image: Region
    links: int


class Coupling:
    """Of the whole workbook, whatever the scope."""

    def __init__(self, scope: Scope) -> None:
        program = scope.model.program
        self._used = {sheet.name: sheet.extent or Region.cell(sheet.name, 1, 1) for sheet in program.workbook.sheets}
        self.outward: dict[Block, list[Crossing]] = {}
        self.between: defaultdict[tuple[str, str], list[Crossing]] = defaultdict(list)
        """By the sheet that reads and the sheet that is read."""
        for block in program.blocks:
            home = block.region.sheet
            away = {read[:3]: (read, image) for read, image in program.images(block) if read.sheet != home}
            if away:
                cells = block.origin(block.region)
                self.outward[block] = [Crossing(block, *pair, self.count(pair[0], cells)) for pair in away.values()]
                for crossing in self.outward[block]:
                    self.between[home, crossing.read.sheet].append(crossing)
        self.links = Counter({pair: sum([one.links for one in found]) for pair, found in self.between.items()})

    def count(self, read: Read, cells: Region) -> int:
        """The links from some formula cells through one reference."""
        used = self._used[read.sheet]
        rows = _lines(read.rows, cells.top, cells.bottom, used.bottom)
        return rows * _lines(read.columns, cells.left, cells.right, used.right)


def _lines(ends: Ends, first: int, last: int, used: int) -> int:
    """The lines read by each formula line from `first` to `last`, added up. A range ends at line `used`."""
    count = last - first + 1
    if ends[0] == ends[1]:
        return count
    (a, a_fixed), (b, b_fixed) = ends
    if a_fixed and b_fixed:
        return count * max(0, min(max(a, b), used) - min(a, b) + 1)
    if a_fixed == b_fixed:
        return _clamped(first + max(a, b) + 1, count, 1, used + 1) - _clamped(first + min(a, b), count, 1, used + 1)
    anchor, offset = (a, b) if a_fixed else (b, a)
    stops = _clamped(first + offset + 1, count, min(anchor, used) + 1, used + 1)
    return stops - _clamped(first + offset, count, 1, min(anchor, used + 1))


def _clamped(start: int, count: int, low: int, high: int) -> int:
    """The sum of `count` consecutive numbers from `start`, each held between `low` and `high`."""
    below, above = min(max(low - start, 0), count), min(max(start + count - 1 - high, 0), count)
    free = count - below - above
    return below * low + above * high + free * (2 * (start + below) + free - 1) // 2
