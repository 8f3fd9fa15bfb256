"""The walk from some cells to their precedents or dependents, each cell once and a rectangle at a time."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from ...analysis.model import Model
from ...analysis.program import Block
from ...domains.region import difference, union
from ...formula import MAX_COLUMN, MAX_ROW, Region

LONGEST_CYCLE = 200
"""Steps looked back for the `circular` mark, which keeps a long chain linear. Lint finds cycles of any length."""


class Part(NamedTuple):
    """Some cells of a formula block or, with no block, cells that hold no formula."""

    block: Block | None
    region: Region
    certain: bool = True
    source: object = None
    """Equal for the constants that one reference leads to, which are listed together."""


@dataclass(eq=False, slots=True)
class Node:
    parts: list[Part]
    parent: Node | None
    recurrence: bool = False
    repeated: bool = False
    circular: bool = False
    unresolved: bool = False
    sure: bool = True
    """Whether every link from the root to it is certain."""
    branches: int = 0

    @property
    def is_cell(self) -> bool:
        return len(self.parts) == 1 and self.parts[0].region.size == 1

    def path(self) -> Iterator[Node]:
        """Itself, and back to its root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


class Walk:
    def __init__(self, model: Model, region: Region, dependents: bool) -> None:
        self._model, self._dependents = model, dependents
        self._seen: defaultdict[Block | str, list[Part]] = defaultdict(list)
        self._followed: set[tuple[Region, bool]] = set()
        self.roots = self._nodes(self._parts(region, True, None), None)

    def __iter__(self) -> Iterator[Node]:
        """Breadth first. A node's own findings are filled in before it is given."""
        waiting = deque(self.roots)
        while waiting:
            node = waiting.popleft()
            if not node.repeated:
                further = self._nodes(self._readers(node) if self._dependents else self._reads(node), node)
                node.branches = len(further)
                waiting += further
            yield node

    def _readers(self, node: Node) -> Iterator[Part]:
        dependents = self._model.dependents
        for part in node.parts:
            yield from (Part(*reached) for reached in dependents.direct(part.region))
            if part.block and self._model.links.reads_anywhere(part.block, part.region):
                node.unresolved = True
        if node is self.roots[0]:
            yield from (Part(block, block.region, False) for block in dependents.unresolved)

    def _reads(self, node: Node) -> Iterator[Part]:
        model = self._model
        for block, region, _, _ in node.parts:
            if block is None:
                continue
            if region.size == 1 and model.program.precedents(block).computed:
                evaluator = model.values.evaluator(block, region)  # one cell reads less than its segment does
                evaluator.result()
                node.unresolved |= evaluator.anywhere
                reads = [*model.program.images(block, region), *((None, image) for image in evaluator.computed)]
            else:
                node.unresolved |= model.links.reads_anywhere(block, region)
                reads = [(link.read, link.image) for link in model.links.of(block, region)]
            for read, image in reads:
                certain = bool(read and read.certain)
                if image.size == 1 or node.is_cell or (image, certain and node.sure) not in self._followed:
                    self._followed.add((image, certain and node.sure))
                    yield from self._parts(image, certain, read or image)

    def _parts(self, region: Region, certain: bool, source: object) -> Iterator[Part]:
        """A region by what it holds. The gaps between its formulas are left out where they are empty."""
        blocks, sheet = self._model.program.blocks_in(region), self._model.workbook[region.sheet]
        yield from (Part(block, block.region.intersection(region) or region, certain) for block in blocks)
        for rest in difference(region, [block.region for block in blocks]):
            if not blocks or sheet.rows[sheet.select(rest)].size or (self._dependents and source is None):
                yield Part(None, rest, certain, source)

    def _nodes(self, parts: Iterable[Part], parent: Node | None) -> list[Node]:
        """What is new among some parts, with the copies of one formula together."""
        nodes: dict[object, Node] = {}
        for found in sorted(parts, key=lambda part: not part.certain):
            seen = self._seen[found.block or found.region.sheet]
            met = [other for other in seen if other.region.overlaps(found.region)]
            fresh = difference(found.region, [other.region for other in met])
            loop = _loop(found, parent) if fresh and seen and parent else []
            circular = parent is not None and not fresh and _closes_cycle(found, parent)
            sure = parent is None or parent.sure
            if not fresh and not circular and (not (sure and found.certain) or any(other.certain for other in met)):
                continue  # a cell is named twice only to say that it is read for certain after all
            part = _unrolled(found, loop) if fresh and loop else found
            regions = difference(part.region, [other.region for other in seen]) if fresh else [part.region]
            kept = [part._replace(region=region) for region in regions]
            seen += kept if sure else [one._replace(certain=False) for one in kept]
            flags = part is not found, not fresh, circular
            key = part.block.pattern if part.block else part.source, part.region.sheet, part.certain, flags
            nodes.setdefault(key, Node([], parent, *flags, sure=sure and part.certain)).parts += kept
        return list(nodes.values())


def regions_of(node: Node) -> tuple[Region, ...]:
    return tuple(sorted(union(part.region for part in node.parts)))


def _closes_cycle(part: Part, parent: Node) -> bool:
    """Only a path of single cells shows that a cell leads to itself."""
    cells = takewhile(lambda node: node.is_cell, islice(parent.path(), LONGEST_CYCLE))
    return part.block is not None and any(node.parts[0].region == part.region for node in cells)


def _loop(part: Part, parent: Node) -> list[Node]:
    """The nodes back to the last one in the part's own block. Empty where the block was not on the way."""
    loop = []
    for node in parent.path() if part.block else ():
        loop.append(node)
        if any(other.block is part.block for other in node.parts):
            return loop
    return []


def _unrolled(part: Part, loop: list[Node]) -> Part:
    """A part together with all that further turns of its loop reach, until one of the loop's blocks ends.

    That is exact where each turn moves to the adjoining cells along one axis. Otherwise it is their hull.
    """
    assert part.block
    earlier = next(other.region for other in loop[-1].parts if other.block is part.block)
    room = [MAX_ROW, MAX_COLUMN, MAX_ROW, MAX_COLUMN]
    for node in loop[:-1]:
        gaps = [_gaps(other.region, other.block.region) for other in node.parts if other.block]
        room = [min(least, max(side)) for least, side in zip(room, zip(*gaps, strict=True), strict=True)]
    moved = [gap > 0 for gap in _gaps(earlier, part.region)]
    ends = _gaps(part.region, part.block.region)
    up, left, down, right = (min(free, end) * moves for free, end, moves in zip(room, ends, moved, strict=True))
    old = part.region
    region = Region(old.sheet, old.top - up, old.left - left, old.bottom + down, old.right + right)
    adjoining = sum(moved) == 1 and earlier.hull(old).size <= earlier.size + old.size
    return part if region == old else Part(part.block, region, part.certain and adjoining)


def _gaps(inner: Region, outer: Region) -> tuple[int, int, int, int]:
    """How far the outer region goes past the inner: up, left, down and right."""
    return inner.top - outer.top, inner.left - outer.left, outer.bottom - inner.bottom, outer.right - inner.right
