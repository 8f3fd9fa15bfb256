"""Hypothesis strategies for whole workbooks: lists of inputs, and blocks of formulas filled beside them.

Blocks read their neighbours, fixed cells, growing and sliding ranges, and the line before, which makes recurrences and
now and then a cycle. Half the workbooks run across instead of down.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter

from hypothesis import strategies as st

from ..formula import ErrorValue, Region, Scalar
from ..formula.region import column_letters
from ..workbook import Entry, Style
from .sketch import SHEET, Fill, Sketch
from .templates import EVERYTHING, Templates

EDGES = (0.0, 1.0, -1.0, 2.0, 3.0, -2.0, 7.0, 0.5, -0.5, 0.1, 100.0, 1e-200, -1e-200, 1e200, -1e200, 2.0**53, 1.7e308)
"""Numbers at which rules go wrong, the plainest first."""

numbers = st.one_of(
    st.integers(-3, 9).map(float),
    st.sampled_from(EDGES),
    st.floats(-1000, 1000).map(lambda number: round(number, 3) + 0.0),
    st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False).map(lambda number: number + 0.0),
)
texts = st.sampled_from(["a", "b", "A", "ab", "", "5", "a b"])
scalars: st.SearchStrategy[Scalar | None] = st.one_of(
    st.none(), numbers, texts, st.booleans(), st.sampled_from([ErrorValue.NA, ErrorValue.DIV0])
)

INPUT_LINES = 3
LENGTHS = (1, 2, 3, 4, 5, 15)
"""The last is long enough for a recurrence to be widened."""

_KINDS = dict(zip("nmobdtuxy", "nnnbbttxx", strict=True))
_LITERALS = {
    "n": ("1", "0", "2", "0.5", "10", "(-1)"),
    "b": ("TRUE", "FALSE"),
    "t": ('"a"', '""', '"b"', '"5"'),
    "x": ("1", '"a"', "0", "TRUE", "NA()"),
    "w": ('">0"', '"a"', "1", '"<2"', '"<>0"'),
    "k": ("1", "2", "0", "3", "(-1)"),
}


@dataclass
class _Drawing:
    """Lines are lists or blocks, side by side. Steps run along them from 2, with a seed at either end."""

    draw: st.DrawFn
    templates: Templates
    literals: bool
    across: bool
    length: int
    lines: int
    back: int
    """The way that a recurrence looks: -1 or 1."""
    line: int = 0

    def choose(self, options: Sequence[str]) -> str:
        return options[self.number(0, len(options) - 1)]

    def number(self, low: int, high: int) -> int:
        return self.draw(st.integers(low, high))

    def region(self, line: int, first: int, last: int) -> Region:
        down = Region(SHEET, first, line, last, line)
        return down.transposed() if self.across else down

    def address(self, line: int, step: int, fixed: bool = False) -> str:
        _, row, column, _, _ = self.region(line, step, step)
        return f"{'$' * fixed}{column_letters(column)}{'$' * fixed}{row}"

    def whole(self, first: int, last: int) -> str:
        return f"{self.address(first, 2, True)}:{self.address(last, self.length + 1, True)}"

    def cell(self) -> str:
        way, line = self.number(0, 7), self.number(1, self.line - 1)
        if way < 4:
            return self.address(line, 2)
        if way < 6:
            return self.address(line, 2, True) if way == 4 else self.address(line, 2 + self.back)
        return self.address(self.line if way == 6 else self.number(self.line, self.lines), 2 + self.back)

    def range(self) -> str:
        line, at, end = self.number(1, self.line - 1), self.address, self.length + 1
        behind = at(self.line, 1 if self.back < 0 else end + 1, True)
        return self.choose(
            [
                self.whole(line, line),
                f"{at(1, 2)}:{at(line, 2)}",
                f"{at(line, 2, True)}:{at(line, 2)}",
                f"{at(line, 2)}:{at(line, end, True)}",
                f"{at(line, 1)}:{at(line, 3)}",
                f"{behind}:{at(self.line, 2 + self.back)}",
                f"{line}:{line}" if self.across else f"{column_letters(line)}:{column_letters(line)}",
            ]
        )

    def hole(self, name: str, depth: int) -> str:
        if name in _KINDS:
            way = self.number(0, 5)
            if way > 2 and depth:
                return self.expression(_KINDS[name] if way < 5 else self.choose(list(self.templates)), depth)
            return self.choose(_LITERALS[_KINDS[name]]) if way == 2 and self.literals else self.cell()
        if name in "kjw":
            return self.choose(_LITERALS["w" if name == "w" else "k"])
        if name in "pqT":
            line = self.number(1, self.line - 1 - (name == "T"))
            return self.whole(line, line + (name == "T"))
        return self.range() if name == "r" else self.cell()

    def expression(self, kind: str, depth: int) -> str:
        template = self.choose(self.templates.get(kind) or self.templates["n"])
        holes = dict.fromkeys(name for _, name, _, _ in Formatter().parse(template) if name)
        return template.format_map({name: self.hole(name, depth - 1) for name in holes})


@st.composite
def sketches(
    draw: st.DrawFn,
    templates: Templates = EVERYTHING,
    *,
    values: st.SearchStrategy[Scalar | None] | None = None,
    number_formats: Sequence[str] = ("General",),
    literals: bool = True,
) -> Sketch:
    """Inputs are mostly numbers, with strays of every kind, unless `values` says otherwise."""
    length, blocks = draw(st.sampled_from(LENGTHS)), draw(st.integers(1, 6))
    back = draw(st.sampled_from((-1, -1, 1)))
    drawing = _Drawing(draw, templates, literals, draw(st.booleans()), length, INPUT_LINES + blocks, back)
    held: dict[Region, Scalar | None] = {}
    styles: dict[Region, Style] = {}
    fills = []
    for line in range(1, drawing.lines + 1):
        region = drawing.region(line, 2, length + 1)
        usual = (scalars if draw(st.integers(0, 2)) == 2 else numbers) if values is None else values
        if line <= INPUT_LINES:
            runs = draw(st.lists(usual, max_size=min(length, 5)))
            cells = {cell: runs[at * len(runs) // length] for at, cell in enumerate(region.cells()) if runs}
        else:
            drawing.line = line
            kind = drawing.choose([kind for kind in "nnnxbt" if kind in templates])
            entry = Entry.ARRAY if draw(st.integers(0, 11)) == 11 else Entry.PLAIN
            fills.append(Fill(region, "=" + drawing.expression(kind, 3), entry))
            seed = 1 if back < 0 else length + 2
            cells = {drawing.region(line, seed, seed): draw(st.none() | usual)}
        held |= cells
        styles |= dict.fromkeys(cells, Style(drawing.choose(number_formats)))
    names = {"Rate": f"{SHEET}!{drawing.address(1, 2, True)}", "Data": f"{SHEET}!{drawing.whole(2, 2)}"}
    return Sketch({cell: value for cell, value in held.items() if value is not None}, tuple(fills), styles, names)


@st.composite
def redrawn(draw: st.DrawFn, sketch: Sketch) -> Mapping[Region, Scalar]:
    """Other values for some inputs, each of the kind that it was."""
    kinds: dict[type, st.SearchStrategy[Scalar]] = {float: numbers, str: texts, bool: st.booleans()}
    cells = [cell for cell, value in sketch.inputs.items() if type(value) in kinds]
    chosen = draw(st.lists(st.sampled_from(cells), min_size=1, max_size=6)) if cells else []
    return {cell: draw(kinds[type(sketch.inputs[cell])]) for cell in chosen}


def with_redrawn(cases: st.SearchStrategy[Sketch]) -> st.SearchStrategy[tuple[Sketch, Mapping[Region, Scalar]]]:
    return cases.flatmap(lambda sketch: st.tuples(st.just(sketch), redrawn(sketch)))
