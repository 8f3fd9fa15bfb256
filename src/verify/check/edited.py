"""A model with one formula written into it, which shares with the original all that the formula leaves alone."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...analysis.dependents import Dependents
from ...analysis.links import Links
from ...analysis.model import Model
from ...analysis.program import Block
from ...analysis.structure import SheetStructure
from ...analysis.structure.labels import Labels
from ...formula import Region
from ...workbook.sheet import ROW_BITS, UNCALCULATED, Sheet, Source

if TYPE_CHECKING:
    from ...analysis.values import Values


class Edited(Model):
    """Tables and labels stay those of the original. Values are solved again only where the edit reaches."""

    def __init__(self, original: Model, region: Region, source: Source) -> None:
        self.original, self.domains, self.admitted = original, (), original.admitted
        met = original.program.blocks_in(region)
        self._rests = {Block(rest, b.pattern): b for b in met if not b.spans for rest in b.region.without(region)}
        self.arrays = [block for block in met if block.spans]
        """The array formulas that the edit meets. They go as a whole."""
        self.cleared = [region, *(block.region for block in self.arrays)]
        old = original.workbook[region.sheet]
        patterns = original.program.patterns.copy()
        pattern = patterns.of(source)
        self.block = Block(region, pattern, spans=source.extent is not None and region.size > 1)
        splice = _Splice(old, region, self.cleared)
        sheet = splice.sheet(source)
        sheets = [sheet if other is old else other for other in original.workbook.sheets]
        self.workbook = replace(original.workbook, sheets=sheets)
        numbers = splice.of(original.program.pattern_numbers[old.name], pattern.number)
        self.program = original.program.rewritten(self.workbook, patterns, self._blocks(), {old.name: numbers})

    @cached_property
    def structure(self) -> dict[str, SheetStructure]:
        return self.original.structure

    @cached_property
    def labels(self) -> Labels:
        return self.original.labels

    @cached_property
    def saved_values(self) -> Values:
        return self._solved_again(self.original.saved_values)

    @cached_property
    def values(self) -> Values:
        return self.saved_values if self.admitted.as_saved else self._solved_again(self.original.values)

    @cached_property
    def reached(self) -> dict[Block, tuple[Region, ...]]:
        """The cells of the original's blocks that depend on the edited ones."""
        return self.original.dependents.reach(self.cleared)

    def _blocks(self) -> list[Block]:
        program = self.original.program
        gone = set(program.blocks_in(self.block.region))
        tabs = {sheet.name: place for place, sheet in enumerate(self.workbook.sheets)}
        blocks = [*(block for block in program.blocks if block not in gone), *self._rests, self.block]
        return sorted(blocks, key=lambda block: (tabs[block.region.sheet], block.region))

    def _solved_again(self, before: Values) -> Values:
        reached = self.reached
        if before is not self.original.values:  # computed references may lead elsewhere under other inputs
            reached = Dependents(Links(before.program, lambda: before)).reach(self.cleared)
        known = {b: before.segments(b) for b in self.program.blocks if b in before.solved and b not in reached}
        for rest, whole in self._rests.items():
            if whole not in reached and whole not in before.computed:
                parts = ((part.region.intersection(rest.region), part) for part in before.segments(whole))
                known[rest] = [part._replace(region=region) for region, part in parts if region]
        values = self.solve(before.admitted, known=known)
        values.computed |= {block: found for block, found in before.computed.items() if block in known}
        changed = [*self.cleared, *(region for regions in reached.values() for region in regions)]
        for cycle in before.cycles:
            if cycle not in values.cycles and not any(a.overlaps(b) for a in cycle.regions for b in changed):
                values.cycles.append(cycle)
        return values


class _Splice:
    """How a sheet's arrays change when some regions are emptied and one is filled."""

    def __init__(self, sheet: Sheet, filled: Region, cleared: list[Region]) -> None:
        self._sheet = sheet
        first = min(region.left << ROW_BITS | region.top for region in cleared)
        last = max(region.right << ROW_BITS | region.bottom for region in cleared)
        self._start, self._stop = sheet.keys.searchsorted([first, last + 1]).tolist()
        kept = np.ones(self._stop - self._start, dtype=bool)
        for region in cleared:
            kept[np.r_[sheet.select(region)] - self._start] = False
        self._kept = kept.nonzero()[0] + self._start
        self._rows = np.tile(np.arange(filled.top, filled.bottom + 1), filled.width)
        self._columns = np.arange(filled.left, filled.right + 1).repeat(filled.height)
        self._keys = self._columns << ROW_BITS | self._rows
        self._order = np.concatenate([sheet.keys[self._kept], self._keys]).argsort(kind="stable")
        self._covered = sheet.select(filled)

    def of(self, old: NDArray[Any], new: int | NDArray[Any]) -> NDArray[Any]:
        middle = np.concatenate([old[self._kept], np.full(len(self._keys), new, dtype=old.dtype)])[self._order]
        return np.concatenate([old[: self._start], middle, old[self._stop :]])

    def sheet(self, source: Source) -> Sheet:
        """Cells that were there keep their style."""
        old = self._sheet
        styles = np.zeros(len(self._keys), dtype=old.styles.dtype)
        styles[self._keys.searchsorted(old.keys[self._covered])] = old.styles[self._covered]
        return replace(
            old,
            rows=self.of(old.rows, self._rows),
            columns=self.of(old.columns, self._columns),
            kinds=self.of(old.kinds, UNCALCULATED),
            numbers=self.of(old.numbers, 0),
            formulas=self.of(old.formulas, len(old.sources)),
            styles=self.of(old.styles, styles),
            sources=[*old.sources, source],
        )
