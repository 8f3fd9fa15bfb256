"""A sheet passes values on without doing anything to them.

A reader who follows a reference there finds only another reference. Refer to the source itself.

A bare reference is a formula that is nothing but a reference to one cell, or a name for one, perhaps after a `+` or
in parentheses. The metric is the number of bare references, on any sheet, that read a bare reference on this sheet.
The finding is at the block that most of them read.

## Example

```toml
[Data]
A1 = ["Sales", 9, 8, 7, 9, 6, 8, 5]

[Relay]
A1 = "Sales"
"A2:A8" = "=Data!A2"

[Report]
"A2:A8" = "=Relay!A2"
```

```text
Relay!A2:A8 (Sales) only passes values on; 7 bare references read such cells of this sheet (low risk)
```

```toml
[Report]
"A2:A8" = "=Data!A2"
```
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...analysis.program import Block, Read
from ..inventory import Inventories, whole
from ..rule import Violation
from ..scope import Scope
from ..wording import counted
from .measured import MeasuredRule


class MiddleMan(MeasuredRule):
    low: int = 7
    moderate: int = 11
    high: int = 19

    def check(self, scope: Scope) -> Iterator[Violation]:
        program, bare = scope.model.program, _bare_references(scope)
        passed: defaultdict[str, Counter[Block]] = defaultdict(Counter)
        for block, read in bare.items():
            for target in program.blocks_in(program.images(block)[0][1]):
                if target in bare and (readers := read.readers(block.origin(block.region), target.region)):
                    passed[read.sheet][target] += readers.size
        for counts in passed.values():
            if (metric := counts.total()) >= self.low:
                says = f"only passes values on; {counted(metric, 'bare reference')} read such cells of this sheet"
                yield self.violation(counts.most_common(1)[0][0].region, says, metric)


def _bare_references(scope: Scope) -> dict[Block, Read]:
    inventories = scope.shared(whole).shared(Inventories)
    return {
        block: reads[0]
        for pattern, blocks in inventories.blocks.items()
        if not ((parts := inventories[pattern]).depth or parts.unaries)
        for block in blocks
        if len(reads := scope.model.program.precedents(block).reads) == 1
        and reads[0].rows[0] == reads[0].rows[1]
        and reads[0].columns[0] == reads[0].columns[1]
    }
