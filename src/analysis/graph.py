"""The dependency graph of blocks. An edge runs from what is read to the block that reads it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

import networkx as nx
import numpy as np

from ..formula import Region
from ..workbook.sheet import CONSTANT
from .links import Links
from .program import Block, BlockIndex, Program, Read
from .program.blocks import rectangles

ANYWHERE: Final = "anywhere"
"""The one node for whatever a reference that could not be resolved may read."""

Node = Region | str


def build_graph(program: Program, links: Links) -> nx.DiGraph[Node]:
    """Nodes are regions, with a `kind` and, for formulas, their `block` and R1C1 `pattern`.

    The kinds are `formulas`, `constants`, `empty` for a range that is read and holds nothing, and `anywhere`. An
    edge has `reads`, the references behind it with their anchors, and `computed` if values had to resolve them all.
    """
    graph: nx.DiGraph[Node] = nx.DiGraph()
    constants = [
        Block(region, None)
        for sheet in program.workbook.sheets
        for region, _ in rectangles(sheet, np.zeros_like(sheet.formulas), sheet.formulas == CONSTANT)
    ]
    for block in (*constants, *program.blocks):
        pattern = block.pattern and block.pattern.r1c1
        graph.add_node(block.region, kind="formulas" if pattern else "constants", block=block, pattern=pattern)
    index = BlockIndex(constants)

    def connect(sources: Iterable[Node], block: Block, read: Read | None, computed: bool) -> None:
        for source in sources:
            if not graph.has_edge(source, block.region):
                graph.add_edge(source, block.region, reads=(), computed=computed)
            if read is not None and read not in (edge := graph.edges[source, block.region])["reads"]:
                edge["reads"] += (read,)

    for block in program.blocks:
        for link in links.of(block):
            sources = [other.region for other in (*index[link.image], *program.blocks_in(link.image))]
            if not sources:
                graph.add_node(link.image, kind="empty", block=None, pattern=None)
            connect(sources or [link.image], block, link.read, link.computed)
        if links.reads_anywhere(block):
            graph.add_node(ANYWHERE, kind=ANYWHERE, block=None, pattern=None)
            connect([ANYWHERE], block, None, True)
    return graph
