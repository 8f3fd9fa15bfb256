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

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...analysis.abstract import AbstractValue
from ...analysis.values import Segment
from ...domains import kinds as k
from ...domains.value import Value
from ...formula import Region
from ...workbook.sheet import BOOLEAN, CONSTANT, ERROR, ERRORS, NUMBER, ROW_BITS, TEXT, UNCALCULATED, Sheet
from ..finding import Category
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import counted, value_text

_ERROR_BITS = np.array([k.ERROR[error] | k.OVERFLOW * (k.ERROR[error] == k.NUM) for error in ERRORS])


class StaleResult(Rule):
    category = Category.TYPE
    tolerance: float = 1e-6
    """Relative to the result, or to 1 where that is smaller. Other programs save fewer digits than Excel."""

    def check(self, scope: Scope) -> Iterator[Violation]:
        model, values = scope.model, scope.model.saved_values
        segments: defaultdict[str, list[Segment]] = defaultdict(list)
        cyclic = {block for cycle in values.cycles for part in cycle.regions for block in model.program.blocks_in(part)}
        for block in scope.blocks:
            if block not in cyclic:
                segments[block.region.sheet] += values.segments(block)
        for name, found in segments.items():
            sheet = model.workbook[name]
            if len(stale := self._stale(sheet, found)):
                first = stale[sheet.rows[stale].argmin()].item()
                cell = Region.cell(name, sheet.rows.item(first), sheet.columns.item(first))
                gives = AbstractValue(values.of(cell))
                says = f"is saved as {value_text(sheet.value(first))}, but its formula gives {gives}"
                more = f"; likewise {counted(len(stale) - 1, 'more cell')} on the sheet" if len(stale) > 1 else ""
                read = tuple(
                    image for block in model.program.blocks_in(cell) for _, image in model.program.images(block)
                )
                yield Violation(cell, says + more, quotes=read)

    def _stale(self, sheet: Sheet, segments: list[Segment]) -> NDArray[np.intp]:
        """The indexes of the cells whose saved results lie outside their segment's value."""
        cells, owners = _owners(sheet, segments)
        kinds, saved = sheet.kinds[cells], sheet.numbers[cells]
        allowed = np.array([value.kinds or k.PROPER | k.ERRORS for _, value in segments])[owners]
        low, high = np.array([value.number[:2] if value.number else (0, 0) for _, value in segments]).T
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
            distinct = set(pairs.tolist())
            refused = [p for p in distinct if not _admits(segments[p >> 32].value, sheet.strings[p & 0xFFFFFFFF])]
            wrong[texts] = np.isin(pairs, refused) if refused else False
        return cells.compress(wrong)


def _admits(value: Value, text: str) -> bool:
    """Some programs save an error as its text."""
    return (
        not value.kinds or value.admits(text) or (text.startswith("#") and bool(value.kinds & k.BY_NAME.get(text, 0)))
    )


def _owners(sheet: Sheet, segments: list[Segment]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The indexes of the segments' calculated cells, and which segment each is in."""
    top, left, bottom, right = np.array([region[1:] for region, _ in segments], dtype=np.int64).reshape(-1, 4).T
    widths = right - left + 1
    strips = np.arange(len(segments)).repeat(widths)
    columns = (np.arange(len(strips)) - (widths.cumsum() - widths - left)[strips]) << ROW_BITS
    starts, ends = columns | top[strips], columns | bottom[strips]
    order = starts.argsort()
    cells = np.flatnonzero((sheet.formulas != CONSTANT) & (sheet.kinds != UNCALCULATED))
    keys = sheet.keys[cells]
    nearest = order[starts[order].searchsorted(keys, "right") - 1]
    inside = (starts[nearest] <= keys) & (keys <= ends[nearest])
    return cells[inside], strips[nearest[inside]]
