"""The search for a refutation.

Each trial is first analysed for its exact inputs, which is quick and clears most. What is left is replayed with the
`formulas` library. That departs from Excel here and there, so its result counts only if the analysis admits it too.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from ...domains import value as v
from ...domains.region import difference
from ...formula import Region, Scalar
from ..calc import calc_available, compute
from .assertions import ValueAssertion, Within
from .trials import LARGE, Trials, choices_in, parts_of
from .verdicts import Inputs, Run
from .world import World

MOST_TRIALS = 300
MOST_EVALUATIONS = 60_000
"""Of formulas by the analysis, over all the trials of one assertion: a few seconds."""

MOST_REPLAYS = 24
MOST_FAILED_REPLAYS = 2
"""A function that the library lacks, or too much work, will fail again for other inputs."""

MOST_INPUT_CELLS = 250_000
"""A replay lays out each input cell in memory."""

CELLS_REPLAYED = 40
"""From each end of a range under suspicion."""

MOST_CANDIDATES = 3

CLOSE = 1e-9
"""Results this near, relatively or absolutely, may differ by the rounding of the library alone."""


class Search:
    """One search. If it finds nothing, `notes` and `candidates` say how far it got."""

    def __init__(self, world: World, relevant: Collection[Region]) -> None:
        self._world = world
        self._trials = Trials(world, relevant)
        self._evaluations = self._replays = self._failures = 0
        self.tried = 0
        self.notes: dict[str, None] = {}
        self.candidates: list[Inputs] = []

    def breaking(self, assertion: ValueAssertion) -> tuple[Run, ...]:
        """A run in which some cell breaks the assertion."""
        for inputs in self._afforded(self._trials):
            exact = self._analysed(inputs)
            if assertion.holds(exact.value):
                continue
            cells = _suspects(exact, self._world.region, assertion)
            results = self._replayed(exact, inputs, cells)
            for cell, result in results.items():
                if not assertion.holds(v.of(result)):
                    if not _by_rounding(assertion, result, exact.values.of(cell)):
                        return (Run(inputs, cell, result),)
                    self.notes[f"a replay passes the bound by no more than rounding, with {result!r} in {cell}"] = None
                    self._suggest(inputs)
            if len(results) < len(cells):
                self._suggest(inputs)
        return ()

    def differing(self, source: Region, cells: Iterable[Region]) -> tuple[Run, ...]:
        """Two runs whose inputs differ only within the source, and whose results differ."""
        watched = [cell for region in cells for cell in _ends(region)][: 2 * CELLS_REPLAYED]
        changes = list(self._changes(source))
        if not changes:
            self.notes[f"{source} holds no input that a replay could vary"] = None
        for inputs in self._afforded(self._trials if changes else ()):
            exact, first = self._analysed(inputs), None
            for changed in self._afforded(_overlaid(inputs, *change) for change in changes):
                other = self._analysed(changed)
                unlike = [cell for cell in watched if not _surely_equal(exact.values.of(cell), other.values.of(cell))]
                if not unlike:
                    continue
                first = self._replayed(exact, inputs, watched) if first is None else first
                second = self._replayed(other, changed, unlike)
                for cell in unlike:
                    if cell in first and cell in second and not _close(first[cell], second[cell]):
                        return Run(inputs, cell, first[cell]), Run(changed, cell, second[cell])
                if len(second) < len(unlike):
                    self._suggest(changed)
        return ()

    def _changes(self, source: Region) -> Iterator[tuple[Region, Scalar | None]]:
        """Other values for the source's inputs: those assumed where there are any, and else some of any kind."""
        model, assumed = self._world.model, self._world.admitted.assumptions
        found = [(part, value) for region, value in assumed if (part := region.intersection(source))]
        taken = [*(region for region, _ in assumed), *(block.region for block in model.program.blocks_in(source))]
        found += [(rest, v.ANY_PROPER) for rest in difference(source, taken)]
        varied = [
            (cell, sorted(choices_in(value), key=lambda choice: choice in (LARGE, -LARGE)))
            for region, value in found
            for read in self._world.reads_in(region)
            for cell in (parts_of(read) if read.size <= MOST_INPUT_CELLS else [read.first])
        ]
        for rank in range(max((len(choices) for _, choices in varied), default=0)):
            yield from ((cell, choices[rank]) for cell, choices in varied if rank < len(choices))

    def _afforded(self, trials: Iterable[Inputs]) -> Iterator[Inputs]:
        for inputs in trials:
            if self.tried >= MOST_TRIALS or self._evaluations >= MOST_EVALUATIONS or self._replays >= MOST_REPLAYS:
                return
            self.tried += 1
            yield inputs

    def _analysed(self, inputs: Inputs) -> World:
        exact = self._world.given(inputs)
        self._evaluations += exact.values.evaluations
        return exact

    def _replayed(self, exact: World, inputs: Inputs, cells: list[Region]) -> dict[Region, Scalar | None]:
        """The results that both the library and the analysis allow."""
        self._replays += 1
        model = exact.model
        if not calc_available():
            self.notes["a refutation is replayed with the extra `calc`, which is not installed"] = None
        elif sum(region.size for region in inputs) > MOST_INPUT_CELLS:
            self.notes[f"a replay takes at most {MOST_INPUT_CELLS:,} assumed cells"] = None
        elif self._failures < MOST_FAILED_REPLAYS:
            computed = compute(model, cells, inputs)
            results = {c: computed.get(c) for c in cells if c in computed or exact.values.of(c) == v.BLANK}
            agreed = {cell: result for cell, result in results.items() if exact.values.of(cell).admits(result)}
            if len(results) < len(cells):
                self._failures += 1
                self.notes[f"`formulas` could not calculate {next(c for c in cells if c not in results)}"] = None
            if len(agreed) < len(results):
                self.notes["`formulas` gave a result that Excel cannot give, which was not counted"] = None
            return agreed
        return {}

    def _suggest(self, inputs: Inputs) -> None:
        if inputs and inputs not in self.candidates and len(self.candidates) < MOST_CANDIDATES:
            self.candidates.append(inputs)


def _suspects(exact: World, region: Region, assertion: ValueAssertion) -> list[Region]:
    """Cells for which the assertion is not proved, found by halving, from both ends of the region."""

    def halved(part: Region, way: int) -> Iterator[Region]:
        if assertion.holds(exact.values.of(part)):
            return
        if part.size == 1:
            yield part
            return
        middle = (part.top + part.bottom) // 2, (part.left + part.right) // 2
        half = part._replace(bottom=middle[0]) if part.height > 1 else part._replace(right=middle[1])
        for side in [half, *part.without(half)][::way]:
            yield from halved(side, way)

    return sorted({cell for way in (1, -1) for cell in islice(halved(region, way), CELLS_REPLAYED)})


def _ends(region: Region) -> list[Region]:
    return list(dict.fromkeys([region.first, Region.cell(region.sheet, region.bottom, region.right)]))


def _overlaid(inputs: Inputs, changed: Region, value: Scalar | None) -> Inputs:
    return {rest: kept for region, kept in inputs.items() for rest in region.without(changed)} | {changed: value}


def _surely_equal(a: v.Value, b: v.Value) -> bool:
    """Or as near as a replay could tell."""
    single = a.kinds.bit_count() == 1 and a.texts is not None and len(a.texts) <= 1
    same = (a.kinds, a.number, a.texts) == (b.kinds, b.number, b.texts)
    return single and same and (a.number is None or _close(a.number.low, a.number.high))


def _close(a: Scalar | None, b: Scalar | None) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=CLOSE, abs_tol=CLOSE)
    return type(a) is type(b) and a == b


def _by_rounding(assertion: ValueAssertion, result: Scalar | None, value: v.Value) -> bool:
    """Whether Excel, which rounds in its own way, might land on the bound that the library just passes."""
    bounds = (float(assertion.low), float(assertion.high)) if isinstance(assertion, Within) else ()
    return any(_close(result, bound) and value.admits(bound) for bound in bounds)
