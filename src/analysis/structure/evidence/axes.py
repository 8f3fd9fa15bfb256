"""Do the lists of this table run across its rows, and not down its columns?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....formula import Region
from ....workbook.sheet import CONSTANT
from ..grid import Grid
from ..roles import PERIOD, PLACEHOLDER, SPACE
from ..shapes import Axis, Table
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
            return Axis.ACROSS
        return Axis.DOWN if self.down > CLEARLY * self.across else None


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
    return grain.patterns.leaning is Axis.DOWN


@runs_across.evidence(-PROOF)
def filled_down(grain: Grain) -> object:
    return grain.patterns.leaning is Axis.ACROSS


@runs_across.evidence(SIGN)
def rows_of_one_type(grain: Grain) -> object:
    return grain.types.leaning is Axis.DOWN and grain.types.down >= grain.values.width > 2


@runs_across.evidence(-SIGN)
def columns_of_one_type(grain: Grain) -> object:
    return grain.types.leaning is Axis.ACROSS


@runs_across.evidence(SIGN)
def read_across(grain: Grain) -> object:
    return grain.read.leaning is Axis.ACROSS


@runs_across.evidence(-SIGN)
def read_down(grain: Grain) -> object:
    return grain.read.leaning is Axis.DOWN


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
    values = table.body._replace(left=table.row_labels.right + 1) if table.row_labels else table.body
    if values.width > 2 and lists.is_total_column(values._replace(left=values.right)):
        values = values._replace(right=values.right - 1)
    closed = table.totals and values.top < table.totals[-1].top == values.bottom
    return values._replace(bottom=values.bottom - 1) if closed else values


def grains(grid: Grid, lists: Lists, tables: Sequence[Table]) -> list[Grain]:
    """What the evidence needs of every table of a sheet, counted in one pass."""
    values = [_values(table, lists) for table in tables]
    headers = [(at, table.header) for at, table in enumerate(tables) if table.header]
    parts = grid.paint([*values, *(header for _, header in headers)])
    count = len(tables) + len(headers)
    constant = grid.patterns == CONSTANT
    plain = constant & (grid.roles != PLACEHOLDER) & (grid.roles != SPACE)

    def tally(owners: NDArray[np.intp], chosen: NDArray[np.bool_]) -> list[int]:
        counts: list[int] = np.bincount(owners[chosen] + 1, minlength=count + 1)[1:].tolist()
        return counts

    patterns, types, read = [], [], []
    for axis in Axis:
        order, keys = grid.along(axis)
        owners, numbers, kinds, both = parts[order], grid.patterns[order], grid.types[order], plain[order]
        near = (np.diff(keys) == 1) & (owners[1:] == owners[:-1])
        patterns.append(tally(owners[1:], near & (numbers[1:] != numbers[:-1])))
        types.append(tally(owners[1:], near & both[1:] & both[:-1] & (kinds[1:] != kinds[:-1])))
        read.append(tally(parts, constant & (lists.owners[axis] >= 0)))
    periods = tally(parts, grid.roles == PERIOD)
    series = {at for part, (at, _) in enumerate(headers, len(tables)) if 2 * periods[part] > max(values[at].width, 2)}
    counts = zip(map(Counts, *patterns), map(Counts, *types), map(Counts, *read), strict=True)
    return [Grain(region, *own, at in series) for at, (region, own) in enumerate(zip(values, counts, strict=False))]
