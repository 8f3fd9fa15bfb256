"""Solving blocks that depend on one another: recurrences by a sweep from their seed, cycles by iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...domains import interval
from ...domains import kinds as k
from ...domains import value as v
from ...domains.value import VALUES, Value
from ...formula import Region
from ...lattice import solve
from ..program import Block
from . import cuts
from .cycles import AXES, DIAGONALS, Direction, Knot, Piece, Reads, knots, split
from .store import Cycle, Draft, Store

SHORT = 12
"""A recurrence of at most this many steps is always followed step by step, which keeps its bounds tight."""

MOST_EXPANDED = 2000
"""Cells into which a cycle of blocks may be expanded, to see whether it is a cycle of cells."""

MOST_ITERATED = 2000
"""Pieces that may be iterated together. Past this they read one another as top."""

_TOO_LARGE = v.unknown(f"more than {MOST_ITERATED} blocks depend on one another, which is the limit of the solver")
_WIDENED = v.failure(k.WIDENED, "a long recurrence, or a cycle, was widened")
_ITERATED = v.unknown("with iteration on, a cycle may start from any earlier result")


@dataclass
class Tangle:
    """Solves one strongly connected set of blocks into the store's draft."""

    store: Store
    reads: Reads
    evaluate: Callable[[Block, Region], Value]
    settle: Callable[[Block, Region], None]
    """Evaluates a piece whose precedents are all known, and adds it to the draft."""
    stepwise: bool
    """Whether every recurrence is followed step by step."""

    def solve(self, blocks: Sequence[Block]) -> None:
        self._untie(split(blocks, self.reads) if len(blocks) > 1 else [Piece(blocks[0], blocks[0].region)])

    def _untie(self, pieces: Sequence[Piece]) -> None:
        for knot in knots(pieces, self.reads):
            if not knot.links:
                self.settle(*knot.pieces[0])
            elif not self._swept(knot):
                self._circle(knot)

    def _circle(self, knot: Knot) -> None:
        certain = knot.certainly_circular()
        divisible = any(region.size > 1 and not block.spans for block, region in knot.pieces)
        if divisible and len(certain) < len(knot.pieces) and knot.size <= MOST_EXPANDED:
            self._untie(
                [Piece(b, cell) for b, region in knot.pieces for cell in ([region] if b.spans else region.cells())]
            )
        elif not certain and _filled(knot) and any(knot.times(direction) for direction in DIAGONALS):
            self._iterate(knot.pieces, v.NOTHING)
        else:
            places = certain or range(len(knot.pieces))
            self.store.draft.cycles.append(Cycle(tuple(knot.pieces[place].region for place in places), bool(certain)))
            if self.store.program.workbook.iterative:
                self._from_anything(knot.pieces, _ITERATED)
            else:
                self._iterate(knot.pieces, v.ZERO)  # where Excel leaves a cycle that it does not calculate

    def _swept(self, knot: Knot) -> bool:
        for direction in AXES if _filled(knot) else ():
            if times := knot.times(direction):
                for band in self._bands(knot, direction, times):
                    if isinstance(band, Piece):
                        self.settle(*band)
                    else:
                        self._iterate(band, v.NOTHING)
                return True
        return False

    def _bands(self, knot: Knot, direction: Direction, times: list[int]) -> Iterator[Piece | list[Piece]]:
        """In order of time: single lines, and long bands in which no input changes, to be iterated as one."""
        down, way, scale = direction[0] != 0, sum(direction), len(knot.pieces) + 1
        lanes: list[tuple[Piece, int, int, int]] = []
        edges: set[int] = set()
        for time, piece in sorted(zip(times, knot.pieces, strict=True), key=lambda pair: pair[0] % scale):
            _, start, _, end, _ = piece.region if down else piece.region.transposed()
            shift = time // scale
            first, last = sorted((way * start + shift, way * end + shift))
            lanes.append((piece, shift, first, last))
            edges |= {first, last + 1}
        if self.stepwise or max(edges) - min(edges) <= SHORT:
            edges = {step for _, _, first, last in lanes for step in range(first, last + 2)}
        else:
            for piece, shift, _, _ in lanes:
                lines = cuts.changes(self.store, *piece, down, cuts.MOST_SEGMENTS)
                edges.update(line + shift if way > 0 else 1 - line + shift for line in lines)
        for begin, stop in pairwise(sorted(edges)):
            band = []
            for (block, (sheet, top, left, bottom, right)), shift, first, last in lanes:
                if first <= begin <= last:
                    low, high = (begin - shift, stop - 1 - shift) if way > 0 else (shift + 1 - stop, shift - begin)
                    part = Region(sheet, low, left, high, right) if down else Region(sheet, top, low, bottom, high)
                    band.append(Piece(block, part))
            yield from band if stop - begin == 1 else [band]

    def _from_anything(self, pieces: Sequence[Piece], top: Value) -> None:
        """Evaluate each piece once, with all of them read as top."""
        draft = self._unknowns(pieces)
        top = v.located(top, pieces[0].region)
        draft.current, draft.frozen = lambda _: top, {}
        values = [self.evaluate(*piece) for piece in pieces]
        draft.iterated, draft.frozen = {}, None
        for (block, region), value in zip(pieces, values, strict=True):
            draft.add(block, region, value)

    def _unknowns(self, pieces: Sequence[Piece]) -> Draft:
        for block, region in pieces:
            self.store.draft.iterated.setdefault(block, []).append(region)
        return self.store.draft

    def _iterate(self, pieces: Sequence[Piece], seed: Value) -> None:
        """The least fixpoint above `seed` over some pieces, or a widening of it."""
        if len(pieces) > MOST_ITERATED:
            self._from_anything(pieces, _TOO_LARGE)
            return
        draft = self._unknowns(pieces)

        def transfer(piece: Piece, read: Callable[[Region], Value]) -> list[tuple[Region, Value]]:
            draft.current = lambda region: v.join(read(region), seed)
            return [(piece.region, v.join(self.evaluate(*piece), seed))]

        state = solve(VALUES, pieces, transfer, widen_after=1, narrowings=1)
        draft.iterated.clear()
        for block, region in pieces:
            value = state.get(region, v.NOTHING)
            if value.number and value.number.magnitude >= interval.THRESHOLDS[1] and not self.store.inputs.typed:
                value = v.located(v.join(value, _WIDENED), region)
            draft.add(block, region, value)


def _filled(knot: Knot) -> bool:
    """An array formula is calculated all at once, so it has no place in a recurrence."""
    return not any(block.spans for block, _ in knot.pieces)
