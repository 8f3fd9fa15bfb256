"""A structure domain is sound if the cells of each range, less its exceptions, agree in it."""

from __future__ import annotations

from functools import partial
from typing import Any

from hypothesis import strategies as st

from ...analysis.model import Model
from ...domains.kit import StructureDomain, StyledCell
from ...formula import Region, Scalar
from ...lattice import join_all
from ...workbook import Style
from ..laws import check_lattice
from ..running import for_all, require
from ..sketch import SHEET, Sketch
from ..workbooks import scalars

_STYLES = st.builds(
    Style,
    number_format=st.sampled_from(["General", "0.00", "0%", "yyyy-mm-dd", '"$"0']),
    bold=st.booleans(),
    italic=st.booleans(),
    font_size=st.sampled_from([11.0, 14.0]),
    fill=st.sampled_from([None, "FFFF00", "theme 4"]),
    borders=st.frozensets(st.sampled_from(["top", "bottom"])),
    indent=st.integers(0, 2),
    alignment=st.sampled_from(["general", "right"]),
)
_VALUES = scalars.filter(lambda value: value is not None)


def check_structure(domain: StructureDomain[Any], examples: int) -> None:
    places = st.builds(Region.cell, st.just(SHEET), st.integers(1, 9), st.integers(1, 3))
    cells = st.builds(StyledCell, places, scalars, _STYLES)

    def usable(cell: StyledCell) -> None:
        """An uncalculated formula has the value None."""
        found = domain.of(cell)
        require(len({found, domain.of(cell)}) == 1, "of gives two elements for {}", cell)
        require(found != domain.lattice.top, "of gives top for {}, so that it agrees with no cell at all", cell)

    for_all(cells, usable, examples)
    check_lattice(domain.lattice, cells.map(domain.of), examples=examples)()
    runs = st.lists(st.tuples(st.integers(1, 6), _VALUES, _STYLES), min_size=1, max_size=4)
    for_all(st.lists(runs, min_size=1, max_size=3).map(_columns), partial(_homogeneous, domain), examples // 2)


def _columns(columns: list[list[tuple[int, Any, Style]]]) -> Sketch:
    inputs: dict[Region, Scalar] = {}
    styles: dict[Region, Style] = {}
    for column, runs in enumerate(columns, 1):
        held = [(value, style) for length, value, style in runs for _ in range(length)]
        for row, (value, style) in enumerate(held, 1):
            cell = Region.cell(SHEET, row, column)
            inputs[cell], styles[cell] = value, style
    return Sketch(inputs, styles=styles)


def _homogeneous(domain: StructureDomain[Any], sketch: Sketch) -> None:
    for found in Model(sketch.workbook(), domains=[domain]).ranges:
        cells = [c for c in found.region.cells() if not any(stray.region.contains(c) for stray in found.exceptions)]
        seen = [StyledCell(cell, sketch.inputs[cell], sketch.styles[cell]) for cell in cells if cell in sketch.inputs]
        joined = join_all(domain.lattice, map(domain.of, seen))
        require(joined != domain.lattice.top, "the cells of the range {} do not agree{}", found.region.a1, sketch)
