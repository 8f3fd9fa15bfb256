"""From a spec to a verdict on each assertion: a proof if the analysis gives one, else a refutation, else why not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from ...analysis.abstract import AbstractValue
from ...analysis.admitted import Admitted
from ...analysis.model import Model
from ...analysis.room import room
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import Region
from ...smells.wording import counted
from .assertions import Assertion, IndependentOf, Spec, SpecError, ValueAssertion, Within
from .cases import by_cases
from .reading import SpecSource, entry, read_spec
from .search import CLOSE, Search
from .verdicts import Outcome, Verdict, Verification
from .world import World

AS_SAVED = "inputs that are not assumed stay at their saved values"
NO_OVERFLOW = "no calculation overflows 1.8E308"

MOST_TRACED = 4
"""Assumed inputs that are followed in search of where bounds became loose. Each costs one more analysis."""


@room()
def verify(model: Model, spec: SpecSource) -> Verification:
    """Only the spec's assumptions count, not those that the model was made with. Raises SpecError."""
    spec = read_spec(spec)
    admitted = _admitted(model, spec)
    regions = [_regions(model, admitted, assertion) for assertion in spec.assertions]
    world = cache(lambda region: World(model, admitted, region))
    verdicts = tuple(
        _independence(assertion, world(cells), sources[0])
        if isinstance(assertion, IndependentOf)
        else _property(assertion, world(cells))
        for assertion, (cells, *sources) in zip(spec.assertions, regions, strict=True)
    )
    assumed = {region: AbstractValue(value) for region, value in admitted.assumptions}
    return Verification(verdicts, assumed, _names(model, spec, verdicts))


def _admitted(model: Model, spec: Spec) -> Admitted:
    for ref, assumption in spec.assume.items():
        with entry(f"assumption on {ref}"):
            ((region, _),) = model.admit("saved", {ref: assumption}).assumptions
            if _is_void(model, region):
                raise SpecError(f"{region} is empty, and no formula reads it")
    with entry("assumptions"):
        return model.admit("saved", spec.assume)


def _regions(model: Model, admitted: Admitted, assertion: Assertion) -> list[Region]:
    """Its cells, and its source if it has one. A slip in an address mostly lands on nothing, and would pass."""
    with entry(f"assertion on {assertion.cells}"):
        region = model.region(assertion.cells)
        if _is_empty(model, region) and not any(other.overlaps(region) for other, _ in admitted.assumptions):
            raise SpecError(f"{region} is empty")
        if not isinstance(assertion, IndependentOf):
            return [region]
        if _is_void(model, source := model.region(assertion.source)):
            raise SpecError(f"{source} is empty, and no formula reads it")
        return [region, source]


def _is_empty(model: Model, region: Region) -> bool:
    sheet = model.workbook[region.sheet]
    return not sheet.rows[sheet.select(region)].size


def _is_void(model: Model, region: Region) -> bool:
    """Empty and unread. A computed reference may come to read any cell."""
    program = model.program
    return _is_empty(model, region) and not any(
        program.precedents(block).computed or any(image.overlaps(region) for _, image in program.images(block))
        for block in program.blocks
    )


def _property(assertion: ValueAssertion, world: World) -> Verdict:
    def holds(value: Value) -> bool:
        return assertion.holds(value.only(~k.OVERFLOW))

    verdict = Verdict(assertion, world.region, Outcome.UNKNOWN, AbstractValue(world.value))
    obstacles = list(world.obstacles())
    if not obstacles and assertion.holds(world.value):
        return replace(verdict, outcome=Outcome.PROVED, provisos=(AS_SAVED,))
    relevant = _relevant(world)
    search = Search(world, relevant)
    if runs := search.breaking(assertion):  # first, so that an overflow within easy reach is not a mere proviso
        return replace(verdict, outcome=Outcome.REFUTED, runs=runs)
    value = None if obstacles else world.value if holds(world.value) else by_cases(world, relevant, holds)
    if value is not None:
        provisos = (AS_SAVED,) if assertion.holds(value) else (AS_SAVED, NO_OVERFLOW)
        return replace(verdict, outcome=Outcome.PROVED, value=AbstractValue(value.only(~k.OVERFLOW)), provisos=provisos)
    return _unknown(verdict, obstacles or list(_losses(assertion, world)), search)


def _independence(assertion: IndependentOf, world: World, source: Region) -> Verdict:
    verdict = Verdict(assertion, world.region, Outcome.UNKNOWN)
    reached, obstacles = world.reached([source]), list(world.obstacles(source))
    if not reached and not obstacles:
        return replace(verdict, outcome=Outcome.PROVED, provisos=(AS_SAVED,))
    search = Search(world, _relevant(world))
    if runs := search.differing(source, reached or [world.region]):
        return replace(verdict, outcome=Outcome.REFUTED, runs=runs)
    return _unknown(verdict, obstacles or [f"references lead from {source} to {reached[0]}"], search)


def _relevant(world: World) -> list[Region]:
    return [region for region, _ in world.admitted.assumptions if world.unresolved or world.reached([region])]


def _unknown(verdict: Verdict, reasons: list[str], search: Search) -> Verdict:
    tried = f"no refutation in {counted(search.tried, 'trial')}"
    return replace(verdict, reasons=(*reasons, *search.notes, tried), candidates=tuple(search.candidates))


def _losses(assertion: ValueAssertion, world: World) -> Iterator[str]:
    """Where the analysis lost what the proof needs."""
    value = world.value.only(~k.OVERFLOW)
    yield from map(str, value.reasons)
    number = value.number
    if isinstance(assertion, Within) and number and not assertion.holds(value.only(k.NUMBER)):
        excess = max(assertion.low - number.low, number.high - assertion.high)
        if excess <= CLOSE * max(1.0, number.magnitude):
            yield "the bound is missed by rounding alone: leave it a small margin"
        elif not value.kinds & k.MARKS:
            yield "bounds do not record how cells move together" + _first_to_share(world)


def _first_to_share(world: World) -> str:
    """The first formula that reads one assumed input by two ways, which is where intervals begin to be loose."""
    for region in _relevant(world)[:MOST_TRACED]:
        reached = world.reach([region])
        for block in world.values.solved:
            evaluator = world.values.evaluator(block, block.region)
            evaluator.result()
            if sum(any(map(read.overlaps, reached)) for read in evaluator.regions_read) > 1:
                return f": {block} depends on {region} in more than one way"
    return ""


def _names(model: Model, spec: Spec, verdicts: Sequence[Verdict]) -> dict[Region, str]:
    refs = [*spec.assume, *(assertion.cells for assertion in spec.assertions)]
    names = {model.region(ref): ref for ref in refs if isinstance(ref, str) and model.workbook.name(ref)}
    inputs = [given for verdict in verdicts for given in (*verdict.candidates, *(run.inputs for run in verdict.runs))]
    cells = [run.cell for verdict in verdicts for run in verdict.runs]
    for region in (*map(model.region, refs), *cells, *(region for given in inputs for region in given)):
        if region not in names and not model.workbook[region.sheet].hidden and (label := model.labels.of(region)):
            names[region] = label
    return names
