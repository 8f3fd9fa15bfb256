"""The concrete inputs worth trying: interval ends, zero, blank and the like, the fewest changes first."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, product

from ...analysis.abstract import UNBOUNDED
from ...analysis.admitted import Admitted
from ...domains import kinds as k
from ...domains.functions.signature import Family
from ...domains.functions.table import function
from ...domains.value import VALUES, Value
from ...formula import Region, Scalar, ast
from .verdicts import Inputs
from .world import World

SPLIT_CELLS = 12
"""In an assumed range of at most this many cells each is varied alone; in a larger one, the first and the rest."""

LARGE = 1e9
"""Stands in for an end that is not given: beyond most models' amounts, and far from overflow."""

TINY = 1e-20
"""Not zero, and yet lost when it is added to one. Operators treat it alike everywhere, but `formulas` has a PMT that
fails on it where Excel's need not, so it is tried only where no mathematical function is called."""

MOST_LITERALS = 12
"""Numbers taken from the formulas, at which a divisor may vanish or a branch turn."""

MOST_CORNERS = 64

Choice = Scalar | None


class Trials:
    """Each is a full choice of the assumed inputs, less those that stay as saved."""

    def __init__(self, world: World, relevant: Collection[Region]) -> None:
        saved, literals = world.model.solve(Admitted(), scope=()), _literals(world)
        self.base: dict[Region, Choice] = {}
        self.choices: dict[Region, list[Choice]] = {}
        for region, value in world.admitted.assumptions:
            choices = choices_in(value, literals)
            for part in parts_of(region) if region in relevant else [region]:
                if not VALUES.leq(saved.of(part), value):
                    self.base[part] = choices[0]
                if region in relevant:
                    self.choices[part] = choices

    def __iter__(self) -> Iterator[Inputs]:
        """Without end, where there is more than one input to vary."""
        yield self.base
        for rank in range(max(map(len, self.choices.values()), default=0)):
            for part, choices in self.choices.items():
                if rank < len(choices):
                    yield self.base | {part: choices[rank]}
            if rank == 1:
                yield from self._corners()
        chance = random.Random(0)
        while len(self.choices) > 1:
            yield {**self.base, **{part: chance.choice(choices) for part, choices in self.choices.items()}}

    def _corners(self) -> Iterator[Inputs]:
        """The first two choices of a number are its ends."""
        ends = [choices[:2] for choices in self.choices.values()]
        extremes = [[choices[0] for choices in ends], [choices[-1] for choices in ends]]
        corners = product(*ends) if 2 ** len(ends) <= MOST_CORNERS else ()
        for corner in chain(extremes, corners):
            yield self.base | dict(zip(self.choices, corner, strict=True))


def parts_of(region: Region) -> list[Region]:
    return list(region.cells()) if region.size <= SPLIT_CELLS else [region.first, *region.without(region.first)]


def choices_in(value: Value, literals: Sequence[float] = ()) -> list[Choice]:
    """Some members of an abstract value, and at least one."""
    found: list[Choice] = []
    if number := value.number:
        low = number.low if number.low > -UNBOUNDED else min(-LARGE, 2 * number.high if number.high < 0 else 0.0)
        high = number.high if number.high < UNBOUNDED else max(LARGE, 2 * number.low if number.low > 0 else 0.0)
        middle = low / 2 + high / 2
        found += [low, high, 0.0, 1.0, -1.0, middle, middle // 1, 0.5, low + 1, high - 1, *literals]
        found += [number.low] * (not any(map(value.admits, found)))
    found += [None, "", *sorted(value.texts or ["text", "1"]), True, False, *k.ERROR]
    return list({(type(choice), choice): choice for choice in found if value.admits(choice)}.values())


def _literals(world: World) -> list[float]:
    patterns = dict.fromkeys(block.pattern for block in world.values.solved if block.pattern)
    trees, called = [p.tree for p in patterns], [function(name) for p in patterns for name in p.functions]
    tiny = all(row and row.family not in (Family.MAP, Family.OPAQUE) for row in called)
    numbers = dict.fromkeys(n.value for tree in trees if tree for n in ast.walk(tree) if isinstance(n, ast.Number))
    return [signed for number in [*numbers][-MOST_LITERALS:] + [TINY] * tiny for signed in (number, -number)]
