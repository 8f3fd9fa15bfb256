"""The `<f>` tags of a batch of sheets, reduced to one `Source` for each distinct formula."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ...formula.region import Region
from .. import limits
from ..sheet import CONSTANT, Entry, Source
from .buffer import Ints
from .patterns import pattern_keys
from .strings import Pool
from .tags import Tags

_TYPES = (b"normal", b"shared", b"array", b"dataTable")
_NORMAL, _SHARED, _ARRAY, _DATA_TABLE = range(len(_TYPES))

_FIRST_GROUP = CONSTANT - 1
"""Until its master is known, a member of shared group `si` points to `_FIRST_GROUP - si`."""


class Formulas:
    """`sources` has a list for each sheet of the batch, and cells point into their own sheet's."""

    def __init__(self, names: Sequence[str]) -> None:
        self.sources: list[list[Source]] = [[] for _ in names]
        self._names = names
        self._patterns: Pool[bytes] = Pool()
        self._pointers = np.zeros(0, np.intp)
        self._masters: dict[int, int] = {}

    def read(self, tags: Tags, formulas: Ints, sheets: Ints, rows: Ints, columns: Ints, dynamic: Ints) -> Ints:
        """What the cell of each `<f>` tag points to. The other arguments describe those cells."""
        types, groups, extents = tags.attributes(formulas, b"t", b"si", b"ref")
        types, groups = tags.choices(types, *_TYPES), tags.integers(groups, vital=True)
        starts, ends = tags.contents(formulas)
        pointers = np.where(types == _SHARED, _FIRST_GROUP - groups, CONSTANT)
        written = ((starts < ends) | (types == _DATA_TABLE)).nonzero()[0]
        if not len(written):
            return pointers

        formulas, types, groups, extents, sheets, rows, columns, dynamic = (
            field.take(written) for field in (formulas, types, groups, extents, sheets, rows, columns, dynamic)
        )
        texts = tags.texts(starts.take(written), ends.take(written))
        patterns = self._patterns.number(pattern_keys(texts, sheets, rows, columns, alone=types >= _ARRAY))
        limits.check_blocks(len(self._patterns.items))

        # Patterns are numbered as they are met, so the first cell of a new one raises the running maximum.
        highest = np.maximum.accumulate(np.append(len(self._pointers) - 1, patterns))
        new = (highest[1:] > highest[:-1]).nonzero()[0]
        added = []
        for index, type_, sheet, row, column in zip(
            new.tolist(), *(field.take(new).tolist() for field in (types, sheets, rows, columns)), strict=True
        ):
            if type_ < _ARRAY:
                source = Source(texts[index], row, column)
            else:
                extent = _extent(Region.cell(self._names[sheet], row, column), tags.value(extents.item(index)))
                if type_ == _DATA_TABLE:
                    source = Source(_data_table(tags, formulas[[index]]), row, column, Entry.DATA_TABLE, extent)
                else:
                    source = Source(texts[index], row, column, Entry.DYNAMIC if dynamic[index] else Entry.ARRAY, extent)
            added.append(len(self.sources[sheet]))
            self.sources[sheet].append(source)
        if added:
            self._pointers = np.append(self._pointers, added)
        pointers[written] = found = self._pointers.take(patterns)

        masters = types == _SHARED
        self._masters.update(zip((sheets << 32 | groups)[masters].tolist(), found[masters].tolist(), strict=True))
        return pointers

    def join_groups(self, pointers: NDArray[np.int32], sheets: NDArray[np.uint16]) -> None:
        """Point members of shared formulas to their masters, which may have come after them.

        A member with no master keeps a formula, with empty text: its saved result must not pass for a constant.
        """
        members = (pointers <= _FIRST_GROUP).nonzero()[0]
        keys = sheets.take(members).astype(np.intp) << 32 | _FIRST_GROUP - pointers.take(members)
        groups = np.sort(keys)
        groups = groups[np.diff(groups, prepend=-1) > 0]
        for group in groups.tolist():
            if group not in self._masters:
                sources = self.sources[group >> 32]
                self._masters[group] = len(sources)
                sources.append(Source("", 1, 1))
        masters = np.fromiter(map(self._masters.__getitem__, groups.tolist()), np.int32)
        pointers[members] = masters.take(groups.searchsorted(keys))


def _extent(cell: Region, reference: str) -> Region:
    if ":" not in reference:
        return cell
    with suppress(ValueError):
        if (extent := Region.from_a1(cell.sheet, reference)).contains(cell):
            return extent
    return cell


def _data_table(tags: Tags, formula: Ints) -> str:
    values = tags.attributes(formula, b"r1", b"r2", b"del1", b"del2", b"dt2D", b"dtr")
    first, second, *switches = (tags.value(value.item()) for value in values)
    first_deleted, second_deleted, both_axes, along_row = (switch in ("1", "true") for switch in switches)
    first, second = "#REF!" if first_deleted else first, "#REF!" if second_deleted else second
    if both_axes:
        return f"TABLE({first},{second})"
    return f"TABLE({first},)" if along_row else f"TABLE(,{first})"
