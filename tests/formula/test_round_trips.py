"""Set SHEETLATTICE_FUZZ_EXAMPLES for a long run."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st
from sheetlattice import FormulaError, Region, parse
from sheetlattice.formula import MAX_COLUMN, MAX_ROW, to_a1, to_r1c1
from sheetlattice.formula.index import RegionIndex
from sheetlattice.formula.region import column_letters, quote_sheet

EXAMPLES = int(os.environ.get("SHEETLATTICE_FUZZ_EXAMPLES", "300"))


def joined(*parts):
    return st.tuples(*(st.just(part) if isinstance(part, str) else part for part in parts)).map("".join)


dollars = st.sampled_from(["", "$"])
rows = joined(dollars, st.integers(1, MAX_ROW).map(str))
columns = joined(dollars, st.integers(1, MAX_COLUMN).map(column_letters))
cells = joined(columns, rows)
sheets = st.text("aR1C '!é.-", min_size=1, max_size=5).map(quote_sheet)
prefixes = st.just("") | joined(sheets, "!") | st.sampled_from(["Jan:Dec!", "[1]Sheet1!", "'[b.xlsx]a b'!"])
references = st.one_of(
    joined(prefixes, cells | joined(cells, ":", cells) | joined(rows, ":", rows) | joined(columns, ":", columns)),
    st.sampled_from(["rate", "_xlpm.r", "S!a.b", "T[]", "T[a b]", "T[@x]", "T[[#All],[a]:['[b']]]", "#REF!", "A1#"]),
)
literals = st.one_of(
    st.floats(0, 1e300).map(repr),
    st.text(max_size=4).map(lambda text: '"' + text.replace('"', '""') + '"'),
    st.sampled_from(["TRUE", "false", "#N/A", '{1,-2;"a",#DIV/0!}']),
)
formulas = st.recursive(
    references | literals,
    lambda inner: st.one_of(
        joined(inner, st.sampled_from(["+", "-", " * ", "/", "^", "&", "=", "<>", "<=", ">"]), inner),
        joined(st.sampled_from("-+@"), inner),
        joined("(", inner, ")", st.sampled_from(["", "%"])),
        joined("(", references, st.sampled_from(" ,"), references, ")"),
        joined(references, ":INDEX(", inner, ")"),
        joined(
            st.sampled_from(["SUM(", "_xlfn.LET(", "F()("]),
            st.lists(inner | st.just(""), max_size=3).map(",".join),
            ")",
        ),
    ),
    max_leaves=8,
)
fragments = [*"+-*/^&%=<>,;:(){}@#!$'\"[] .\n\\", "A1", "R", "C", "1", "E", "SUM(", "T[", "#REF!", "S!", "é", "_xlfn."]


def assert_round_trips(tree, row, column):
    assert parse(to_a1(tree, row, column), row, column) == tree
    assert to_a1(parse(to_r1c1(tree), notation="r1c1"), row, column) == to_a1(tree, row, column)


@settings(max_examples=EXAMPLES)
@given(formulas, st.integers(1, MAX_ROW), st.integers(1, MAX_COLUMN))
def test_printing_round_trips(text, row, column):
    assert_round_trips(parse(text, row, column), row, column)


@settings(max_examples=EXAMPLES * 4)
@given(
    st.lists(st.sampled_from(fragments), max_size=9).map("".join) | st.text(max_size=9), st.sampled_from(["a1", "r1c1"])
)
def test_any_text_gives_a_tree_or_a_formula_error(text, notation):
    try:
        tree = parse(text, notation=notation)
    except FormulaError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert to_a1(tree).startswith("=")


regions = st.builds(
    lambda top, left, height, width: Region("S", top, left, top + height, left + width),
    *[st.integers(1, 30)] * 2,
    *[st.integers(0, 3) | st.integers(0, 20)] * 2,
)


@given(st.lists(regions, max_size=60), regions)
def test_the_index_finds_just_the_regions_that_overlap(candidates, query):
    disjoint = []
    for region in candidates:
        if not any(region.overlaps(other) for other in disjoint):
            disjoint.append(region)
    assert RegionIndex(disjoint).overlapping(query) == [at for at, r in enumerate(disjoint) if r.overlaps(query)]


@given(regions, regions)
def test_without_leaves_the_other_cells_once_each(region, hole):
    left = [cell for part in region.without(hole) for cell in part.cells()]
    assert sorted(left) == sorted(set(region.cells()) - set(hole.cells()))
    assert Region.from_a1("S", region.a1) == region
