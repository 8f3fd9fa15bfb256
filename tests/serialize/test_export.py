import json
from pathlib import Path

import networkx as nx
import pytest
from books import book
from rebuilding import actual_formulas, rebuilt_formulas
from sheetlattice import analyze
from sheetlattice.serialize.graphs import to_dot, to_graphml, to_json

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.xlsx"))

AWKWARD = book(
    {
        "It's": {
            "A1": [["a", "b", "c"]],
            "A2:A30": range(29),
            "A9": "=A8+1",
            "B2:B30": '=A2&"""<"',
            "B7": 5,
            "B9": None,
            "B12": "=A12*3",
            "H1": "=1+*2",
            "H3": '=INDIRECT("A"&RANDBETWEEN(1,99999))',
        },
        "Hidden": {"A1": "='It''s'!A2"},
    },
    arrays={"E2:F4": "=A2:A4*2", "E5:F7": "=A5:A7*2"},
    spills={"J1:J3": "=A2:A4"},
    hidden=["Hidden"],
)


@pytest.mark.parametrize("source", [AWKWARD, *EXAMPLES], ids=["awkward", *(path.stem for path in EXAMPLES)])
def test_every_formula_is_rebuilt_from_the_json(source):
    analysis = analyze(source)
    exported = json.loads(json.dumps(analysis.to_json(), allow_nan=False))
    assert exported["version"] == 1
    assert rebuilt_formulas(exported) == actual_formulas(analysis) != {}


def test_the_three_graph_formats_have_the_same_edges():
    model = analyze(AWKWARD).model
    edges = {(str(source), str(target)) for source, target in model.graph.edges}
    assert ("anywhere", "'It''s'!H1") in edges
    assert set(nx.parse_graphml(to_graphml(model)).edges) == edges
    assert {(edge["source"], edge["target"]) for edge in json.loads(to_json(model))["edges"]} == edges
    dot = to_dot(model)
    assert all(f'"{source}" -> "{target}"' in dot for source, target in edges)
    assert r"&\"\"\"<\"" in dot
