"""A second value analysis of just a few suspects, at a cost that follows their number."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...analysis.admitted import Admitted
from ...analysis.model import Model
from ...analysis.program import Block
from ...analysis.values import Segment, Values
from ...domains import value as v
from ...domains.kit import ValueDomain

_ANYTHING = v.unknown("it is too far back to matter")


def solve_near(model: Model, suspects: list[Block], admitted: Admitted, *domains: ValueDomain[Any]) -> Values:
    """Of the suspects and the formulas that they read. Those further back may give anything, which is sound."""
    near = {*suspects, *precedents(model, suspects)}
    roaming = any(model.program.precedents(block).computed for block in near)
    reached = model.program.blocks if roaming else precedents(model, near)
    known = {block: [Segment(block.region, _ANYTHING)] for block in reached if block not in near}
    return model.solve(admitted, domains, scope=suspects, known=known, stepwise_cells=0)


def precedents(model: Model, blocks: Iterable[Block]) -> set[Block]:
    """The formula blocks that these read."""
    images = {image for block in blocks for _, image in model.program.images(block)}
    return {found for image in images for found in model.program.blocks_in(image)}
