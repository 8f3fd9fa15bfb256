"""Ranges that are read in step are out of line.

SUMIF and its family, XLOOKUP, LOOKUP, and INDEX with MATCH pair their ranges cell by cell. If one starts a row lower
than the other, every key is paired with its neighbour's value, and nothing shows it.

Two ranges are out of line if they stand side by side on one sheet and start on different rows, or if they differ in
length in a function that refuses that. The second is an error. Offset ranges of one column are taken as meant.

## Example

```toml
[Sales]
A1 = [["Region", "Amount"], ["North", 10], ["South", 20], ["North", 30], ["South", 40]]
D8 = '=SUMIF(A2:A5,"North",B3:B6)'
```

```text
Sales!D8 pairs A2:A5 with B3:B6 in SUMIF, so each row meets another row's value
  fix: =SUMIF(A2:A5,"North",B2:B5)
```
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from ...formula import Region, ast
from ..evidence.spans import CONDITIONAL, Span, spans, with_ranges
from ..finding import Category, Severity
from ..rule import Rule, Violation
from ..scope import Scope
from ..wording import seen_from

RESIZING = frozenset(("SUMIF", "AVERAGEIF", "LOOKUP", "INDEX"))
"""These take ranges of different lengths."""
PAIRING = CONDITIONAL | RESIZING | {"XLOOKUP"}


class MisalignedRanges(Rule):
    category = Category.CONSISTENCY

    def check(self, scope: Scope) -> Iterator[Violation]:
        for _, group in groupby(scope.shared(spans), key=attrgetter("block")):
            own = {id(span.node): span for span in group}
            for call in {id(span.call): span.call for span in own.values() if span.call.name in PAIRING}.values():
                paired = [own[id(node)] for node in _in_step(call) if id(node) in own]
                for other in paired[1:]:
                    yield from _compare(call.name, paired[0], other)


def _in_step(call: ast.Call) -> tuple[ast.Node, ...]:
    """The arguments that are paired, the keys first."""
    given = call.arguments
    match call.name, given:
        case "INDEX", (table, ast.Call("MATCH", (_, keys, *_)), *_):
            return keys, table
        case "INDEX", _:
            return ()
        case "XLOOKUP" | "LOOKUP", _:
            return given[1:3]
        case "SUMIF" | "AVERAGEIF" | "COUNTIF" | "COUNTIFS", _:
            return given[::2]
    return *given[1::2], *given[:1]


def _compare(function: str, keys: Span, other: Span) -> Iterator[Violation]:
    home, upright = keys.block.region, keys.axis.upright
    ours, theirs = upright(keys.region), upright(other.region)
    if (ours.top, ours.bottom) == (theirs.top, theirs.bottom) or theirs.height == 1:
        return
    side_by_side = _beside(ours, theirs)
    if ours.height != theirs.height and function not in RESIZING:
        severity, outcome = Severity.ERROR, "which needs them to be of one length"
    elif ours.top != theirs.top and side_by_side:
        line = "row" if ours is keys.region else "column"
        severity, outcome = Severity.WARNING, f"so each {line} meets another {line}'s value"
    else:
        return
    meant = upright(theirs._replace(top=ours.top, bottom=ours.bottom))
    fix = with_ranges(keys.block, {other.node: meant}) if side_by_side else None
    says = f"pairs {seen_from(keys.region, home)} with {seen_from(other.region, home)} in {function}, {outcome}"
    yield Violation(home, says, fix, severity)


def _beside(ours: Region, theirs: Region) -> bool:
    """Whether two lists share most of their rows, and are not one column read twice."""
    shared = min(ours.bottom, theirs.bottom) - max(ours.top, theirs.top) + 1
    same_column = (ours.left, ours.right) == (theirs.left, theirs.right)
    return ours.sheet == theirs.sheet and not same_column and 2 * shared > min(ours.height, theirs.height)
