"""The `Diff` of two workbooks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from ...analysis.model import Model
from ...analysis.room import room
from ...formula import Region
from ...smells import Category, Finding, Settings, lint
from .allowance import allowed_regions, beyond, find_outside
from .change import Change
from .comparison import Comparison
from .findings import unmatched_findings
from .outputs import Outputs


class Diff:
    """What changed from one version to the next. `allow` is where edits were expected, in the old coordinates."""

    @room(lasting=True)
    def __init__(self, old: Model, new: Model, allow: Sequence[str | Region] = ()) -> None:
        self._comparison = comparison = Comparison(old, new)
        allowed = allowed_regions(comparison, [allow] if isinstance(allow, str | Region) else allow)
        self._outputs = Outputs(comparison)
        self.allowed = allowed
        self.changes = comparison.changes
        """Sheets first; then each sheet's columns, rows and cells; then names, tables and settings."""
        self.outside = find_outside(comparison, allowed) if allowed else []
        """The changes that are not wholly within the allowed ranges. Empty where none were given."""

    def beyond(self, change: Change) -> list[Region]:
        """The cells of the old version that a change touches and no range allows."""
        return beyond(change, self.allowed)

    @room()
    def outputs(self, change: Change) -> list[Region]:
        """The formula cells of the new version that the change can affect, and that no other formula reads."""
        return self._outputs.of(change)

    @property
    def findings_gained(self) -> list[Finding]:
        """The new version's findings that the old one did not have in the same place. Style is left out."""
        return self._findings[1]

    @property
    def findings_lost(self) -> list[Finding]:
        return self._findings[0]

    @cached_property
    @room(lasting=True)
    def _findings(self) -> tuple[list[Finding], list[Finding]]:
        if not self.changes:
            return [], []
        comparison, settings = self._comparison, Settings(ignore=[Category.STYLE])
        return unmatched_findings(lint(comparison.old, settings), lint(comparison.new, settings), comparison.frames)
