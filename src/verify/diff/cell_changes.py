"""The cells that differ once the sheet is aligned. The comparison is exact, so this is where no edit is missed."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from ...analysis.model import Model
from ...formula import Region
from ...smells.wording import LONGEST_TEXT, counted
from .change import Change, Kind
from .contents import BLANK, Cells, Integers, columns_of, is_formula, keys_of, rows_of
from .patches import crossings, find_patches, hull_of, regions_of
from .sheet_pair import SheetPair, content_text
from .sorting import Sort, find_sort

EXAMPLES = 3
"""How many of a patch's cells its message quotes."""

CONTEXT = 15
"""Characters quoted before the first one that differs in a long text."""

_VERBS = {
    Kind.CELLS_FILLED: ("cell", "filled"),
    Kind.CELLS_CLEARED: ("cell", "cleared"),
    Kind.VALUE_CHANGED: ("value", "changed"),
    Kind.VALUE_COMPUTED: ("value", "replaced by a formula"),
    Kind.FORMULA_OVERWRITTEN: ("formula", "overwritten by a value"),
    Kind.FORMULA_CHANGED: ("formula", "changed"),
}


def cell_changes(pair: SheetPair, old: Cells, new: Cells) -> Iterator[Change]:
    """`old` holds its formulas as Excel would have adjusted them."""
    before, after = pair.frame.carry(old), pair.frame.without_inserted(new)
    keys = before.differences(after)
    if sort := find_sort(before, after, keys):
        yield _reordered(pair, sort)
        before = Cells.sorted(sort.apply(before.keys), before.contents)
        keys = before.differences(after)
    if not len(keys):
        return
    was, now = before.at(keys), after.at(keys)
    origins = _old_keys(pair, sort.undone().apply(keys) if sort else keys)
    # In the order of `_VERBS`.
    kinds = np.where(was == BLANK, 0, np.where(now == BLANK, 1, 2 + 2 * is_formula(was) + is_formula(now)))
    changes = []
    for number, kind in enumerate(_VERBS):
        for patch in find_patches(keys[kinds == number], after.keys):
            at = keys.searchsorted(patch)
            changes.append((rows_of(patch).min(), patch[0], _patch(pair, kind, origins[at], patch, was[at], now[at])))
    yield from (change for *_, change in sorted(changes, key=lambda found: found[:2]))


def _old_keys(pair: SheetPair, keys: Integers) -> Integers:
    return keys_of(pair.back.rows.apply(rows_of(keys)), pair.back.columns.apply(columns_of(keys)))


def _reordered(pair: SheetPair, sort: Sort) -> Change:
    rows, columns = np.sort(pair.back.rows.apply(sort.sources)), np.sort(pair.back.columns.apply(sort.columns))
    touched, written = crossings(pair.name, rows, columns), crossings(pair.frame.sheet, sort.sources, sort.columns)
    old, new = touched[0].hull(touched[-1]), written[0].hull(written[-1])
    message = f"{pair.place(pair.new, new)}: {counted(len(rows), 'row')} reordered"
    order = tuple(zip(sort.sources.tolist(), sort.targets.tolist(), strict=True))
    return Change(Kind.ROWS_REORDERED, old, new, message, touched, written, order=order)


def _patch(pair: SheetPair, kind: Kind, origins: Integers, keys: Integers, was: Integers, now: Integers) -> Change:
    old, new = hull_of(pair.name, origins), hull_of(pair.frame.sheet, keys)
    noun, verb = _VERBS[kind]
    place = pair.place(pair.new, new)
    message = f"{place}: {noun if len(keys) == 1 else counted(len(keys), noun)} {verb}"
    if not pair.hidden:
        examples, more = _examples(keys, was, now)
        quotes = []
        for at in examples:
            source, target = hull_of(pair.name, origins[at : at + 1]), hull_of(pair.frame.sheet, keys[at : at + 1])
            quotes.append(f"{target.a1} " * (len(keys) > 1) + _quote(kind, (pair.old, source), (pair.new, target)))
        message += ": " + "; ".join(quotes) + "; ..." * more
    written = regions_of(new.sheet, keys)
    touched = written if old == new and np.array_equal(origins, keys) else regions_of(pair.name, np.sort(origins))
    return Change(kind, old, new, message, touched, written)


def _examples(keys: Integers, was: Integers, now: Integers) -> tuple[list[int], bool]:
    """The first cells, one for each formula before any value, and whether that leaves something out."""
    if len(keys) == 1:
        return [0], False
    order = np.lexsort((keys, rows_of(keys)))
    contents = np.where(now == BLANK, was, now)[order]
    firsts = np.sort(np.unique(contents, return_index=True)[1])
    formulas = is_formula(contents[firsts])
    chosen = np.concatenate((firsts[formulas][: EXAMPLES - 1], firsts[~formulas], firsts[formulas][EXAMPLES - 1 :]))
    return order[np.sort(chosen[:EXAMPLES])].tolist(), len(firsts) > EXAMPLES


def _quote(kind: Kind, old: tuple[Model, Region], new: tuple[Model, Region]) -> str:
    before, after = content_text(*old), content_text(*new)
    if kind is Kind.CELLS_FILLED:
        return after
    if kind is Kind.CELLS_CLEARED:
        return f"was {before}"
    if before != after:
        return f"{before} -> {after}"
    was, now = (model.formula_at(cell) or str(model.cells(cell)[0].value) for model, cell in (old, new))
    if was == now:
        return f"still {after}, but what it reads has shifted, or it is entered another way"
    # The difference is past the cut, or cannot be seen.
    same = next(at for at, (a, b) in enumerate(zip_longest(was, now)) if a != b)
    start = max(0, same - CONTEXT)
    return " -> ".join("..." * (start > 0) + json.dumps(text[start : start + LONGEST_TEXT]) for text in (was, now))
