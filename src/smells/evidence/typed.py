"""Typed values that stand where a formula belongs. Three rules report them, and no cell falls to two."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...analysis.model import Model
from ...analysis.program.blocks import rectangles, runs
from ...analysis.structure import Axis
from ...domains.pattern import Pattern
from ...domains.type import number_type
from ...formula import Region
from ...workbook.sheet import NUMBER, ROW_BITS, UNCALCULATED
from ..inventory import Inventories, Inventory
from ..scope import Scope
from .agreement import agreeing_digits
from .breaks import Break, breaks, has_inputs, is_seed
from .cells import Cells, Indices, Mask, counted_out
from .headings import YEARS
from .likeness import is_link
from .lines import TYPED, WORDS, Runs, Survey
from .replay import Numbers, Replayed, Replayer
from .sums import only_adds

END_SUPPORT = 3
"""Formulas before a constant at their end looks overwritten. Between two runs of them, fewer will do."""
LEAST_DIGITS = 2.5
"""Digits that must agree, over a whole run, for chance to be ruled out."""
LEAST_DIGITS_BESIDE = 1.0
"""The same for a run that touches the formula, where far fewer pairs are tried."""
MOST_HEADINGS = 2
"""Text cells between a formula and its followers. Past that they are in another table, with other columns."""
LEAST_PARTS = 3
"""Inputs that a formula must have found for a result equal to one of them to be a sum with zeros, not a copy."""
NEARLY = 0.1
"""How far a typed total may be from the sum of its list and still be meant as its total."""
MOSTLY = 0.8
"""The share of a run that must agree for the rest to be reported as differing."""
LEAST_AGREEING = 0.5
"""The share of a run that must agree with the formula."""


class Followers(NamedTuple):
    """Constants in a list that a nearby formula explains."""

    region: Region
    pattern: Pattern
    teacher: Region
    """A cell that has the formula."""
    agrees: bool
    """False for the few cells of the list that do not come out as the formula would."""


def overwritten(scope: Scope) -> list[Break]:
    """Constants that interrupt a filled formula. Where both axes say so, the one with more formulas speaks."""
    found = [each for each in scope.shared(breaks) if each.label < 0 and _is_overwritten(scope.model, each)]
    claimed: dict[str, Mask] = {}
    kept = []
    for each in sorted(found, key=lambda each: (-each.region.size, -each.before - each.after)):
        sheet = scope.model.workbook[each.region.sheet]
        if sheet.name not in claimed:
            claimed[sheet.name] = np.zeros(len(sheet), dtype=np.bool_)
        if not claimed[sheet.name][cells := sheet.select(each.region)].any():
            claimed[sheet.name][cells] = True
            kept.append(each)
    return kept


def _is_overwritten(model: Model, found: Break) -> bool:
    if not found.enclosed and (found.length > 1 or found.support < END_SUPPORT):
        return False
    if is_link(found.usual) and found.recurs:
        return False  # "the same as before" is there to be typed over where the value changes
    sheet = model.workbook[found.sheet]
    own, beside = sheet.find(*found.edge[1:3]) or 0, sheet.find(*found.neighbour[1:3]) or 0
    kind = sheet.kinds.item(own)
    if sheet.kinds.item(beside) not in (kind, UNCALCULATED) and not (kind == NUMBER and found.enclosed):
        return False
    formats = model.workbook.styles[sheet.styles.item(own)], model.workbook.styles[sheet.styles.item(beside)]
    if kind != NUMBER and not (found.enclosed and formats[0] == formats[1] and found.company == 1):
        return False
    if not found.enclosed:
        types = {number_type(style.number_format) for style in formats}
        if len(types) > 1 or formats[0].bold != formats[1].bold or is_seed(found):
            return False
    elif max(found.before, found.after) == 1 and (found.company > 1 or found.recurs):
        return False
    return has_inputs(model, found)


def followers(scope: Scope) -> list[Followers]:
    """Constants that the nearest formula on their row or column would have given."""
    survey, replay = scope.shared(Survey), Replayer(scope)
    cells, patterns = survey.cells, scope.model.program.patterns.all
    with np.errstate(all="ignore"):
        lessons = [lesson for filled in survey.filled for lesson in _lessons(scope, filled, replay)]
    if not lessons:
        return []
    teachers, agreed = np.full(len(cells), -1, dtype=np.int32), np.zeros(len(cells), dtype=np.bool_)
    for pupils, taught_by, agrees in lessons:
        fresh = ~agreed[pupils]
        teachers[pupils[fresh]], agreed[pupils[fresh]] = taught_by[fresh], agrees[fresh]
    taught = ((teachers >= 0) & ~cells.covered([each.region for each in scope.shared(overwritten)])).nonzero()[0]
    verdicts = np.zeros_like(teachers)
    verdicts[taught] = 2 * survey.labels[teachers[taught]] + agreed[taught]
    found = []
    for sheet, chosen in cells.by_sheet(taught):
        own = cells.of_sheet(sheet.name)
        for region, verdict in rectangles(sheet, verdicts[own], chosen - own.start):
            pattern = patterns[verdict // 2]
            if _stays_on_sheet(scope.shared(Inventories)[pattern], region):
                teacher = cells.region(teachers.item(own.start + (sheet.find(region.top, region.left) or 0)))
                found.append(Followers(region, pattern, teacher, bool(verdict % 2)))
    return found


def _stays_on_sheet(parts: Inventory, region: Region) -> bool:
    return all(min(node.rows[0].at(region.top), node.columns[0].at(region.left)) > 0 for node in parts.references)


def _lessons(
    scope: Scope, filled: Runs, replay: Replayer
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32], Mask]]:
    """The cells that follow a formula, a cell with that formula for each, and whether the two agree."""
    survey, patterns = scope.shared(Survey), scope.model.program.patterns.all
    pairs = _pairs(filled, survey.crossing(filled))
    if not (found := _replayed(survey.cells, filled, pairs, patterns, replay)):
        return
    pair, cells, (values, inputs, copies) = found
    teachers, typed = pairs.teachers[pair], survey.cells.numbers[cells]
    # Years head columns, and being evenly spaced they fit any interpolation.
    heading = _are_years(typed) & ~_are_years(survey.cells.numbers[teachers])
    tried = np.isfinite(values) & (inputs > 0) & ~heading
    close = tried & (abs(typed - values) <= NEARLY * abs(typed)) & (typed != 0)
    digits = agreeing_digits(typed, values)
    agrees = tried & (digits >= 0)
    if not (agrees | close).any():
        return
    run, labels, beside = pairs.typed[pair], pairs.labels[pair], pairs.beside[pair]

    def taught(among: Mask, test: Callable[[Pattern], bool]) -> Mask:
        """Those of some pupils whose formula passes a test."""
        passed = [label for label in set(labels[among].tolist()) if test(patterns[label])]
        return among & np.isin(labels, passed) if passed else np.zeros_like(among)

    def straight(pattern: Pattern) -> bool:
        return _reads_straight(scope.shared(Inventories)[pattern], filled.axis)

    # The same figure is often typed twice, so a copy counts half, and only beside a straight copy.
    copied = agrees & (copies > 0) & (inputs < LEAST_PARTS)
    weight = digits * ((agrees & ~copied) + taught(copied & beside, straight) / 2)
    # Beside a total, a number near the sum of its own list is a total that does not add up.
    totals = taught(close & beside & (inputs >= 2) & (copies == 0), lambda found: only_adds(found) and straight(found))
    telling = tried & (digits != 0)
    starts, ends = runs((run[1:] != run[:-1]) | (teachers[1:] != teachers[:-1]))
    counts = np.array([weight, agrees & telling, agrees & telling & ~copied, totals, telling])
    evidence, hits, calculated, near_totals, tries = np.add.reduceat(counts, starts, axis=1)
    needed = np.where(beside[starts], LEAST_DIGITS_BESIDE, LEAST_DIGITS) + (tries - hits)
    follows = (evidence >= needed) & (hits >= LEAST_AGREEING * tries)
    # A cell that differs is evidence only among many that agree, or right beside the formula.
    sure = follows & (calculated > 1) & ((hits >= MOSTLY * tries) | beside[starts])
    follows, sure, adding = np.array([follows, sure, near_totals >= MOSTLY * tries]).repeat(ends - starts + 1, axis=1)
    chosen = (follows & agrees) | (sure & tried & (typed != 0)) | (adding & totals)
    if len(at := chosen.nonzero()[0]):
        at = at[pair[at].argsort(kind="stable")]  # so that of two teachers, the later on the line has the last word
        yield cells[at], teachers[at], agrees[at]


def _are_years(numbers: Numbers) -> Mask:
    whole: Mask = numbers == numbers.round()
    return whole & (numbers >= YEARS.start) & (numbers < YEARS.stop)


def _reads_straight(parts: Inventory, axis: Axis) -> bool:
    """Whether a formula filled along an axis reads only what is level with it, on its own sheet."""
    return all(
        node.prefix is None and set(node.rows if axis is Axis.DOWN else node.columns) == {(0, False)}
        for node in parts.references
    )


class _Pairs(NamedTuple):
    """Runs of typed numbers, each with the nearest formula on one side that could be filled over it."""

    typed: Indices
    teachers: NDArray[np.int32]
    """The formula's nearest cell."""
    labels: NDArray[np.int32]
    beside: Mask
    """Whether the two runs touch."""


def _pairs(filled: Runs, crossing: Mask) -> _Pairs:
    formulas = crossing.nonzero()[0]
    typed = (filled.labels == TYPED).nonzero()[0] if len(formulas) else formulas
    following = formulas.searchsorted(typed)
    earlier, later = formulas[following - 1], formulas.take(following, mode="wrap")
    nearest = np.concatenate((filled.firsts[earlier] + filled.counts[earlier] - 1, filled.firsts[later]))
    typed, formulas = np.concatenate((typed, typed)), np.concatenate((earlier, later))
    headings = np.cumsum(filled.counts * (filled.labels == WORDS), dtype=np.int32)
    in_line = filled.heads[typed] >> ROW_BITS == filled.heads[formulas] >> ROW_BITS
    kept = (in_line & (abs(headings[typed] - headings[formulas]) <= MOST_HEADINGS)).nonzero()[0]
    typed, formulas = typed[kept], formulas[kept]
    beside = (abs(typed - formulas) == 1) & filled.linked[np.minimum(typed, formulas)]
    return _Pairs(typed, filled.cells[nearest[kept]], filled.labels[formulas], beside)


def _replayed(
    every: Cells, filled: Runs, pairs: _Pairs, patterns: list[Pattern], replay: Replayer
) -> tuple[Indices, NDArray[np.int32], Replayed] | None:
    """For each typed cell of a pair whose formula can be replayed: the pair, the cell, and what the formula gives."""
    if not len(order := pairs.labels.argsort(kind="stable")):
        return None
    typed = pairs.typed[order]
    ranks, positions = counted_out(filled.firsts[typed], filled.firsts[typed] + filled.counts[typed])
    pair, cells = order.take(ranks), filled.cells.take(positions)
    labels, keys = pairs.labels.take(pair), every.keys.take(cells)
    starts, ends = runs(labels[1:] != labels[:-1])
    found = [
        (pair[start:stop], cells[start:stop], *replayed)
        for label, start, stop in zip(labels[starts].tolist(), starts.tolist(), (ends + 1).tolist(), strict=True)
        if (replayed := replay(patterns[label], keys[start:stop]))
    ]
    if not found:
        return None
    pair, cells, *results = map(np.concatenate, zip(*found, strict=True))
    return pair, cells, Replayed(*results)
