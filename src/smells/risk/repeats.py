"""One finding for all the formulas of a sheet that have one cause."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...analysis.program import Block
from ..inventory import elsewhere


def once_a_sheet(causes: Iterable[tuple[list[Block], str]]) -> Iterator[tuple[list[Block], str]]:
    """From the copies of formulas and what is to be said of each: the blocks of a sheet, and their one message."""
    places: defaultdict[tuple[str, str], list[Block]] = defaultdict(list)
    for blocks, says in causes:
        places[blocks[0].region.sheet, says] += blocks
    for (_, says), found in places.items():
        distinct = list(dict.fromkeys(found)) if len(found) > 1 else found
        yield distinct, says + elsewhere(distinct)
