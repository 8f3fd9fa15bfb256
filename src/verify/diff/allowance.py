"""Which edits lie outside the ranges that were allowed."""

from __future__ import annotations

from collections.abc import Sequence

from ...analysis.addressing import AddressError
from ...formula import Region
from .align import Frame
from .change import Change
from .comparison import Comparison


def allowed_regions(comparison: Comparison, allow: Sequence[str | Region]) -> list[Region]:
    """Ranges are the old version's. A sheet that only the new version has can be allowed whole, by its name."""
    survivors = set(comparison.names.values())
    added = [Region.whole(sheet.name) for sheet in comparison.new.workbook.sheets if sheet.name not in survivors]

    def region(ref: str | Region) -> Region:
        try:
            return comparison.old.region(ref)
        except AddressError:
            for whole in added:
                if ref == whole or str(ref).strip("'").casefold() == whole.sheet.casefold():
                    return whole
            raise

    return [region(ref) for ref in ([allow] if isinstance(allow, str | Region) else allow)]


def beyond(change: Change, allowed: Sequence[Region]) -> list[Region]:
    """The cells that the change touches and no range allows."""
    left = list(change.touched)
    for hole in allowed:
        left = [part for region in left if not hole.contains(region) for part in region.without(hole)]
    return left


def find_outside(comparison: Comparison, allowed: Sequence[Region]) -> list[Change]:
    """An alignment is one story of what happened. If every cell outside is exactly as it was, it does not matter."""

    def outside(change: Change) -> bool:
        return not change.touched or bool(beyond(change, allowed))

    found = list(filter(outside, comparison.changes))
    if found and not all(frame.unchanged for frame in comparison.frames.values()):
        in_place = {name: Frame(renamed) for name, renamed in comparison.names.items()}
        if not any(map(outside, comparison.account(in_place))):
            return []
    return found
