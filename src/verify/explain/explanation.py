"""From the nodes of the walk to steps that carry labels, formulas and values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ...analysis.abstract import AbstractValue
from ...analysis.model import Model
from ...analysis.program import Unresolved
from ...analysis.room import room
from ...domains.value import join_all
from ...formula import Region
from ..hidden import Discretion, withheld_sheets
from .steps import Explanation, Holding, Sample, Step
from .walk import Node, Walk, regions_of
from .words import in_words

BUDGET = 1500
"""Tokens: about forty lines."""

LEAST_BUDGET = 100
"""Enough to name the cell, and to say that the rest is left out."""

LEAST_TOKENS_A_STEP = 10
"""No line of the text is shorter, so the walk need not go on past the budget over this."""


@room()
def explain(model: Model, region: str | Region, dependents: bool = False, budget: int | None = BUDGET) -> Explanation:
    """What some cells are calculated from or, with `dependents`, what is calculated from them.

    `budget` is in tokens of the text; with None the tree is complete.
    """
    if budget is not None and budget < LEAST_BUDGET:
        raise ValueError(f"the budget must be at least {LEAST_BUDGET} tokens")
    withheld, region = withheld_sheets(model, region), model.region(region)
    walk = Walk(model, region, dependents)
    nodes = list(islice(walk, budget and budget // LEAST_TOKENS_A_STEP))
    places: dict[Node | None, int] = {node: place for place, node in enumerate(nodes)}
    discretion = Discretion(model, withheld)
    steps = tuple(_step(model, node, places.get(node.parent), discretion) for node in nodes)
    complete = len(steps) == len(walk.roots) + sum(step.branches for step in steps)
    return Explanation(region, dependents, steps, len(walk.roots), complete, budget, model.workbook.date1904)


def _step(model: Model, node: Node, parent: int | None, discretion: Discretion) -> Step:
    regions = regions_of(node)
    block, cells, certain, _ = min(node.parts, key=lambda part: part.region)
    sheet, ends = model.workbook[cells.sheet], _ends(model, regions)
    holds = Holding.FORMULAS if block else Holding.CONSTANTS if ends else Holding.EMPTY
    lost = model.program.precedents(block).unresolved if block else ()
    step = Step(
        regions,
        holds,
        parent,
        certain,
        node.branches,
        recurrence=node.recurrence,
        repeated=node.repeated,
        circular=node.circular,
        unresolved=node.unresolved,
        external=any(why is Unresolved.EXTERNAL for _, why in lost),
        hidden=cells.sheet in discretion.withheld,
    )
    if step.hidden:
        return step
    saved = tuple(
        Sample(held, model.workbook.styles[sheet.styles.item(index)].number_format)
        for index in ends
        if (held := sheet.value(index)) is not None
    )
    calculated = len(saved) == len(ends)
    value = None if calculated else discretion.told(join_all(map(model.saved_values.of, regions)), regions)
    return replace(
        step,
        label=model.labels.of(regions[0].hull(regions[-1])),
        formula=block.formula(cells.top, cells.left) if block else None,
        words=in_words(model, block, cells, discretion.withheld) if block else None,
        saved=saved if calculated else (),
        value=AbstractValue(value) if value else None,
    )


def _ends(model: Model, regions: Sequence[Region]) -> list[int]:
    """The indexes of the first and last cell that hold something."""
    sheet = model.workbook[regions[0].sheet]
    found = np.concatenate([np.r_[sheet.select(region)] for region in regions])
    return sorted({int(found.min()), int(found.max())}) if len(found) else []
