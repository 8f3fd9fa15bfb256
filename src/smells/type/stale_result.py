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

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ...analysis.abstract import AbstractValue
from ...analysis.values import Segment
from ...domains import kinds as k
from ...domains.value import Value
from ...workbook.sheet import BOOLEAN, ERROR, ERRORS, NUMBER, ROW_BITS, TEXT, UNCALCULATED
from ..evidence.cells import LINE_MASK, SHEET_SHIFT, Cells
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import counted, value_text
from .saved import saved_at

_ERROR_BITS = np.array([k.ERROR[error] | k.OVERFLOW * (k.ERROR[error] == k.NUM) for error in ERRORS])


class StaleResult(Rule):
    category = Category.TYPE
    tolerance: float = 1e-6
    """Relative to the result, or to 1 where that is smaller. Other programs save fewer digits than Excel."""

    def check(self, scope: Scope) -> Iterator[Violation]:
        model, values = scope.model, scope.model.saved_values
        cyclic = {block for cycle in values.cycles for part in cycle.regions for block in model.program.blocks_in(part)}
        segments = [segment for block in scope.blocks if block not in cyclic for segment in values.segments(block)]
        if not segments:
            return
        every = scope.shared(Cells)
        stale = self._stale(every, segments)
        for group in np.split(stale, np.diff(every.keys[stale] >> SHEET_SHIFT).nonzero()[0] + 1) if len(stale) else ():
            cell = every.region(group.item((every.keys[group] & LINE_MASK).argmin()))
            saved, gives = value_text(saved_at(model, cell)), AbstractValue(values.of(cell))
            more = f"; likewise {counted(len(group) - 1, 'more cell')} on the sheet" if len(group) > 1 else ""
            read = tuple(image for block in model.program.blocks_in(cell) for _, image in model.program.images(block))
            yield Violation(cell, f"is saved as {saved}, but its formula gives {gives}{more}", quotes=read)

    def _stale(self, every: Cells, segments: list[Segment]) -> NDArray[np.intp]:
        """The indexes of the cells whose saved results lie outside their segment's value."""
        cells, owners = _owners(every, segments)
        kinds, saved = every.kinds[cells], every.numbers[cells]
        allowed = np.array([value.kinds or k.PROPER | k.ERRORS for _, value in segments])[owners]
        bounds = chain.from_iterable([value.number.ends if value.number else (0, 0) for _, value in segments])
        low, high = np.fromiter(bounds, np.float64).reshape(-1, 2).T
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
            for pair in set(pairs.tolist()):
                region, value = segments[pair >> 32]
                if not _admits(value, every.sheets[every.tabs[region.sheet]].strings[pair & 0xFFFFFFFF]):
                    refused.append(pair)
            wrong[texts] = np.isin(pairs, refused) if refused else False
        return cells.compress(wrong)


def _admits(value: Value, text: str) -> bool:
    """Some programs save an error as its text."""
    return (
        not value.kinds or value.admits(text) or (text.startswith("#") and bool(value.kinds & k.BY_NAME.get(text, 0)))
    )


def _owners(every: Cells, segments: list[Segment]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The indexes of the segments' calculated cells in order, and which segment each is in."""
    tabs = np.array([every.tabs[region.sheet] for region, _ in segments], dtype=np.int64)
    edges = np.fromiter(chain.from_iterable([region[1:] for region, _ in segments]), np.int64)
    top, left, bottom, right = edges.reshape(-1, 4).T
    strips, columns = _counted_out(left, right + 1)
    lines = tabs[strips] << SHEET_SHIFT | columns << ROW_BITS
    order = (lines | top[strips]).argsort()
    strips, lines = strips[order], lines[order]
    owners, cells = _counted_out(*every.keys.searchsorted([lines | top[strips], lines | bottom[strips] + 1]))
    calculated = every.kinds[cells] != UNCALCULATED
    return cells[calculated], strips[owners[calculated]]


def _counted_out(starts: NDArray[np.int64], stops: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For every number of these ranges: which range it is in, and the number."""
    sizes = stops - starts
    ranges = np.arange(len(sizes)).repeat(sizes)
    return ranges, np.arange(len(ranges)) + (stops - sizes.cumsum())[ranges]
