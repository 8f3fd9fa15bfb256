"""The value fixpoint: every block's segments, found in dependency order.

The order comes from the references that formulas spell out. A computed reference can read a block out of turn;
that block is then solved on the spot. Where that closes a cycle the work is thrown away, and done again in
another round with the new edge in the graph. So soundness never rests on the order having been right.
"""

from __future__ import annotations

import weakref
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...domains import interval
from ...domains import value as v
from ...domains.value import Value
from ...formula import Region
from ..admitted import Admitted
from ..program import Block, Program, Read
from .added import Added
from .cuts import pieces
from .cycles import Piece
from .evaluator import Evaluator
from .inputs import InputCells
from .order import Order
from .recurrences import Tangle
from .sharing import SharedCalls
from .store import Computed, Cycle, Draft, Segment, Store

STEPWISE_CELLS = 1500
"""Where a workbook's recurrences hold at most this many cells, as a 30-year loan's do, each step is followed."""

ROUNDS = 6
"""Times that the order is mended before a read out of turn gives top."""

DEEPEST_DEMAND = 16
"""Computed references that may wait on one another, before the rest are left for the next round."""


class Values:
    """The abstract value of every cell, for all admitted inputs.

    With `scope`, only those blocks and their precedents are solved. `known` gives segments that still hold from an
    earlier analysis. `per_cell` evaluates each cell alone, for tests to compare with.
    """

    def __init__(
        self,
        program: Program,
        admitted: Admitted,
        added: Added | None = None,
        *,
        scope: Iterable[Block] | None = None,
        known: Mapping[Block, list[Segment]] | None = None,
        stepwise_cells: int = STEPWISE_CELLS,
        per_cell: bool = False,
    ) -> None:
        self.program = program
        self.admitted = admitted
        self.evaluations = 0
        """How many times a formula was evaluated."""
        self.cycles: list[Cycle] = []
        self.computed: dict[Block, list[Computed]] = {}
        """For each solved block that has computed references, where they lead."""
        weak = weakref.proxy(self)  # with no cycle between the two, a workbook is freed as soon as it is dropped

        def demand(block: Block) -> None:
            weak._demand(block)

        self._store = Store(program, InputCells(program.workbook, admitted, added), admitted.as_saved, demand)
        self._store.solved.update(known or {})
        self._stepwise_cells, self._per_cell = stepwise_cells, per_cell
        self._found: defaultdict[Block, dict[tuple[Region, Region], None]] = defaultdict(dict)
        """For blocks that have read out of turn, which of their cells read what."""
        self._orders: list[Order] = []
        self._tried: set[Block] = set()
        self._failed: dict[Block, None] = {}  # a set that keeps its order
        self._depth = 0
        self._solve(program.blocks if scope is None else list(scope))

    def of(self, region: Region) -> Value:
        """What any cell of a region can hold."""
        return self._store.value(region)

    def segments(self, block: Block) -> list[Segment]:
        if block not in self._store.solved:
            self._solve([block])
        return self._store.solved[block]

    @property
    def solved(self) -> Mapping[Block, list[Segment]]:
        return self._store.solved

    def evaluator(self, block: Block, part: Region) -> Evaluator:
        """An interpreter over the finished values, with which to look inside a formula or at just one cell's reads."""
        evaluator = Evaluator(self._store, block, part)
        evaluator.keeps = self
        return evaluator

    def _solve(self, wanted: Sequence[Block]) -> None:
        store = self._store
        order = self._order([block for block in wanted if block not in store.solved])
        self._orders = [order]
        for group in order.groups:
            self._attempt(group, order)
            if self._failed:  # mended at once, or all that comes after would be evaluated twice
                self._mend()
                self._orders = [order]
        self._orders = []

    def _mend(self) -> None:
        store = self._store
        for round_ in range(1, ROUNDS + 1):
            failed, self._failed = list(self._failed), {}
            self._tried.difference_update(failed)
            store.patient = round_ < ROUNDS
            self._orders = [order := self._order(failed)]
            for group in order.groups:
                self._attempt(group, order)
            if not self._failed:
                break
        store.patient = True

    def _demand(self, block: Block) -> None:
        if not self._orders:
            self._solve([block])
        elif block not in self._tried and self._depth < DEEPEST_DEMAND:
            order = next((order for order in self._orders if block in order.places), None)
            if order is None:
                self._orders.append(order := self._order([block]))
            self._depth += 1
            for group in order.leading_to(block, self._tried):
                self._attempt(group, order)
            self._depth -= 1

    def _attempt(self, group: list[Block], order: Order) -> None:
        if group[0] in self._tried:
            return
        self._tried.update(group)
        store, block = self._store, group[0]
        if self._failed and self._must_wait(group):
            self._failed.update(dict.fromkeys(group))
            return
        outer, store.draft = store.draft, Draft(group)
        if block in order.tangled:
            stepwise = self._per_cell or order.tangled_cells <= self._stepwise_cells
            Tangle(store, self._reads, self._evaluate, self._settle, stepwise).solve(group)
        elif self._per_cell and not block.spans:
            for cell in block.region.cells():
                self._settle(block, cell)
        else:
            self._settle(block, block.region)
        draft, store.draft = store.draft, outer
        if draft.missed:
            self._failed.update(dict.fromkeys(group))
            return
        store.solved.update(draft.segments)
        self.cycles += draft.cycles
        for (block, _), found in draft.computed.items():
            self.computed.setdefault(block, []).append(found)

    def _must_wait(self, group: list[Block]) -> bool:
        """Whether it reads a block that has failed in this round, and has no edges of its own left to discover."""
        program, failed = self.program, self._failed.keys()
        if not self._store.patient or any(program.precedents(b).computed and b not in self._found for b in group):
            return False
        return any(not failed.isdisjoint(program.blocks_in(image)) for block in group for image in self._images(block))

    def _settle(self, block: Block, part: Region) -> None:
        """Evaluate a piece whose precedents are all known."""
        draft, regions = self._store.draft, pieces(self._store, block, part)
        alike = len(regions) > 1 and self.program.precedents(block).computed and not self._store.inputs.added
        shared = SharedCalls() if alike else None
        for region in regions:
            draft.add(block, region, self._evaluate(block, region, shared))

    def _evaluate(self, block: Block, region: Region, shared: SharedCalls | None = None) -> Value:
        self.evaluations += 1
        draft = self._store.draft
        missed = len(draft.missed)
        evaluator = Evaluator(self._store, block, region, shared)
        value = evaluator.result()
        if evaluator.computed or evaluator.anywhere:
            earlier = draft.computed.get((block, region))
            regions = dict.fromkeys((*(earlier.regions if earlier else ()), *evaluator.computed))
            draft.computed[block, region] = Computed(region, tuple(regions), evaluator.anywhere)
        if len(draft.missed) > missed:
            written, found = [image for _, image in self.program.images(block, region)], self._found[block]
            for early in dict.fromkeys(draft.missed[missed:] + evaluator.computed):
                if not any(image.contains(early) for image in written):
                    found[region, early] = None
        return _as_displayed(value) if self.program.workbook.precision_as_displayed else value

    def _reads(self, piece: Piece) -> Iterable[Read]:
        written = self.program.precedents(piece.block).reads
        if piece.block not in self._found:
            return written
        found = (image for cells, image in self._found[piece.block] if cells.overlaps(piece.region))
        return [*written, *(Read.fixed(image, certain=False) for image in dict.fromkeys(found))]

    def _images(self, block: Block) -> list[Region]:
        images = [image for _, image in self.program.images(block)]
        return images + [image for _, image in self._found[block]] if block in self._found else images

    def _order(self, wanted: Sequence[Block]) -> Order:
        return Order(self.program, wanted, self._images, self._store.solved)


def _as_displayed(value: Value) -> Value:
    """Rounded to any number of digits, a number stays between zero and its double."""
    if value.number is None:
        return value
    low, high = 2 * min(value.number.low, 0.0), 2 * max(value.number.high, 0.0)
    rounded = interval.finite(interval.between(low, high, whole=value.number.whole))
    return v.join(value, v.number(rounded))
