"""A saved result is one that its formula cannot produce.

The workbook was saved without being recalculated, or a program changed its inputs and left the results. Whoever reads
the file without recalculating it sees figures that do not follow from the inputs.

A result is reported where it lies outside the cell's abstract value, so a stale result that is still plausible can be
missed. The stale results of a sheet have one cause, and are reported together at the first of them.

## Example

```toml
[Quote]
A1 = [["Qty", 4], ["Price", 25], ["Net", "=B1*B2"]]

[workbook]
results = { B3 = 75 }
```

```text
Quote!B3 (Net) is saved as 75, but its formula gives number 100
```

```toml
[workbook]
results = { B3 = 100 }
```
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...analysis.abstract import AbstractValue
from ...analysis.program.blocks import runs
from ...analysis.values import Segment
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import Region
from ...workbook.sheet import BOOLEAN, ERROR, ERRORS, NUMBER, ROW_BITS, TEXT, UNCALCULATED
from ..evidence.cells import LINE_MASK, SHEET_SHIFT, Cells, Indices, counted_out
from ..evidence.replay import Numbers
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import counted, value_text
from .saved import saved_at

_ERROR_BITS = np.array([k.ERROR[error] | k.OVERFLOW * (k.ERROR[error] == k.NUM) for error in ERRORS])
_NO_NUMBER = np.inf, -np.inf


class StaleResult(Rule):
    category = Category.TYPE
    tolerance: float = 1e-6
    """Relative to the result, or to 1 where that is smaller. Other programs save fewer digits than Excel."""

    def check(self, scope: Scope) -> Iterator[Violation]:
        model, values = scope.model, scope.model.saved_values
        cyclic = {block for cycle in values.cycles for part in cycle.regions for block in model.program.blocks_in(part)}
        solved = chain.from_iterable([values.segments(block) for block in scope.blocks if block not in cyclic])
        segments = [segment for segment in solved if segment.value.kinds]
        if not segments:
            return
        every = scope.shared(Cells)
        for _, group in every.by_sheet(self._stale(every, segments)):
            cell = every.region(group.item((every.keys[group] & LINE_MASK).argmin()))
            saved, gives = value_text(saved_at(model, cell)), AbstractValue(values.of(cell))
            more = f"; likewise {counted(len(group) - 1, 'more cell')} on the sheet" if len(group) > 1 else ""
            read = tuple(image for block in model.program.blocks_in(cell) for _, image in model.program.images(block))
            yield Violation(cell, f"is saved as {saved}, but its formula gives {gives}{more}", quotes=read)

    def _stale(self, every: Cells, segments: list[Segment]) -> NDArray[np.intp]:
        """The indexes of the cells whose saved results lie outside their segment's value."""
        regions, values = zip(*segments, strict=True)
        allowed = np.array([value.kinds for value in values])
        bounds = chain.from_iterable([value.number.ends if value.number else _NO_NUMBER for value in values])
        low, high = np.fromiter(bounds, np.float64).reshape(-1, 2).T
        cells, owners = _doubted(every, regions, low, high)
        kinds, saved, allowed = every.kinds[cells], every.numbers[cells], allowed[owners]
        slack = self.tolerance * np.maximum(abs(saved), 1)
        bits = np.where(kinds == NUMBER, k.NUMBER, k.TEXT)
        bits[kinds == BOOLEAN] = np.where(saved[kinds == BOOLEAN], k.TRUE, k.FALSE)
        bits[kinds == ERROR] = _ERROR_BITS[saved[kinds == ERROR].astype(np.intp)]
        with np.errstate(over="ignore"):
            beyond = (kinds == NUMBER) & ((saved + slack < low[owners]) | (saved - slack > high[owners]))
        bits[(kinds == NUMBER) & (allowed & k.TRUE > 0) & (saved == 1)] |= k.TRUE  # as some programs save booleans
        bits[(kinds == NUMBER) & (allowed & k.FALSE > 0) & (saved == 0)] |= k.FALSE
        wrong = (beyond & (bits & k.BOOLEAN == 0)) | (bits & allowed == 0)
        if len(texts := np.flatnonzero(kinds == TEXT)):
            pairs = owners[texts] << 32 | saved[texts].astype(np.int64)
            refused = []
            for pair in set(pairs[runs(pairs[1:] != pairs[:-1])[0]].tolist()):
                region, value = segments[pair >> 32]
                if not _admits(value, every.sheets[every.tabs[region.sheet]].strings[pair & 0xFFFFFFFF]):
                    refused.append(pair)
            wrong[texts] = np.isin(pairs, refused) if refused else False
        return cells.compress(wrong)


def _admits(value: Value, text: str) -> bool:
    """Some programs save an error as its text."""
    return value.admits(text) or (text.startswith("#") and bool(value.kinds & k.BY_NAME.get(text, 0)))


def _doubted(every: Cells, regions: Sequence[Region], low: Numbers, high: Numbers) -> tuple[Indices, Indices]:
    """The regions' calculated cells in order, each with its region, but for columns of numbers within its bounds."""
    owners, edges = _strips(every, regions)
    (least, most), (least_kind, most_kind) = _extremes(every.numbers, edges), _extremes(every.kinds, edges)
    doubted = ~((least_kind == NUMBER) & (most_kind == NUMBER) & (least >= low[owners]) & (most <= high[owners]))
    strips, cells = counted_out(*edges[doubted].T)
    calculated = every.kinds[cells] != UNCALCULATED
    return cells[calculated], owners[doubted][strips[calculated]]


def _strips(every: Cells, regions: Sequence[Region]) -> tuple[Indices, Indices]:
    """For each column of each region, in the order of the cells: the region, and where its cells start and stop."""
    names, *sides = zip(*regions, strict=True)
    tabs, top, left, bottom, right = np.array([[every.tabs[name] for name in names], *sides])
    owners, columns = counted_out(left, right + 1)
    lines = tabs[owners] << SHEET_SHIFT | columns << ROW_BITS
    order = (lines | top[owners]).argsort()
    owners, lines = owners[order], lines[order]
    edges = every.keys.searchsorted(np.stack([lines | top[owners], lines | bottom[owners] + 1], axis=1))
    filled = edges[:, 0] < edges[:, 1]
    return owners[filled], edges[filled]


def _extremes(items: NDArray[Any], edges: Indices) -> tuple[NDArray[Any], NDArray[Any]]:
    """The least and the greatest item of each strip."""
    items, cuts = items[: edges.max(initial=0)], edges.ravel()[:-1]
    return np.minimum.reduceat(items, cuts)[::2], np.maximum.reduceat(items, cuts)[::2]
