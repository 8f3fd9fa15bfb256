"""Many formulas on other sheets depend on one sheet.

A change to its layout or meaning has to be followed up in all of them.

There are two metrics: the links into the sheet from other sheets, counted as for `feature-envy` and added up over
every formula cell; and the number of sheets that they come from, with the thresholds `low_sheets`, `moderate_sheets`
and `high_sheets`. The risk is the higher of the two, and the finding's `metric` is the first. The finding covers the
part of the sheet that is read.

## Example

```toml
[Rates]
A1 = [["Tax", 0.2]]

[North]
"A1:A5" = 100
"B1:B5" = "=A1*Rates!$B$1"

[South]
"A1:A5" = 80
"B1:B5" = "=A1*Rates!$B$1"
```

```text
Rates!B1 (Tax) is read through 10 links from 2 other sheets (low risk)
```
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ...formula import Region
from ..finding import Risk
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .coupling import Coupling
from .measured import MeasuredRule, grade


class ShotgunSurgery(MeasuredRule):
    low: int = 9
    moderate: int = 16
    high: int = 30
    low_sheets: int = 2
    moderate_sheets: int = 3
    high_sheets: int = 4

    def check(self, scope: Scope) -> Iterator[Violation]:
        coupling = scope.shared(Coupling)
        readers: defaultdict[str, list[str]] = defaultdict(list)
        for reader, name in coupling.links:
            readers[name].append(reader)
        for name, sheets in readers.items():
            links = sum(coupling.links[reader, name] for reader in sheets)
            if links >= self.low or len(sheets) >= self.low_sheets:
                crossings = (crossing for reader in sheets for crossing in coupling.between[reader, name])
                images = [crossing.image for crossing in crossings]
                _, tops, lefts, bottoms, rights = zip(*images, strict=True)
                hull = Region(name, min(tops), min(lefts), max(bottoms), max(rights))
                by_sheets = grade(len(sheets), self.moderate_sheets, self.high_sheets)
                risk = max(grade(links, self.moderate, self.high), by_sheets, key=list(Risk).index)
                says = f"is read through {counted(links, 'link')} from {counted(len(sheets), 'other sheet')}"
                region = hull.intersection(scope.model.workbook[name].extent or hull) or hull
                yield Violation(region, f"{says} ({risk} risk)", metric=links, risk=risk)
