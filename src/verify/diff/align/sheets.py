"""Which sheet of the new version each old one became: by name, and then by contents."""

from __future__ import annotations

import numpy as np

from ..contents import Integers, Version
from .evidence import ALIKE, likeness_table, mix


def pair_sheets(old: Version, new: Version) -> dict[str, str]:
    """New names by old, in the old tab order. A sheet that is in neither was removed or added."""
    pairs = {
        sheet.name: found.name for sheet in old.workbook.sheets if (found := new.workbook.sheet(sheet.name)) is not None
    }
    gone = [sheet.name for sheet in old.workbook.sheets if sheet.name not in pairs]
    come = [sheet.name for sheet in new.workbook.sheets if old.workbook.sheet(sheet.name) is None]
    if gone and come:
        table = likeness_table(_tokens(old, gone), _tokens(new, come), (len(gone), len(come)))
        while table.max() >= ALIKE:
            source, target = divmod(int(table.argmax()), len(come))
            pairs[gone[source]] = come[target]
            table[source, :] = table[:, target] = 0
    return {sheet.name: pairs[sheet.name] for sheet in old.workbook.sheets if sheet.name in pairs}


def _tokens(version: Version, names: list[str]) -> tuple[Integers, Integers]:
    """Each sheet's distinct contents. Empty sheets get one token, so that they are like each other."""
    found = [np.unique(mix(version.outlines(name).contents)) for name in names]
    found = [tokens if len(tokens) else np.zeros(1, dtype=np.int64) for tokens in found]
    return np.concatenate(found), np.arange(len(names)).repeat([len(tokens) for tokens in found])
