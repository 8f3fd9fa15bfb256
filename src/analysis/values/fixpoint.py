"""The value fixpoint: every block's segments, found in dependency order.

The order comes from the references that formulas spell out. A computed reference can read a block out of turn;
that block is then solved on the spot. Where that closes a cycle the work is thrown away, and done again in the
next round with the new edge in the graph. So soundness never rests on the order having been right.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...domains import interval
from ...domains import value as v
from ...domains.value import Value
from ...formula import Region
from ..admitted import Admitted
from ..program import Block, Program, Read
from .added import Added
from .cycles import Cycle, Piece, components
from .evaluator import Evaluator
from .inputs import InputCells
from .recurrences import Tangle
from .store import Draft, Segment, Store

STEPWISE_CELLS = 1500
"""Where a workbook's recurrences hold at most this many cells, as a 30-year loan's do, each step is followed."""

ROUNDS = 6
"""Times that the order is mended before a read out of turn gives top."""

DEEPEST_DEMAND = 16
"""Computed references that may wait on one another, before the rest are left for the next round."""

SHARED_NODE = 8
"""A region that holds more blocks than this is a node of its own, so its readers need one edge each."""


class Computed(NamedTuple):
    """What the computed references of some cells of a block were found to be."""

    cells: Region
    regions: tuple[Region, ...]
    anywhere: bool
    """Whether one of them could not be resolved."""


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
        self._store = Store(program, InputCells(program.workbook, admitted, added), admitted.as_saved, self._demand)
        self._store.solved.update(known or {})
        self._stepwise_cells, self._per_cell = stepwise_cells, per_cell
        self._as_saved = admitted.as_saved
        self._found: defaultdict[Block, dict[tuple[Region, Read], None]] = defaultdict(dict)
        self._orders: list[_Order] = []
        self._tried: set[Block] = set()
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
        return Evaluator(self._store, block, part, self._as_saved)

    def _solve(self, wanted: Sequence[Block]) -> None:
        store = self._store
        for round_ in range(ROUNDS + 1):
            wanted = [block for block in wanted if block not in store.solved]
            if not wanted:
                break
            store.patient, self._tried = round_ < ROUNDS, set()
            self._orders = [_Order(self, wanted)]
            for group in self._orders[0].groups:
                self._attempt(group, self._orders[0])
        store.patient, self._orders = True, []

    def _demand(self, block: Block) -> None:
        if not self._orders:
            self._solve([block])
        elif block not in self._tried and self._depth < DEEPEST_DEMAND:
            order = next((order for order in self._orders if block in order.places), None)
            if order is None:
                self._orders.append(order := _Order(self, [block]))
            self._depth += 1
            for group in order.leading_to(block, self._tried):
                self._attempt(group, order)
            self._depth -= 1

    def _attempt(self, group: list[Block], order: _Order) -> None:
        if group[0] in self._tried:
            return
        self._tried.update(group)
        store = self._store
        outer, draft = store.draft, Draft(group)
        store.draft = draft
        computed: dict[Piece, Computed] = {}

        def evaluate(piece: Piece) -> Value:
            self.evaluations += 1
            missed = len(draft.missed)
            evaluator = Evaluator(store, piece.block, piece.region, self._as_saved)
            value = evaluator.result()
            if evaluator.computed or evaluator.anywhere:
                regions = (*(computed[piece].regions if piece in computed else ()), *evaluator.computed)
                computed[piece] = Computed(piece.region, tuple(dict.fromkeys(regions)), evaluator.anywhere)
            for region in draft.missed[missed:]:
                if not any(image.contains(region) for _, image in self.program.images(*piece)):
                    self._found[piece.block][piece.region, Read.fixed(region, certain=False)] = None
            return _as_displayed(value) if self.program.workbook.precision_as_displayed else value

        tangle = Tangle(store, self._reads, evaluate, self._per_cell or order.tangled_cells <= self._stepwise_cells)
        if group[0] in order.tangled:
            tangle.solve(group)
        else:
            for region in group[0].region.cells() if self._per_cell and not group[0].spans else [group[0].region]:
                tangle.settle(Piece(group[0], region))
        store.draft = outer
        if not draft.missed:
            store.solved.update(draft.segments)
            self.cycles += tangle.cycles
            for piece, found in computed.items():
                self.computed.setdefault(piece.block, []).append(found)

    def _reads(self, piece: Piece) -> Iterable[Read]:
        written = self.program.precedents(piece.block).reads
        if piece.block not in self._found:
            return written
        return [*written, *(read for cells, read in self._found[piece.block] if cells.overlaps(piece.region))]


class _Order:
    """Some unsolved blocks and their unsolved precedents, in groups that can be solved one after another."""

    def __init__(self, values: Values, wanted: Sequence[Block]) -> None:
        solved, blocks_in = values.solved, values.program.blocks_in
        self.nodes: list[Block | Region] = list(wanted)
        self.places = {node: place for place, node in enumerate(self.nodes)}
        self.precedents: list[list[int]] = []
        for node in self.nodes:  # which grows as it is walked
            found: list[Block | Region] = []
            if isinstance(node, Block):
                origin = node.origin(node.region)
                for read in values._reads(Piece(node, node.region)):
                    blocks = blocks_in(image := read.over(origin))
                    found += blocks if len(blocks) <= SHARED_NODE else [image]
            else:
                found += blocks_in(node)
            found = [other for other in found if other not in solved]
            for other in found:
                if other not in self.places:
                    self.places[other] = len(self.nodes)
                    self.nodes.append(other)
            self.precedents.append([self.places[other] for other in found])
        self.groups: list[list[Block]] = []
        self.ranks: dict[Block, int] = {}
        self.tangled: set[Block] = set()
        for places in components(self.precedents):
            if group := [node for place in places if isinstance(node := self.nodes[place], Block)]:
                self.ranks.update(dict.fromkeys(group, len(self.groups)))
                self.groups.append(group)
                if len(places) > 1 or places[0] in self.precedents[places[0]]:
                    self.tangled.update(group)
        self.tangled_cells = sum(block.region.size for block in self.tangled)

    def leading_to(self, block: Block, tried: set[Block]) -> list[list[Block]]:
        """The groups that are still to be tried before a block's, and its own."""
        reached = [self.places[block]]
        seen = set(reached)
        for place in reached:
            fresh = {other for other in self.precedents[place] if other not in seen and self.nodes[other] not in tried}
            seen |= fresh
            reached += fresh
        ranks = {self.ranks[node] for place in reached if isinstance(node := self.nodes[place], Block)}
        return [self.groups[rank] for rank in sorted(ranks)]


def _as_displayed(value: Value) -> Value:
    """Rounded to any number of digits, a number stays between zero and its double."""
    if value.number is None:
        return value
    low, high, _, _, whole = value.number
    rounded = interval.finite(interval.between(2 * min(low, 0.0), 2 * max(high, 0.0), whole=whole))
    return v.join(value, v.number(rounded))
