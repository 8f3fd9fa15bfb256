"""A number domain is sound if the element of each computed number lies below the element that the domain gave."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from hypothesis import strategies as st

from ...analysis.admitted import Admitted, Mode
from ...analysis.model import Model
from ...domains import interval
from ...domains.kit import NumberDomain
from ...domains.lifting import OPERATORS, Lifted, element
from ...formula import Region, Scalar
from ...verify.calc import compute
from ...verify.calc.library import Uncomputable, library
from ..laws import CHAIN, check_widening
from ..running import Counterexample, for_all, require
from ..search import for_all_workbooks
from ..sketch import Sketch, spelled
from ..templates import ARITHMETIC, EVERYTHING
from ..workbooks import EDGES, numbers, sketches
from .rules import Rule, check_rules, own_rules

_SPELLINGS = {name: symbol for symbol, name in OPERATORS.items()} | {"negate": "U-", "maximum": "MAX", "minimum": "MIN"}
_WRONG = "{} is {}, which is {}, but the domain gives {}{}"


def check_numbers(domain: NumberDomain[Any], examples: int) -> None:
    lifted = Lifted(domain)
    rules = own_rules(lifted)
    check_rules(domain, numbers.map(domain.of), examples)
    for step in (1.0, -1.0, 0.1):
        check_widening(domain.lattice, (domain.of(step * n) for n in range(CHAIN)), f"the multiples of {step}")

    for rule in rules:
        for pair in product(EDGES, repeat=min(rule.arity, 2)):
            _one_step(lifted, rule, [*pair, *[1.0] * (rule.arity - 2)])

    def drawn(three: tuple[float, float, float]) -> None:
        _within(domain, *sorted(three))
        for rule in rules:
            _one_step(lifted, rule, [three[place % 3] for place in range(rule.arity)])

    for_all(st.tuples(numbers, numbers, numbers), drawn, examples)

    own = [rule.template for rule in rules if rule.name.isupper()]
    templates = {**EVERYTHING, "n": [*own * 20, *ARITHMETIC * 5, *EVERYTHING["n"]]}
    for_all_workbooks(sketches(templates), partial(_whole, domain), examples)


def _within(domain: NumberDomain[Any], low: float, middle: float, high: float) -> None:
    given = domain.within(interval.between(low, high, whole=not (low % 1 or middle % 1 or high % 1)))
    for number in (low, middle, high, *[0.0] * (low < 0 < high)):
        require(
            domain.lattice.leq(domain.of(number), given),
            "within({} .. {}) is {}, which leaves out {}",
            *(spelled(low), spelled(high), domain.show(given), spelled(number)),
        )


def _one_step(lifted: Lifted, rule: Rule, given: list[float]) -> None:
    """One rule on single numbers. With monotonicity, that speaks for every element."""
    domain, name = lifted.domain, _SPELLINGS.get(rule.name, rule.name)
    try:
        result = library().apply(name, given)
    except Uncomputable:
        return
    if type(result) is float:
        claimed = rule.apply(lifted, [domain.of(number) for number in given])
        if not domain.lattice.leq(domain.of(result), claimed):
            names = [f"A{row}" for row in range(1, len(given) + 1)]
            text = name.join(names) if name in OPERATORS else "-A1" if name == "U-" else f"{name}({','.join(names)})"
            sketch = Sketch.of_formula("=" + text, given)
            shown = domain.show(domain.of(result)), domain.show(claimed)
            raise Counterexample(_WRONG.format("B1", spelled(result), *shown, sketch))


def _whole(domain: NumberDomain[Any], sketch: Sketch, redrawn: Mapping[Region, Scalar]) -> None:
    model = Model(sketch.workbook())
    runs: list[tuple[Mode, Mapping[Region, Scalar]]] = [("saved", {}), ("typed", redrawn)]
    for mode, inputs in runs:
        values = model.solve(Admitted(mode), [domain], stepwise_cells=0)
        shown = replace(sketch, inputs={**sketch.inputs, **inputs})
        for cell, result in compute(model, sketch.formula_cells, inputs).items():
            if type(result) is float:
                actual, claimed = domain.of(result), element(domain, values.of(cell))
                details = cell.a1, spelled(result), domain.show(actual), domain.show(claimed), shown
                require(domain.lattice.leq(actual, claimed), _WRONG, *details)
