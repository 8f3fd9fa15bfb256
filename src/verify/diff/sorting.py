"""Recognise, among cells that differ, rows that were only put in another order."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .align.evidence import Lines, equal_pairs, mix, similar_pairs
from .contents import BLANK, Cells, Integers, columns_of, keys_of, rows_of

FEWEST_CELLS = 4
"""Two cells that trade values read better as two edits."""

INTACT = 0.5
"""The share of a column's differing cells, and of the differing rows, that must turn up again elsewhere."""


class Sort(NamedTuple):
    """In `columns`, what stood in each of the `sources` rows now stands in the `targets` row beside it."""

    columns: Integers
    sources: Integers
    targets: Integers

    def apply(self, keys: Integers) -> Integers:
        rows, columns = rows_of(keys), columns_of(keys)
        table = np.arange(max(rows.max(initial=0), self.sources.max()) + 1)
        table[self.sources] = self.targets
        return keys_of(np.where(np.isin(columns, self.columns), table[rows], rows), columns)

    def undone(self) -> Sort:
        return Sort(self.columns, self.targets, self.sources)


def find_sort(before: Cells, after: Cells, differing: Integers) -> Sort | None:
    if len(differing) < FEWEST_CELLS:
        return None
    columns = _shuffled_columns(before, after, differing)
    differing = differing[np.isin(columns_of(differing), columns)]
    if len(differing) < FEWEST_CELLS:
        return None
    rows = np.flatnonzero(np.bincount(rows_of(differing)))
    old, new = _lines(before, rows, columns), _lines(after, rows, columns)
    signatures = [np.pad(side.signatures, (0, len(rows) - side.count)) for side in (old, new)]
    sources, targets = equal_pairs(*signatures)
    filled = signatures[0][sources][signatures[0][sources] != 0]
    if len(filled) < max(2, INTACT * len(rows)):
        return None
    if len(sources) < len(rows) and len(np.unique(filled)) < INTACT * len(filled):
        return None  # values that repeat this much turn up elsewhere by chance
    partners = np.full(len(rows), -1)
    partners[sources] = targets

    def unpaired() -> tuple[Integers, Integers]:
        return np.flatnonzero(partners < 0), np.flatnonzero(~np.isin(np.arange(len(rows)), partners))

    # The rest were edited too: pair them by likeness, else leave them in place, else pair them in order.
    sources, targets = unpaired()
    sources, targets = similar_pairs(old.only(sources), new.only(targets))
    partners[sources] = targets
    staying = np.intersect1d(*unpaired())
    partners[staying] = staying
    sources, targets = unpaired()
    partners[sources] = targets
    moved = partners != np.arange(len(rows))
    return Sort(columns, rows[moved], rows[partners[moved]])


def _shuffled_columns(before: Cells, after: Cells, differing: Integers) -> Integers:
    """The columns in which most of what went from one cell came to another."""
    columns, lost, gained = columns_of(differing), before.at(differing), after.at(differing)
    ours, theirs = np.sort(mix(lost, columns)), mix(gained, columns)
    found = ours[ours.searchsorted(theirs).clip(max=len(ours) - 1)] == theirs
    again = np.bincount(columns, found & (gained != BLANK))
    return np.flatnonzero((again > 0) & (again >= INTACT * np.bincount(columns, gained != BLANK)))


def _lines(cells: Cells, rows: Integers, columns: Integers) -> Lines:
    chosen = cells[np.isin(cells.rows, rows) & np.isin(cells.columns, columns)]
    return Lines(rows.searchsorted(chosen.rows), mix(chosen.contents, chosen.columns))
