"""Small random models for the property tests: inputs in A1:B5, and filled columns that read what is left or above."""

from books import book
from hypothesis import strategies as st
from sheetlattice import Region, analyze

ROWS = 5
INPUTS = [Region.cell("S", row, column) for column in (1, 2) for row in range(1, ROWS + 1)]
COLUMNS = "CDE"
SHAPES = (
    *("{a}+{b}", "{a}-{b}", "{a}*{b}", "{a}/{b}", "{a}/({b}-2)", "IF({a}>1,{b},{c})", "IF({a}=0,0,{b}/{a})"),
    *("SUM({span})", "MAX({span})-{a}", "IFERROR({a}/{b},{c})", "ABS({a})", "INDEX($A$1:$A$5,2)+{a}"),
    *('INDIRECT("B"&ROW())+{a}', "OFFSET({a},-1,0)"),
)


@st.composite
def formulas(draw, column):
    """For row 2 of a column."""
    left = "ABCDE"[: "ABCDE".index(column)]
    near = st.sampled_from([text.format(c) for c in left for text in ("{}2", "{}1", "{}3", "${}$2", "${}$5")])
    shape = draw(st.sampled_from(SHAPES))
    cells = st.sampled_from([f"{c}2" for c in left]) if "OFFSET" in shape else near | st.just(f"{column}1")
    span = draw(st.sampled_from(("{0}$1:{0}2", "{0}1:{0}3", "${0}$1:${0}$5"))).format(draw(st.sampled_from(left)))
    return "=" + shape.format(a=draw(cells), b=draw(cells), c=draw(cells), span=span)


@st.composite
def sheets(draw):
    numbers = st.lists(st.integers(-2, 4), min_size=ROWS, max_size=ROWS)
    cells = {"A1": draw(numbers), "B1": draw(numbers), "C1:E1": [1, 2, 3]}
    return cells | {f"{column}2:{column}{ROWS}": draw(formulas(column)) for column in COLUMNS}


outputs = st.builds(Region.cell, st.just("S"), st.integers(2, ROWS), st.integers(3, 5))


def model_of(cells, **options):
    return analyze(book({"S": cells}, **options)).model
