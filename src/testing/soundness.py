"""The promise of the value analysis, checked on one workbook against what the `formulas` library computes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from ..analysis.admitted import Admitted
from ..analysis.graph import ANYWHERE
from ..analysis.model import Model
from ..analysis.values import Values
from ..domains import kinds as k
from ..domains.value import VALUES, Value
from ..formula import Region, Scalar
from ..verify.calc import Calculator
from .running import Counterexample
from .sketch import Sketch, spelled

ORDER_OF_ROUNDING = 1e-12
"""How far, relatively, two abstract answers may differ and be the same. Concrete results get no such allowance."""


def check_workbook(sketch: Sketch, redrawn: Mapping[Region, Scalar]) -> int:
    """Check every answer in both modes, `redrawn` being other inputs for `typed`. Returns how many results it used."""
    model = Model(sketch.workbook())
    regions = [fill.region for fill in sketch.fills]
    saved = Calculator(model.program)
    results = saved.compute(regions)
    others = Calculator(model.program, redrawn).compute(regions)
    changed = replace(sketch, inputs={**sketch.inputs, **redrawn})
    for admitted, runs in (
        (Admitted("saved"), [(sketch, results)]),
        (Admitted("typed"), [(sketch, results), (changed, others)]),
    ):
        per_cell, per_block = model.solve(admitted, per_cell=True), model.solve(admitted, stepwise_cells=0)
        answers = {"per cell": per_cell, "per block": per_block}
        if admitted.as_saved:
            answers["by default"] = model.values
        for name, answer in answers.items():
            for shown, concrete in runs:
                _admits(answer, concrete, f"{admitted.mode}, {name}", shown)
        _finer(per_cell, per_block, sketch)
        _fixpoint(per_block, sketch)
    _covered(model, saved.reads, sketch)
    return len(results) + len(others)


def _admits(answer: Values, concrete: Mapping[Region, Scalar], name: str, sketch: Sketch) -> None:
    for cell, value in concrete.items():
        if not answer.of(cell).admits(value):
            raise Counterexample(f"{cell.a1} is {spelled(value)}, outside {_shown(answer.of(cell))} ({name}){sketch}")


def _finer(per_cell: Values, per_block: Values, sketch: Sketch) -> None:
    """Cell by cell, only a cycle is widened."""
    for cell in [] if per_cell.cycles else sketch.formula_cells:
        _below(per_cell.of(cell), "per cell", per_block, cell, sketch)


def _fixpoint(answer: Values, sketch: Sketch) -> None:
    """Cell by cell, because neighbouring segments that came out equal have been merged."""
    for block in answer.program.blocks:
        for part in [block.region] if block.spans else block.region.cells():
            _below(answer.evaluator(block, part).result(), "when evaluated again", answer, part, sketch)


def _below(value: Value, how: str, answer: Values, cells: Region, sketch: Sketch) -> None:
    if not _within(value, held := answer.of(cells)):
        mode = answer.admitted.mode
        raise Counterexample(f"{cells.a1} is {_shown(value)} {how}, outside {_shown(held)} ({mode}){sketch}")


def _covered(model: Model, reads: Mapping[Region, list[Region]], sketch: Sketch) -> None:
    """Every non-empty cell that was read lies in a node with an edge to the reader's block."""
    filled = [*sketch.inputs, *sketch.formula_cells]
    for reader, regions in reads.items():
        nodes = list(model.graph.predecessors(model.program.blocks_in(reader)[0].region))
        sources = [node for node in nodes if isinstance(node, Region)]
        read = [] if ANYWHERE in nodes else [c for region in set(regions) for c in filled if region.contains(c)]
        missed = sorted(cell.a1 for cell in read if not any(source.contains(cell) for source in sources))
        if missed:
            raise Counterexample(f"{reader.a1} reads {', '.join(missed)}, which no edge covers{sketch}")


def _within(a: Value, b: Value) -> bool:
    """An overflow is one way to get #NUM!, and marks are not kinds. Sums in another order round another way."""
    if b.number:
        slack = ORDER_OF_ROUNDING * b.number.magnitude
        least = b.number.least * (1 - ORDER_OF_ROUNDING)
        wider = structs.replace(b.number, low=b.number.low - slack, high=b.number.high + slack, least=least)
        b = structs.replace(b, number=wider)
    return VALUES.leq(a, structs.replace(b, kinds=b.kinds | k.MARKS | (k.OVERFLOW if b.kinds & k.NUM else 0)))


def _shown(value: Value) -> str:
    texts = sorted(value.texts) if value.texts else None
    return " ".join(str(part) for part in (sorted(k.names(value.kinds)), value.number, texts) if part is not None)
