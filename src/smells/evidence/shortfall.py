"""Ranges that end while their list goes on."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ...analysis.model import Model
from ...analysis.program import Block
from ...analysis.structure import Axis
from ...analysis.structure.shapes import DOWN
from ...domains.type import number_type
from ...formula import MAX_COLUMN, MAX_ROW, Region, ast
from ...workbook.book import Style
from ...workbook.sheet import CONSTANT, NUMBER, TEXT, UNCALCULATED
from ..rule import Violation
from ..scope import Scope
from ..wording import counted, seen_from
from .breaks import reads_at, reads_own_line
from .headings import ListEnds, is_period, says_total
from .lines import WIDEST_SPACER
from .spans import CONDITIONAL, LOOKUPS, TOTALS, Span, spans, with_ranges

LEAST_REMOTE = 4
"""Cells in a range away from its formula, before it is taken to mean a whole list and not a few chosen items."""
MOST_LEFT_OUT = 0.5
"""What is left out, over what is covered. A range that leaves out more was meant as a part, such as a quarter."""


class Shortfall(NamedTuple):
    """Of one block."""

    short: list[tuple[Span, Region]]
    """Each short range, with what it would be if it covered its list."""
    spans: list[Span]
    """All the block's ranges."""


def shortfalls(scope: Scope) -> dict[Block, Shortfall]:
    found, lines = {}, cache(partial(_Line, scope))
    for block, group in groupby(scope.shared(spans), attrgetter("block")):
        own = list(group)
        if short := [(span, whole) for span in own if (whole := _whole_list(scope.model, span, lines))]:
            found[block] = Shortfall(short, own)
    return found


def violations(scope: Scope, functions: Collection[str], verb: str) -> Iterator[Violation]:
    """One for each block whose first short range is given to one of these functions. The fix mends them all."""
    for block, shortfall in scope.shared(shortfalls).items():
        span, whole = shortfall.short[0]
        if span.call.name in functions:
            lines = "row" if span.axis is DOWN else "column"
            missed = counted(span.axis.upright(whole).height - span.axis.upright(span.region).height, lines)
            named = f"{span.node.name}, which is " if isinstance(span.node, ast.Name) else ""
            given, meant = (seen_from(region, block.region) for region in (span.region, whole))
            says = f"{verb} {named}{given} and leaves out {missed} of the list {meant}"
            yield Violation(block.region, says, with_ranges(block, _lengthened(shortfall)), quotes=(whole,))


def _lengthened(shortfall: Shortfall) -> dict[ast.Node, Region]:
    """The short ranges, and those in step with the first, which must stay the same size."""
    span, whole = shortfall.short[0]
    upright = span.axis.upright
    given, meant = upright(span.region), upright(whole)
    moved: dict[ast.Node, Region] = {each.node: longer for each, longer in shortfall.short}
    for other in shortfall.spans:
        region = upright(other.region)
        if (region.sheet, region.top, region.bottom) == (given.sheet, given.top, given.bottom):
            moved[other.node] = upright(region._replace(top=meant.top, bottom=meant.bottom))
    return moved


def _whole_list(model: Model, span: Span, lines: Callable[[str, Axis, int], _Line]) -> Region | None:
    axis = span.axis
    given, home = axis.upright(span.region), axis.upright(span.block.region)
    first, last = span.ends(axis)
    if first.fixed != last.fixed or (home.top < home.bottom and not first.fixed and not span.block.spans):
        return None  # a running total or a moving window
    if given.left < given.right and span.call.name not in LOOKUPS and span.call.name not in CONDITIONAL:
        return None
    in_line = home.sheet == given.sheet and given.left == home.left and span.call.name in TOTALS
    line = lines(given.sheet, axis, given.left)
    whole = _above_total(line, given, home.top) if in_line and home.top > given.bottom else _remote(line, given)
    if whole is None or whole == given:
        return None
    cell, rest = span.block.region.first, [axis.upright(part) for part in whole.without(given)]
    if any(part.overlaps(span.block.region) for part in rest):
        return None
    others = [image for _, image in reads_at(model, cell)]
    if span.call.name in ("MATCH", "XMATCH"):  # the table that INDEX is given does not make up for missing keys
        others = [image for image in others if not image.contains(span.region)]
    if any(image.overlaps(part) for image in others for part in rest):
        return None
    return axis.upright(whole)


class _Line:
    """One column, or one row."""

    def __init__(self, scope: Scope, sheet: str, axis: Axis, number: int) -> None:
        self.scope, self.model, self.sheet = scope, scope.model, scope.model.workbook[sheet]
        self.axis, self.number = axis, number
        self.down = axis is DOWN

    def find(self, place: int) -> int | None:
        return self.sheet.find(place, self.number) if self.down else self.sheet.find(self.number, place)

    def region(self, first: int, last: int) -> Region:
        return self.axis.upright(Region(self.sheet.name, first, self.number, last, self.number))

    def goes_on(self, member: int, place: int) -> bool:
        """Whether the cell at a place is one more of the list that the cell with this index is in."""
        sheet, index = self.sheet, self.find(place)
        if index is None:
            return False
        kinds = {sheet.kinds.item(member), sheet.kinds.item(index)}
        if len(kinds) > 1 and kinds != {NUMBER, UNCALCULATED}:
            return False
        styles = self.model.workbook.styles
        if not _look_alike(styles[sheet.styles.item(member)], styles[sheet.styles.item(index)]):
            return False
        if sheet.formulas.item(index) != CONSTANT:
            return not reads_own_line(self.model, self.region(place, place), self.axis)
        return not (kinds == {TEXT} and says_total(str(sheet.value(index))))

    def reach(self, member: int, start: int, most: int) -> int:
        """The last place of the list, looking from `start` over at most `most` places, without a blank."""
        last = min(self._ends[bisect_left(self._ends, start)], start + most - 1)
        return last if last == start or self.goes_on(member, last) else last - 1

    @cached_property
    def _ends(self) -> list[int]:
        """The last place of each stretch of cells of one kind."""
        cells = self.sheet.select(self.region(1, MAX_ROW if self.down else MAX_COLUMN))
        places, kinds = (self.sheet.rows if self.down else self.sheet.columns)[cells], self.sheet.kinds[cells]
        changes = (places[1:] - places[:-1] > 1) | (kinds[1:] != kinds[:-1])
        return [*places[:-1][changes].tolist(), places.item(-1)]

    def last_member(self, given: Region) -> int | None:
        places = range(given.bottom, max(given.top, given.bottom - WIDEST_SPACER) - 1, -1)
        return next((index for place in places if (index := self.find(place)) is not None), None)


def _look_alike(old: Style, new: Style) -> bool:
    same_type = old is new or number_type(old.number_format) == number_type(new.number_format)
    return same_type and (old.bold, old.indent) == (new.bold, new.indent)


def _above_total(line: _Line, given: Region, total: int) -> Region | None:
    """A total should cover the numbers from its heading down to itself."""
    top, bottom = given.top, given.bottom
    if total > bottom + 1 and line.find(bottom + 1) is not None:
        member = line.last_member(given)
        if member is not None and line.sheet.kinds.item(member) != TEXT and line.goes_on(member, bottom + 1):
            last = line.reach(member, bottom + 1, min(total - bottom - 1, given.height))
            if all(line.find(place) is None for place in range(last + 1, min(total, last + 2 + WIDEST_SPACER))):
                bottom = last
    if line.down and _skips_first(line, given):
        top -= 1
    return Region(given.sheet, top, given.left, bottom, given.right)


def _skips_first(line: _Line, given: Region) -> bool:
    """Whether one number stands between the range and its heading."""
    if (skipped := line.find(given.top - 1)) is None or line.sheet.kinds.item(skipped) == TEXT:
        return False
    if (member := line.find(given.top)) is None or line.sheet.kinds.item(member) == TEXT:
        return False
    heading = line.find(given.top - 2)
    if (
        heading is not None
        and line.sheet.kinds.item(heading) != TEXT
        and not is_period(line.model, line.sheet, heading)
    ):
        return False
    alike = line.sheet.styles.item(skipped) == line.sheet.styles.item(member) or heading is not None
    return alike and not is_period(line.model, line.sheet, skipped) and line.goes_on(member, given.top - 1)


def _remote(line: _Line, given: Region) -> Region | None:
    """A range elsewhere should cover its list if it starts where the list starts and covers most of it."""
    if given.height < LEAST_REMOTE or line.find(given.bottom + 1) is None:
        return None
    member = line.find(given.bottom)
    if member is None or not line.goes_on(member, given.bottom + 1):
        return None
    if line.goes_on(member, given.top - 1) and line.goes_on(member, given.top - 2):
        return None
    if line.down and line.scope.shared(ListEnds).within(line.sheet, given):
        return None  # it is too long, not too short
    most = max(1, int(given.height * MOST_LEFT_OUT))
    last = line.reach(member, given.bottom + 1, most + 1)
    if last > given.bottom + most:
        return None
    other = _Line(line.scope, given.sheet, line.axis, given.right)
    return given._replace(bottom=last) if other.find(given.bottom + 1) is not None else None
