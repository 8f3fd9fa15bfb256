"""Two sheets are closely tied.

A reader must keep switching between them, and they may be better as one.

The metric is the number of links between the two sheets, in both directions, counted as for `feature-envy` and added
up over every formula cell. Of the sheets that a sheet reads, only the one with the most links is reported, at the
formula that makes the most of them. A pair is reported once.

## Example

```toml
[Report]
A1 = "Net"
"A2:A5" = "=Data!A2-Data!B2"

[Data]
A1 = [["Sales", "Costs"], [9, 4], [8, 5], [7, 3], [9, 6]]
```

```text
Report!A2:A5 (Net) makes 8 of the 8 links between Report and Data (low risk)
```
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...analysis.program import Block
from ...formula.region import quote_sheet
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .coupling import Coupling
from .measured import MeasuredRule


class InappropriateIntimacy(MeasuredRule):
    low: int = 8
    moderate: int = 16
    high: int = 42

    def check(self, scope: Scope) -> Iterator[Violation]:
        coupling = scope.shared(Coupling)
        closest: dict[str, tuple[int, str]] = {}
        for (home, other), links in coupling.links.items():
            closest[home] = max(closest.get(home, (0, other)), (links + coupling.links[other, home], other))
        reported = set()
        for home, (metric, other) in closest.items():
            if metric >= self.low and (other, home) not in reported:
                reported.add((home, other))
                made: Counter[Block] = Counter()
                for crossing in coupling.between[home, other]:
                    made[crossing.block] += crossing.links
                [(block, links)] = made.most_common(1)
                pair = f"{quote_sheet(home)} and {quote_sheet(other)}"
                says = f"makes {links:,} of the {counted(metric, 'link')} between {pair}"
                yield self.violation(block.region, says, metric)
