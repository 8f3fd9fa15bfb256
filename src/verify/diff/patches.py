"""From differing cells to patches: the cells that a person would count as one edit."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ...analysis.program.blocks import runs
from ...formula import Region
from ...workbook.sheet import ROW_BITS
from .contents import Integers, columns_of, rows_of

SCATTERED = 10
"""More separate edits of one kind than this in a column, or in a row, are reported as one."""

NEAR = 20
"""Rows within which edits with only empty cells between them are seen together: half a screen."""


def find_patches(keys: Integers, filled: Integers) -> list[Integers]:
    """Sorted keys in groups of cells that touch, or that are scattered along a line.

    `filled` are the keys of all non-empty cells. A few empty ones in a column do not part two edits.
    """
    if not len(keys):
        return []
    starts, ends = runs(np.diff(keys) != 1)
    columns = columns_of(keys[starts])
    above, below = keys[ends[:-1]], keys[starts[1:]]
    near = (below - above <= NEAR) & (filled.searchsorted(above + 1) == filled.searchsorted(below))
    apart = (np.diff(columns) != 0) | ~(near | (np.bincount(columns)[columns[1:]] > SCATTERED))
    first, last = runs(apart)
    starts, ends = starts[first], ends[last]
    owners = _joined(keys[starts], keys[ends])
    cells = owners.repeat(ends - starts + 1)
    order = cells.argsort(kind="stable")
    return np.split(keys[order], np.flatnonzero(np.diff(cells[order])) + 1)


def _joined(tops: Integers, bottoms: Integers) -> Integers:
    """For each strip of a column, the first of the strips that it is joined to, by union and find."""
    next_column = 1 << ROW_BITS
    lows, highs = bottoms.searchsorted(tops + next_column), tops.searchsorted(bottoms + next_column, side="right")
    parents = list(range(len(tops)))

    def root(strip: int) -> int:
        while parents[strip] != strip:
            parents[strip] = parents[parents[strip]]
            strip = parents[strip]
        return strip

    def join(one: int, other: int) -> None:
        low, high = sorted((root(one), root(other)))
        parents[high] = low

    for strip, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        for other in range(low, high):
            join(strip, other)
    level: dict[tuple[int, int], list[int]] = {}
    for strip, rows in enumerate(zip(rows_of(tops).tolist(), rows_of(bottoms).tolist(), strict=True)):
        if parents[strip] == strip:
            level.setdefault(rows, []).append(strip)
    for strips in level.values():
        for one, other in pairwise(strips if len(strips) > SCATTERED else ()):
            join(one, other)
    return np.array([root(strip) for strip in range(len(tops))])


def regions_of(sheet: str, keys: Integers) -> tuple[Region, ...]:
    """Exactly these sorted keys, as rectangles."""
    if len(keys) == 1:
        return (Region.cell(sheet, int(rows_of(keys)[0]), int(columns_of(keys)[0])),)
    starts, ends = runs(np.diff(keys) != 1)
    strips = np.stack([columns_of(keys[starts]), rows_of(keys[starts]), rows_of(keys[ends])])
    column, top, bottom = strips = strips[:, np.lexsort((strips[0], strips[2], strips[1]))]
    starts, ends = runs((np.diff(column) != 1) | np.diff(strips[1:]).any(axis=0))
    boxes = np.stack([top[starts], column[starts], bottom[starts], column[ends]]).T.tolist()
    return tuple([Region(sheet, *box) for box in boxes])


def crossings(sheet: str, rows: Integers, columns: Integers) -> tuple[Region, ...]:
    """The cells where some sorted rows meet some sorted columns, as rectangles in reading order."""
    down, across = (lines[np.stack(runs(np.diff(lines) != 1), axis=1)].tolist() for lines in (rows, columns))
    return tuple([Region(sheet, top, left, bottom, right) for top, bottom in down for left, right in across])


def hull_of(sheet: str, keys: Integers) -> Region:
    rows, columns = rows_of(keys), columns_of(keys)
    return Region(sheet, int(rows.min()), int(columns.min()), int(rows.max()), int(columns.max()))
