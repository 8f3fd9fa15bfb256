"""The solver and the linter rely on the order in which components come."""

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st
from sheetlattice.analysis.values.cycles import components


def graphs(nodes):
    return st.lists(st.lists(st.integers(0, nodes - 1), max_size=3), min_size=nodes, max_size=nodes)


@given(st.integers(1, 12).flatmap(graphs))
def test_each_component_comes_after_its_precedents(precedents):
    found = components(precedents)
    graph = nx.DiGraph(dict(enumerate(precedents)))
    assert sorted(found) == sorted(map(sorted, nx.strongly_connected_components(graph)))
    rank = {node: place for place, group in enumerate(found) for node in group}
    assert all(rank[precedent] <= rank[node] for node, precedent in graph.edges)
