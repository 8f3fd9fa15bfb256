"""Cell-to-cell links between sheets, counted from blocks and anchors.

What a reference covers is its height times its width, and each depends on one coordinate of the formula cell. So
the links of a whole block are a sum over its rows times a sum over its columns, and each sum has a closed form.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from msgspec import Struct

from ...analysis.program import Block, Read
from ...analysis.program.reads import Ends
from ...formula import Region
from ..scope import Scope


class Crossing(Struct, frozen=True):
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
        self.outward: defaultdict[Block, list[Crossing]] = defaultdict(list)
        self.between: defaultdict[tuple[str, str], list[Crossing]] = defaultdict(list)
        """By the sheet that reads and the sheet that is read."""
        for block in program.blocks:
            home, seen = block.region.sheet, set()
            for read, image in program.images(block):
                if read.sheet != home and (place := read[:3]) not in seen:
                    seen.add(place)
                    crossing = Crossing(block, read, image, self.count(read, block.origin(block.region)))
                    self.outward[block].append(crossing)
                    self.between[home, read.sheet].append(crossing)
        self.links = Counter({pair: sum([one.links for one in found]) for pair, found in self.between.items()})

    def count(self, read: Read, cells: Region) -> int:
        """The links from some formula cells through one reference."""
        sheet, rows, columns, _ = read
        _, top, left, bottom, right = cells
        down = bottom - top + 1 if rows[0] == rows[1] else _lines(rows, top, bottom, self._used[sheet].bottom)
        across = right - left + 1 if columns[0] == columns[1] else _lines(columns, left, right, self._used[sheet].right)
        return down * across


def _lines(ends: Ends, first: int, last: int, used: int) -> int:
    """The lines read by each formula line from `first` to `last`, added up. The range ends at line `used`."""
    count = last - first + 1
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
