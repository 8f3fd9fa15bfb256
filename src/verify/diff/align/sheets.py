"""Which sheet of the new version each old one became: by name, and then by contents."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..contents import BLANK, Version
from .evidence import ALIKE, Lines, likeness_table, mix, similar_pairs


def pair_sheets(old: Version, new: Version) -> dict[str, str]:
    """New names by old, in the old tab order. A sheet that is in neither was removed or added."""
    pairs = {
        sheet.name: found.name for sheet in old.workbook.sheets if (found := new.workbook.sheet(sheet.name)) is not None
    }
    gone = [sheet.name for sheet in old.workbook.sheets if sheet.name not in pairs]
    come = [sheet.name for sheet in new.workbook.sheets if old.workbook.sheet(sheet.name) is None]
    if gone and come:
        pairs |= {gone[source]: come[target] for source, target in _renamed(_bags(old, gone), _bags(new, come))}
    return {sheet.name: pairs[sheet.name] for sheet in old.workbook.sheets if sheet.name in pairs}


def _renamed(old: Lines, new: Lines) -> Iterator[tuple[int, int]]:
    """First the sheets that hold something no other does, and then the rest, the most alike first."""
    sources, targets = similar_pairs(old, new)
    yield from zip(sources.tolist(), targets.tolist(), strict=True)
    ours, theirs = (side.only(np.setdiff1d(side.lines, paired)) for side, paired in ((old, sources), (new, targets)))
    table = likeness_table((ours.tokens, ours.lines), (theirs.tokens, theirs.lines), (old.count, new.count))
    while table.max() >= ALIKE:
        source, target = divmod(int(table.argmax()), new.count)
        yield source, target
        table[source, :] = table[:, target] = 0


def _bags(version: Version, names: list[str]) -> Lines:
    """A sheet's distinct contents as a line. An empty sheet holds one blank, so that it is like another."""
    found = [version.outlines(name).contents for name in names]
    found = [contents if len(contents) else np.array([BLANK]) for contents in found]
    sheets = np.arange(len(names))
    return Lines(sheets.repeat(list(map(len, found))), mix(np.concatenate(found), 1)).only(sheets)
