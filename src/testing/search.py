"""Looking for a workbook that fails a check, and cutting it down to the cells that matter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from hypothesis.strategies import SearchStrategy

from ..formula import Region, Scalar
from .running import Counterexample, for_all
from .sketch import Sketch
from .workbooks import with_redrawn

Redrawn = Mapping[Region, Scalar]


def for_all_workbooks(
    sketches: SearchStrategy[Sketch], check: Callable[[Sketch, Redrawn], object], examples: int
) -> None:
    """`check` gets each workbook, and other values for some of its inputs.

    Hypothesis shrinks the formulas and the numbers. Blocks and inputs that play no part are then dropped.
    """
    failures: list[tuple[Sketch, Redrawn, Counterexample]] = []

    def attempt(case: tuple[Sketch, Redrawn]) -> None:
        try:
            check(*case)
        except Counterexample as found:
            failures.append((*case, found))
            raise

    def fails(sketch: Sketch, redrawn: Redrawn) -> bool:
        try:
            attempt((sketch, {cell: value for cell, value in redrawn.items() if cell in sketch.inputs}))
        except Counterexample:
            return True
        return False

    try:
        for_all(with_redrawn(sketches), attempt, examples)
    except Counterexample:
        while any(fails(smaller, failures[-1][1]) for smaller in _smaller(failures[-1][0])):
            pass
        raise Counterexample(*failures[-1][2].args) from None


def _smaller(sketch: Sketch) -> Iterator[Sketch]:
    for fill in sketch.fills:
        yield replace(sketch, fills=tuple(other for other in sketch.fills if other is not fill))
    for cell in sketch.inputs:
        yield replace(sketch, inputs={other: value for other, value in sketch.inputs.items() if other != cell})
