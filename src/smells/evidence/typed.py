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
from ...formula import Region, ast
from ...workbook.sheet import NUMBER, UNCALCULATED
from ..scope import Scope
from .agreement import agreeing_digits
from .breaks import Break, breaks, has_inputs, is_seed
from .cells import SHEET_SHIFT, Indices, Keys, Mask
from .headings import YEARS
from .likeness import is_link
from .lines import TYPED, WORDS, Lines, Survey
from .replay import Numbers, Replayer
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
    own, beside = (sheet.find(cell.top, cell.left) or 0 for cell in (found.edge, found.neighbour))
    kind = sheet.kinds.item(own)
    formats = [model.workbook.styles[sheet.styles.item(index)] for index in (own, beside)]
    if sheet.kinds.item(beside) not in (kind, UNCALCULATED) and not (kind == NUMBER and found.enclosed):
        return False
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
        lessons = [lesson for lines in survey.filled_lines for lesson in _lessons(survey, lines, patterns, replay)]
    if not lessons:
        return []
    teachers, agreed = np.full(len(cells), -1), np.zeros(len(cells), dtype=np.bool_)
    for pupils, taught_by, agrees in lessons:
        fresh = ~agreed[pupils]
        teachers[pupils[fresh]], agreed[pupils[fresh]] = taught_by[fresh], agrees[fresh]
    teachers[cells.covered([each.region for each in scope.shared(overwritten)])] = -1
    found = []
    for tab in sorted(set((cells.keys[teachers >= 0] >> SHEET_SHIFT).tolist())):
        sheet = cells.sheets[tab]
        own = cells.of_sheet(sheet.name)
        for region, label in rectangles(sheet, 2 * survey.labels[teachers[own]] + agreed[own], teachers[own] >= 0):
            teacher = cells.region(teachers[own].item(sheet.find(region.top, region.left) or 0))
            if _stays_on_sheet(patterns[label // 2], region):
                found.append(Followers(region, patterns[label // 2], teacher, bool(label % 2)))
    return found


def _references(pattern: Pattern) -> Iterator[ast.Reference]:
    return (node for node in ast.walk(pattern.tree or ast.Missing()) if isinstance(node, ast.Reference))


def _stays_on_sheet(pattern: Pattern, region: Region) -> bool:
    return all(min(node.rows[0].at(region.top), node.columns[0].at(region.left)) > 0 for node in _references(pattern))


def _lessons(
    survey: Survey, lines: Lines, patterns: list[Pattern], replay: Replayer
) -> Iterator[tuple[Indices, Indices, Mask]]:
    """The cells that follow a formula, a cell with that formula for each, and whether the two agree."""
    pupils, teachers = _pairs(lines, survey.crossing(lines))
    if not len(pupils):
        return
    cells, labels = lines.cells[pupils], lines.labels[teachers]
    typed = survey.cells.numbers[cells]
    values, inputs, copies = _replayed(survey.cells.keys[cells], labels, patterns, replay)
    # Years head columns, and being evenly spaced they fit any interpolation.
    heading = _are_years(typed) & ~_are_years(survey.cells.numbers[lines.cells[teachers]])
    tried = np.isfinite(values) & (inputs > 0) & ~heading
    close = tried & (abs(typed - values) <= NEARLY * abs(typed)) & (typed != 0)
    digits = agreeing_digits(typed, values)
    agrees = tried & (digits >= 0)
    if not (agrees | close).any():
        return
    run, teachers_run = lines.run_numbers[pupils], lines.run_numbers[teachers]
    beside = (abs(run - teachers_run) == 1) & lines.linked[lines.runs[1][np.minimum(run, teachers_run)]]

    def taught(among: Mask, test: Callable[[Pattern], bool]) -> Mask:
        """Those of some pupils whose formula passes a test."""
        passed = [label for label in set(labels[among].tolist()) if test(patterns[label])]
        return among & np.isin(labels, passed) if passed else np.zeros_like(among)

    def straight(pattern: Pattern) -> bool:
        return _reads_straight(pattern, lines.axis)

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
    if chosen.any():
        yield cells[chosen], lines.cells[teachers[chosen]], agrees[chosen]


def _are_years(numbers: Numbers) -> Mask:
    whole: Mask = numbers == numbers.round()
    return whole & (numbers >= YEARS.start) & (numbers < YEARS.stop)


def _reads_straight(pattern: Pattern, axis: Axis) -> bool:
    """Whether a formula filled along an axis reads only what is level with it, on its own sheet."""
    return all(
        node.prefix is None and set(node.rows if axis is Axis.DOWN else node.columns) == {(0, False)}
        for node in _references(pattern)
    )


def _pairs(lines: Lines, crossing: Mask) -> tuple[Indices, Indices]:
    """Each typed number with the nearest formula on each side that could be filled over it."""
    typed = (lines.labels == TYPED).nonzero()[0]
    filled = crossing.nonzero()[0]
    if not len(typed) or not len(filled):
        return typed[:0], typed[:0]
    following = filled.searchsorted(typed)
    pupils, teachers = np.tile(typed, 2), filled[np.concatenate((following - 1, following % len(filled)))]
    headings = np.cumsum(lines.labels == WORDS)
    kept = (lines.lines[pupils] == lines.lines[teachers]) & (
        abs(headings[pupils] - headings[teachers]) <= MOST_HEADINGS
    )
    return pupils[kept], teachers[kept]


def _replayed(
    keys: Keys, labels: NDArray[np.int32], patterns: list[Pattern], replay: Replayer
) -> tuple[Numbers, Numbers, Numbers]:
    order = labels.argsort(kind="stable")
    labels, keys = labels[order], keys[order]
    starts, ends = runs(labels[1:] != labels[:-1])
    results = np.full((3, len(keys)), np.nan)
    for label, start, stop in zip(labels[starts].tolist(), starts.tolist(), (ends + 1).tolist(), strict=True):
        if replayed := replay(patterns[label], keys[start:stop]):
            results[0, start:stop], results[1, start:stop], results[2, start:stop] = replayed
    results[:, order] = results.copy()
    return results[0], results[1], results[2]
