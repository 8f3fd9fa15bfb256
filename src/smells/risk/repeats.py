"""One finding for all the formulas of a sheet that have one cause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...analysis.program import Block
from ..inventory import elsewhere


def once_a_sheet(causes: Iterable[tuple[list[Block], str]]) -> Iterator[tuple[list[Block], str]]:
    """From the copies of formulas and what is to be said of each: the blocks of a sheet, and their one message."""
    places: dict[tuple[str, str], dict[Block, None]] = {}
    for blocks, says in causes:
        places.setdefault((blocks[0].region.sheet, says), {}).update(dict.fromkeys(blocks))
    for (_, says), found in places.items():
        yield list(found), says + elsewhere(list(found))
