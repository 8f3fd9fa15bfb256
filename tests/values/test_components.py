"""The solver and the linter rely on the order in which components come."""

import networkx as nx
import pytest
from books import book
from hypothesis import given
from hypothesis import strategies as st
from sheetlattice import analyze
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


def test_a_free_order_is_ascending():
    assert components([[], [], [0], [], [1]]) == [[0], [1], [2], [3], [4]]
    assert components([[3], [3], [3], []]) == [[3], [0], [1], [2]]


@pytest.mark.parametrize("above", ['INDIRECT("A{row}")', "OFFSET($A$1,{row}-$B$1,0)", 'INDIRECT("A{row}")*$B$300'])
def test_a_long_chain_of_computed_references_down_a_sheet_is_followed(above):
    chain = {f"A{row + 1}": "=1+" + above.format(row=row) for row in range(1, 200)}
    assert analyze(book({"S": {"A1": 1, "B1": 1, "B300": "=B1", **chain}})).value("A200").bounds == (200, 200)
