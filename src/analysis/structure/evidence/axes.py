"""Do the lists of this table run across its rows, and not down its columns?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....formula import Region
from ....workbook.sheet import CONSTANT
from ..atlas import Atlas
from ..roles import PERIOD, PLACEHOLDER, SPACE
from ..shapes import ACROSS, DOWN, Axis, Table
from ..ties import Lists
from .question import HINT, PROOF, SIGN, Question

CLEARLY = 1.5
"""One count is clearly above another when it is this many times as large."""


class Counts(NamedTuple):
    down: int
    across: int

    @property
    def leaning(self) -> Axis | None:
        if self.across > CLEARLY * self.down:
            return ACROSS
        return DOWN if self.down > CLEARLY * self.across else None


class Grain(NamedTuple):
    values: Region
    """The table without its header, row labels and closing totals."""
    patterns: Counts
    """Where a formula stands next to something else."""
    types: Counts
    """Where constants of different types meet."""
    read: Counts
    """The constants that formulas read as lists."""
    series: bool
    """Whether the header is mostly periods."""


runs_across: Question[Grain] = Question()


@runs_across.evidence(PROOF)
def filled_across(grain: Grain) -> object:
    return grain.patterns.leaning is DOWN


@runs_across.evidence(-PROOF)
def filled_down(grain: Grain) -> object:
    return grain.patterns.leaning is ACROSS


@runs_across.evidence(SIGN)
def rows_of_one_type(grain: Grain) -> object:
    return grain.types.leaning is DOWN and grain.types.down >= grain.values.width > 2


@runs_across.evidence(-SIGN)
def columns_of_one_type(grain: Grain) -> object:
    return grain.types.leaning is ACROSS


@runs_across.evidence(SIGN)
def read_across(grain: Grain) -> object:
    return grain.read.leaning is ACROSS


@runs_across.evidence(-SIGN)
def read_down(grain: Grain) -> object:
    return grain.read.leaning is DOWN


@runs_across.evidence(HINT)
def time_across(grain: Grain) -> object:
    """Periods head the columns, and the table is wide or its formulas change less often along the rows."""
    return grain.series and (grain.values.width > grain.values.height or grain.patterns.down > grain.patterns.across)


@runs_across.evidence(-2 * PROOF)
def many_records(grain: Grain) -> object:
    """Read across, it would fall into far more ranges: a long list with the odd row of subtotals or units."""
    down = grain.values.width + grain.patterns.down + grain.types.down
    return not grain.series and grain.values.height + grain.patterns.across + grain.types.across > 2 * down


def _values(table: Table, lists: Lists) -> Region:
    sheet, top, left, bottom, right = table.body
    if table.row_labels:
        left = table.row_labels.right + 1
    if right - left > 1 and lists.is_total_column(Region(sheet, top, right, bottom, right)):
        right -= 1
    if table.totals and top < table.totals[-1].top == bottom:
        bottom -= 1
    return Region(sheet, top, left, bottom, right)


def grains(atlas: Atlas, lists: Lists, tables: Sequence[Table]) -> list[Grain]:
    """What the evidence needs of every table of a workbook, counted in one pass."""
    values = [_values(table, lists) for table in tables]
    headers = [(at, table.header) for at, table in enumerate(tables) if table.header]
    parts = atlas.paint(atlas.boxed([*values, *(header for _, header in headers)]))
    count = len(tables) + len(headers)
    constant = atlas.patterns == CONSTANT
    plain = constant & (atlas.roles != PLACEHOLDER) & (atlas.roles != SPACE)

    def tally(owners: NDArray[np.int32], chosen: NDArray[np.bool_]) -> list[int]:
        counts: list[int] = np.bincount(owners[chosen] + 1, minlength=count + 1)[1:].tolist()
        return counts

    patterns, types, read = [], [], []
    for axis in Axis:
        order, _, touching, _ = atlas.walks[axis]
        owners, numbers, kinds, both = parts[order], atlas.patterns[order], atlas.types[order], plain[order]
        near = touching & (owners[1:] == owners[:-1])
        patterns.append(tally(owners[1:], near & (numbers[1:] != numbers[:-1])))
        types.append(tally(owners[1:], near & both[1:] & both[:-1] & (kinds[1:] != kinds[:-1])))
        read.append(tally(parts, constant & lists.vouched[axis].members))
    periods = tally(parts, atlas.roles == PERIOD)
    series = {at for part, (at, _) in enumerate(headers, len(tables)) if 2 * periods[part] > max(values[at].width, 2)}
    counts = zip(map(Counts, *patterns), map(Counts, *types), map(Counts, *read), strict=True)
    return [Grain(region, *own, at in series) for at, (region, own) in enumerate(zip(values, counts, strict=False))]
