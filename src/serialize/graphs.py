"""The graph of blocks as GraphML, DOT and JSON. A node's id is its address."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable

import networkx as nx

from ..analysis.model import Model
from ..analysis.program import Read
from ..formula import Region, ast, to_r1c1
from ..verify.hidden import hidden_sheets
from .display import one_line, show_formula

VERSION = 1

DOT_FORMULA_LENGTH = 60
"""A longer one makes a node wider than a picture can use."""


def plain_graph(model: Model, reveal: Iterable[str] = ()) -> nx.DiGraph[str]:
    """`model.graph` with nothing but text, numbers and booleans in it.

    Blocks of a hidden sheet have no label and no pattern, unless `reveal` names it.
    """
    withheld = hidden_sheets(model, reveal)
    graph: nx.DiGraph[str] = nx.DiGraph(version=VERSION)
    for node, data in model.graph.nodes(data=True):
        texts = {"kind": data["kind"]}
        if isinstance(node, Region) and node.sheet not in withheld:
            texts |= {"pattern": data["pattern"], "label": model.labels.of(node)}
        graph.add_node(one_line(str(node)), **{key: _printable(text) for key, text in texts.items() if text})
    for source, target, data in model.graph.edges(data=True):
        graph.add_edge(
            one_line(str(source)),
            one_line(str(target)),
            reads=" ".join(map(_spelled, data["reads"])),
            anchors=" ".join("/".join(read.anchoring) for read in data["reads"]),
            computed=data["computed"],
        )
    return graph


def to_graphml(model: Model, reveal: Iterable[str] = ()) -> str:
    return "\n".join(nx.generate_graphml(plain_graph(model, reveal)))


def to_json(model: Model, reveal: Iterable[str] = ()) -> str:
    graph = plain_graph(model, reveal)
    nodes = [{"id": node, **data} for node, data in graph.nodes(data=True)]
    edges = [{"source": source, "target": target, **data} for source, target, data in graph.edges(data=True)]
    return json.dumps({"version": VERSION, "directed": True, "multigraph": False, "nodes": nodes, "edges": edges})


def to_dot(model: Model, reveal: Iterable[str] = ()) -> str:
    graph = plain_graph(model, reveal)
    lines = ["digraph workbook {", "  rankdir=LR;"]
    for node, data in graph.nodes(data=True):
        caption = [node, data.get("label", ""), show_formula(data.get("pattern", ""), DOT_FORMULA_LENGTH)]
        shape = "box" if data["kind"] == "formulas" else "ellipse"
        lines.append(f"  {_dot(node)} [shape={shape}, label={_dot(*filter(None, caption))}];")
    for source, target, data in graph.edges(data=True):
        style = "dashed" if data["computed"] else "solid"
        lines.append(f"  {_dot(source)} -> {_dot(target)} [style={style}, label={_dot(data['anchors'])}];")
    return "\n".join([*lines, "}"])


FORMATS: dict[str, Callable[[Model, Iterable[str]], str]] = {"json": to_json, "graphml": to_graphml, "dot": to_dot}


def _spelled(read: Read) -> str:
    """In R1C1, without the sheet, which is that of the edge's source."""
    one = read.rows[0] == read.rows[1] and read.columns[0] == read.columns[1]
    return to_r1c1(ast.Reference(read.rows[one:], read.columns[one:]))[1:]


def _printable(text: str) -> str:
    """XML 1.0 cannot hold every character that a cell can."""
    return one_line(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def _dot(*lines: str) -> str:
    return '"' + "\\n".join(line.replace("\\", "\\\\").replace('"', '\\"') for line in lines) + '"'
