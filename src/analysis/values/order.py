"""The order in which blocks are solved."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence

from ...formula import Region
from ..program import Block, Program
from .cycles import components

SHARED_NODE = 8
"""A region that holds more blocks than this is a node of its own, so its readers need one edge each."""


class Order:
    """Some unsolved blocks and their unsolved precedents, in groups that can be solved one after another."""

    def __init__(
        self,
        program: Program,
        wanted: Sequence[Block],
        images: Callable[[Block], list[Region]],
        solved: Container[object],
    ) -> None:
        self.nodes: list[Block | Region] = list(wanted)
        self.places = places = {node: place for place, node in enumerate(self.nodes)}
        self.precedents: list[list[int]] = []
        index = program.index
        for node in self.nodes:  # which grows as it is walked
            found: list[Block | Region] = []
            if type(node) is Block:
                for image in images(node):
                    blocks = index[image]
                    found += blocks if len(blocks) <= SHARED_NODE else (image,)
            elif isinstance(node, Region):
                found += index[node]
            self.precedents.append(own := [])
            for other in found:
                if other in places:
                    own.append(places[other])
                elif other not in solved:
                    own.append(places.setdefault(other, len(self.nodes)))
                    self.nodes.append(other)
        self.groups: list[list[Block]] = []
        self.ranks: dict[Block, int] = {}
        self.tangled: set[Block] = set()
        for component in components(self.precedents):
            group = []
            for place in component:
                if type(node := self.nodes[place]) is Block:
                    self.ranks[node] = len(self.groups)
                    group.append(node)
            if group:
                self.groups.append(group)
                if len(component) > 1 or place in self.precedents[place]:
                    self.tangled.update(group)
        self.tangled_cells = sum(block.region.size for block in self.tangled)

    def leading_to(self, block: Block, tried: set[Block]) -> list[list[Block]]:
        """The groups that are still to be tried before a block's, and its own."""
        reached = [self.places[block]]
        seen = set(reached)
        for place in reached:
            fresh = {other for other in self.precedents[place] if other not in seen and self.nodes[other] not in tried}
            seen |= fresh
            reached += fresh
        ranks = {self.ranks[node] for place in reached if isinstance(node := self.nodes[place], Block)}
        return [self.groups[rank] for rank in sorted(ranks)]
