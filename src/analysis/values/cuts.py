"""Where to cut a block, so that each piece reads inputs of one kind and sign. Cuts only ever add precision."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from ...domains.pattern import Pattern
from ...formula import Region, ast
from ...formula.region import as_region
from ..program import Block
from .store import Store

MOST_SEGMENTS = 64
"""Pieces into which changing inputs may cut a block. Past that, the commonest changes are ignored first."""

SHARED_SEGMENTS = 2000
FEWEST_SEGMENTS = 4
CELLS_TO_A_SEGMENT = 256
"""In a workbook of many blocks each gets its share of `SHARED_SEGMENTS`, so that the work stays in step with their
number. It always gets enough to set one stray apart, and a long block gets one for so many cells."""

MOST_ADDRESSES = 1024
"""Pieces into which a block may be cut so that each computes one address."""


def pieces(store: Store, block: Block, part: Region) -> list[Region]:
    _, top, left, bottom, right = part
    if block.spans or (top == bottom and left == right):
        return [part]
    assert block.pattern is not None
    if store.program.precedents(block).computed and any(varies := _address_varies(block.pattern)):
        down, across = range(top, (bottom if varies[0] else top) + 1), range(left, (right if varies[1] else left) + 1)
        if len(down) * len(across) <= MOST_ADDRESSES:
            return grid(part, down, across)
    share = max(FEWEST_SEGMENTS, SHARED_SEGMENTS // len(store.program.blocks), part.size // CELLS_TO_A_SEGMENT)
    most = min(MOST_SEGMENTS, share)
    rows = changes(store, block, part, True, most) if top < bottom else []
    columns = changes(store, block, part, False, most // (len(rows) + 1)) if left < right else []
    return grid(part, rows, columns) if rows or columns else [part]


def changes(store: Store, block: Block, part: Region, down: bool, most: int) -> list[int]:
    """The lines at which what a part reads changes, fewer than `most` of them, those of rare kinds first."""
    first, last = (part.top, part.bottom) if down else (part.left, part.right)
    if first == last or most < 2:
        return []
    rarity: dict[int, int] = {}
    for read, image in store.program.images(block, part):
        one, other = read.rows if down else read.columns
        stretches = None if one.fixed and other.fixed else store.stretches(image, down)
        if not stretches:
            continue
        offsets = {end.number for end in (one, other) if not end.fixed}
        counts: dict[int, int] = {}
        for _, _, sort in stretches:
            counts[sort] = counts.get(sort, 0) + 1
        for start, end, sort in stretches:
            for offset in offsets:
                for line in (start - offset, end + 1 - offset):
                    if first < line <= last and counts[sort] < rarity.get(line, 1 << 30):
                        rarity[line] = counts[sort]
    if len(rarity) < most:
        return list(rarity)
    limit = sorted(rarity.values())[most - 1]  # some of the cuts round one kind are no use without the rest
    return [line for line, count in rarity.items() if count < limit]


def grid(region: Region, rows: Iterable[int], columns: Iterable[int]) -> list[Region]:
    """The region cut before each of these rows and columns."""
    sheet, top, left, bottom, right = region
    across = list(pairwise(sorted({left, *columns, right + 1})))
    down = pairwise(sorted({top, *rows, bottom + 1}))
    return [as_region((sheet, row, column, below - 1, after - 1)) for row, below in down for column, after in across]


@lru_cache(maxsize=1024)
def _address_varies(pattern: Pattern) -> tuple[bool, bool]:
    """Whether what INDIRECT or OFFSET is given differs from row to row, and from column to column."""
    calls = [node for node in ast.walk(pattern.tree) if isinstance(node, ast.Call)] if pattern.tree else []
    given = [
        a for call in calls if call.name in ("INDIRECT", "OFFSET") for a in call.arguments[call.name == "OFFSET" :]
    ]
    by_row = by_column = False
    for node in (node for argument in given for node in ast.walk(argument)):
        match node:
            case ast.Reference(rows, columns):
                by_row |= any(not row.fixed for row in rows)
                by_column |= any(not column.fixed for column in columns)
            case ast.Structured(parts=("#This Row",)) | ast.Call("ROW", ()):
                by_row = True
            case ast.Call("COLUMN", ()):
                by_column = True
    return by_row, by_column
