"""Telling a recurrence from a circular reference.

A cycle of blocks is no cycle of cells if the cells can be given times such that each reads only earlier ones.
We try times of the form `line + a constant for each piece`. Finding the constants is a system of difference
constraints, which Bellman-Ford solves, or shows to have no solution.

These graphs are numbered and thrown away, so they are rustworkx's: networkx takes as long to import as a small
workbook takes to lint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import rustworkx as rx
from msgspec import Struct

from ...formula import Region
from ..program import Block, BlockIndex, Read
from .cuts import MOST_SEGMENTS, grid

Direction = tuple[int, int]
"""How much a row and a column add to a cell's time."""

AXES: tuple[Direction, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
DIAGONALS: tuple[Direction, ...] = ((1, 1), (1, -1), (-1, 1), (-1, -1))


class Piece(NamedTuple):
    block: Block
    region: Region


class Link(Struct, frozen=True, gc=False):
    """One piece reads another. Pieces are given by their places in a `Knot`."""

    reader: int
    read: Read
    target: int


class Knot(NamedTuple):
    """Pieces that all depend on one another, or a single piece that does not depend on itself."""

    pieces: list[Piece]
    links: list[Link]

    @property
    def size(self) -> int:
        return sum(piece.region.size for piece in self.pieces)

    def times(self, direction: Direction) -> list[int] | None:
        """For each piece, what to add to `len(pieces) + 1` times a cell's line to get its time. None if impossible."""
        scale = len(self.pieces) + 1
        weights: dict[tuple[int, int], int] = {}
        for link in self.links:
            weight = -scale * self.lead(link, direction) - 1
            if link.reader != link.target:
                weights[link.reader, link.target] = min(weight, weights.get((link.reader, link.target), weight))
            elif weight < 0:
                return None
        if not weights:
            return [0]
        graph: rx.PyDiGraph[None, int] = rx.PyDiGraph()
        graph.extend_from_weighted_edge_list([(reader, target, weight) for (reader, target), weight in weights.items()])
        try:
            distances = rx.digraph_bellman_ford_shortest_path_lengths(graph, 0, float)
        except rx.NegativeCycle:
            return None
        return [0, *(int(distances[place]) for place in range(1, len(self.pieces)))]

    def lead(self, link: Link, direction: Direction) -> int:
        """How far ahead of itself, at most, a cell reads."""
        block, part = self.pieces[link.reader]
        origin, target = block.origin(part), self.pieces[link.target].region
        lead = 0
        for way, ends, first, last, low, high in (
            (direction[0], link.read.rows, origin.top, origin.bottom, target.top, target.bottom),
            (direction[1], link.read.columns, origin.left, origin.right, target.left, target.right),
        ):
            if way:
                offsets = [end.at(line) - line for end in ends for line in (first, last)]
                lead += min(max(offsets), high - first) if way > 0 else -max(min(offsets), low - last)
        return lead

    def certainly_circular(self) -> list[int]:
        """The pieces on a cycle in which every cell of each surely reads some cell of the next."""
        sure: list[list[int]] = [[] for _ in self.pieces]
        for link in [link for link in self.links if link.read.certain]:
            block, part = self.pieces[link.reader]
            origin = block.origin(part)
            if link.read.readers(origin, self.pieces[link.target].region) == origin:
                sure[link.reader].append(link.target)
        return sorted(place for group in components(sure) for place in group if len(group) > 1 or place in sure[place])


Reads = Callable[[Piece], Iterable[Read]]


def split(blocks: Sequence[Block], reads: Reads) -> list[Piece]:
    """The blocks, cut at the edges of what the others read. Often that alone shows that there is no cycle."""
    index = BlockIndex(list(blocks))
    readers: dict[Region, Block | None] = {}  # the one block that reads each image, or None where several do
    for reader in blocks:
        origin = reader.origin(reader.region)
        for read in reads(Piece(reader, reader.region)):
            image = read.over(origin)
            readers[image] = reader if readers.get(image, reader) is reader else None
    edges: dict[Block, tuple[set[int], set[int]]] = {block: (set(), set()) for block in blocks}
    for image, only in readers.items():
        for block in index[image]:
            if block is not only and not block.spans and not image.contains(block.region):
                _, top, left, bottom, right = block.region
                edges[block][0].update([line for line in (image.top, image.bottom + 1) if top < line <= bottom])
                edges[block][1].update([line for line in (image.left, image.right + 1) if left < line <= right])
    return [
        Piece(block, region)
        for block, cuts in edges.items()
        for region in (grid(block.region, *map(_if_few, cuts)) if any(cuts) else (block.region,))
    ]


def _if_few(lines: set[int]) -> Iterable[int]:
    return lines if len(lines) < MOST_SEGMENTS else ()


def knots(pieces: Sequence[Piece], reads: Reads) -> Iterator[Knot]:
    """The strongly connected components of some pieces, each after those that it reads."""
    stand_ins = {Block(piece.region, None): place for place, piece in enumerate(pieces)}
    index = BlockIndex(list(stand_ins))
    images = [[(read, read.over(piece.block.origin(piece.region))) for read in reads(piece)] for piece in pieces]
    # Each image is a node of its own, so that many readers of one large range need one edge each.
    nodes = {image: node for node, image in enumerate(dict.fromkeys(i for own in images for _, i in own), len(pieces))}
    targets = {image: [stand_ins[block] for block in index[image]] for image in nodes}
    for group in components([*([nodes[image] for _, image in own] for own in images), *targets.values()]):
        if places := {place: new for new, place in enumerate(node for node in group if node < len(pieces))}:
            inside = [
                Link(reader, read, places[target])
                for place, reader in places.items()
                for read, image in images[place]
                for target in targets[image]
                if target in places
            ]
            yield Knot([pieces[place] for place in places], inside)


def components(precedents: Sequence[Sequence[int]]) -> list[list[int]]:
    """The strongly connected components of a graph on the first integers, each after its precedents.

    That order is the one in which Kosaraju's algorithm finds them. The solver checks it as it reads. Where the order is
    free the algorithm takes the last node first, so the nodes are numbered backward for it: computed references mostly
    lead to earlier cells, and only so many of them can wait on one another.
    """
    last = len(precedents) - 1
    graph: rx.PyDiGraph[int | None, None] = rx.PyDiGraph()
    graph.add_nodes_from(range(len(precedents)))
    graph.extend_from_edge_list([(node, last - other) for node, own in enumerate(precedents[::-1]) for other in own])
    return [
        [last - group[0]] if len(group) == 1 else sorted([last - node for node in group])
        for group in rx.strongly_connected_components(graph)
    ]
