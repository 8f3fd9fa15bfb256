"""A flow domain speaks of two runs of a workbook, so it is checked by running twice."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Any

from hypothesis import strategies as st

from ...analysis.admitted import Admitted
from ...analysis.model import Model
from ...domains.kit import FlowDomain, Place
from ...domains.lifting import Lifted, element
from ...formula import Region, Scalar
from ...verify.calc import compute
from ..running import require
from ..search import for_all_workbooks
from ..sketch import SHEET, Sketch, spelled
from ..templates import ARITHMETIC, EVERYTHING
from ..workbooks import sketches
from .rules import check_rules, own_rules

TOLERANCE = 1e-6
"""How closely a rescaled run must agree, relatively or absolutely. Inputs are small, so rounding is far below it."""

_PLAIN = ("=A1+A2", "=A1-A2", "=A1*A2", "=A1/A2", "=MAX(A1,A2)", "=MIN(A1,A2)")
_INDIRECT = ("=IF(A1>1,A2,0)", "=INDEX(A1:A2,A1)", "=A1&A2")
"""These are always tried, before any that are drawn."""


def check_flow(domain: FlowDomain[Any], examples: int) -> None:
    formats = domain.number_formats
    cells = st.builds(Region.cell, st.just(SHEET), st.integers(1, 4), st.integers(1, 3))
    places = st.builds(Place, cells, st.sampled_from(formats).map(lambda code: frozenset([code])), st.just(_unlabelled))
    check_rules(domain, places.map(domain.source) | st.sampled_from([0.0, 1.0, 2.5]).map(domain.of), examples)
    if type(domain).rescaled is FlowDomain.rescaled:
        for formula, row in product(_PLAIN + _INDIRECT, (1, 2)):
            _perturbed(
                domain, Sketch.of_formula(formula, [2.0, 3.0], [formats[0]] * 2), {Region.cell(SHEET, row, 1): 1.0}
            )
        own = [rule.template for rule in own_rules(Lifted(domain)) if rule.name.isupper()]
        cases = sketches({**EVERYTHING, "n": [*own * 20, *EVERYTHING["n"]]}, number_formats=formats)
        for_all_workbooks(cases, partial(_perturbed, domain), examples)
    else:
        for formula, *pair in product(_PLAIN, formats, formats):
            _rescaled(domain, Sketch.of_formula(formula, [2.0, 3.0], pair))
        values = st.integers(1, 9).map(float)
        cases = sketches({"n": ARITHMETIC}, values=values, number_formats=formats, literals=False)
        for_all_workbooks(cases, lambda sketch, _: _rescaled(domain, sketch), examples)


def _unlabelled(_region: Region) -> None:
    return None


def _perturbed(domain: FlowDomain[Any], sketch: Sketch, redrawn: Mapping[Region, Scalar]) -> None:
    """If changing one input changes a cell, the cell's element must say so."""
    model = Model(sketch.workbook())
    values, before = model.solve(Admitted(), [domain]), compute(model, sketch.formula_cells)
    for changed, value in redrawn.items():
        source = element(domain, values.of(changed))
        for cell, after in compute(model, before, {changed: value}).items():
            claimed = element(domain, values.of(cell))
            require(
                (type(after), after) == (type(before[cell]), before[cell]) or domain.lattice.leq(source, claimed),
                "{} goes from {} to {} when {} becomes {}, but the domain gives {}, which leaves out {}{}",
                *(cell.a1, spelled(before[cell]), spelled(after), changed.a1, spelled(value)),
                *(domain.show(claimed), domain.show(source), sketch),
            )


def _rescaled(domain: FlowDomain[Any], sketch: Sketch) -> None:
    """With every input in other units, each result must change as its element says."""
    model = Model(sketch.workbook())
    values = model.solve(Admitted(), [domain], per_cell=True)

    def rescaled(cell: Region, value: Scalar) -> float | None:
        return domain.rescaled(element(domain, values.of(cell)), value) if type(value) is float else None

    inputs = {cell: new for cell, value in sketch.inputs.items() if (new := rescaled(cell, value)) is not None}
    before = compute(model, sketch.formula_cells)
    for cell, after in compute(model, before, inputs).items():
        expected = rescaled(cell, before[cell])
        if expected is not None and type(after) is float:
            require(
                math.isclose(after, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE),
                "{} goes from {} to {} when the inputs are rescaled, but as {} it should go to {}{}",
                *(cell.a1, spelled(before[cell]), spelled(after)),
                *(domain.show(element(domain, values.of(cell))), spelled(expected), sketch),
            )
