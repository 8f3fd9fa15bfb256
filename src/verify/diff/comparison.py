"""The steps of a comparison: pair the sheets, align them, adjust the old formulas, and report what still differs."""

from __future__ import annotations

import numpy as np

from ...analysis.model import Model
from .align import Frame, LineMap, align_sheet, pair_sheets
from .book_changes import name_changes, setting_changes, sheet_changes, table_changes
from .cell_changes import cell_changes
from .change import Change, Kind
from .contents import Version, Vocabulary
from .line_changes import line_changes
from .references import Adjuster
from .sheet_pair import SheetPair

MOST_MOVES = 8
"""People move a few rows by hand. More than this is a sort."""

ROWS_PER_MOVE = 4
"""Moves that are closer together than this may be one too."""


class Comparison:
    def __init__(self, old: Model, new: Model) -> None:
        self.old, self.new = old, new
        vocabulary = Vocabulary()
        self._before, self._after = Version(old.program, vocabulary), Version(new.program, vocabulary)
        self.names = pair_sheets(self._before, self._after)
        self.frames = {name: self._align(name, MOST_MOVES) for name in self.names}
        """By old name, for the sheets that both versions have."""
        self.changes = self.account(self.frames)
        self._try_sorts()

    def _align(self, name: str, most_moves: int) -> Frame:
        renamed = self.names[name]
        old, new = self._before.cells(name), self._after.cells(renamed)
        if np.array_equal(old.keys, new.keys) and np.array_equal(old.contents, new.contents):
            return Frame(renamed)
        return align_sheet(
            renamed, (self._before.outlines(name), old), (self._after.outlines(renamed), new), most_moves
        )

    def _try_sorts(self) -> None:
        """A sort of a few rows looks like moves. References follow only a move, so the shorter account wins."""
        formulas = any(change.kind is Kind.FORMULA_CHANGED for change in self.changes)
        moved = [name for name, (_, rows, _) in self.frames.items() if rows.moved and (formulas or _crowded(rows))]
        if moved:
            frames = self.frames | {name: self._align(name, most_moves=0) for name in moved}
            if len(changes := self.account(frames)) < len(self.changes):
                self.frames, self.changes = frames, changes

    def account(self, frames: dict[str, Frame]) -> list[Change]:
        """A complete account of the differences, whichever alignment it is given."""
        old, new = self.old.workbook, self.new.workbook
        adjuster = Adjuster(self._before, frames)
        changes = list(sheet_changes(old, new, frames))
        for name, frame in frames.items():
            pair = SheetPair(self.old, self.new, name, frame)
            changes += line_changes(pair)
            expected = self._before.cells(name, adjuster.formulas(name))
            changes += cell_changes(pair, expected, self._after.cells(frame.sheet))
        changes += name_changes(old, new, frames, adjuster)
        return [*changes, *table_changes(old, new, frames), *setting_changes(old, new)]


def _crowded(rows: LineMap) -> bool:
    ends = [line for run in rows.moved for line in (run.old, run.new)]
    return len(rows.moved) > 1 and max(ends) - min(ends) < ROWS_PER_MOVE * len(rows.moved)
