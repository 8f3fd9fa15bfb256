"""Keys that are equal for two formulas only when one is the other filled from its cell.

A key is the formula's text with each reference replaced by a code of its coordinates, relative ones as offsets from
the cell. Where it is not certain what filling would do, the key holds the cell's own place and so matches no other.
"""

from __future__ import annotations

import re
import string
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...formula.region import MAX_COLUMN, MAX_ROW
from .buffer import MARGIN, Buffer, Ints, Mask, byte_set, ranges, windows

# Text, quoted sheet names and brackets, in which nothing moves. One left open runs to the end of its formula.
_OPAQUE = re.compile(
    rb"""("[^"\0]*+"?|'[^'\0]*+'?|\[(?:[^]['\0]++|'[^\0]|\[(?:[^]['\0]++|'[^\0])*+\]?)*+\]?)""",
)
_IN_WORD = byte_set(f"{string.ascii_letters}{string.digits}_.$\\?".encode() + bytes(range(128, 256)))
_FOLLOWS_NAME = byte_set(b"([!")
_BLANK = byte_set(b" \t\r\n")
_DOLLAR, _COLON, _BANG, _ZERO = b"$:!0"

_CODE_BYTES = 8
_CODE_MARK = 0xFF
"""The first byte of a code. UTF-8 has no such byte, so no text can pass for a code."""


class _References(NamedTuple):
    """Cells, and the ends of ranges such as `A:B` and `1:2`, which have 0 for the coordinate they lack."""

    starts: Ints
    ends: Ints
    rows: Ints
    columns: Ints
    row_moves: Mask
    column_moves: Mask


def pattern_keys(texts: list[str], sheets: Ints, rows: Ints, columns: Ints, alone: Mask) -> Iterable[bytes]:
    """The key of each formula. Those marked `alone`, and those on different sheets, never share one."""
    text = "\0".join([*texts, ""])
    if text.count("\0") > len(texts):
        text = "".join(each.replace("\0", "\ufffd") + "\0" for each in texts)
    buffer = Buffer(text.encode())
    stops = (buffer.bytes == 0).nonzero()[0]
    references, doubts = _references(buffer)
    owners = stops.searchsorted(references.starts)
    alone = alone.copy()
    alone[stops.searchsorted(doubts)] = True

    # An offset is stored past the largest coordinate, so that it differs from every absolute one.
    down = references.rows + references.row_moves * (2 * MAX_ROW + 1 - rows.take(owners))
    across = references.columns + references.column_moves * (2 * MAX_COLUMN + 1 - columns.take(owners))
    places = sheets << 36 | alone * (columns << 21 | rows)

    widths = np.ones(len(buffer.bytes), np.intp)
    widths[ranges(references.starts, references.ends - references.starts)] = 0
    widths[references.starts] = widths[stops] = _CODE_BYTES
    ends = widths.cumsum()
    coded = buffer.bytes.repeat(widths)
    codes = windows(coded, "<i8")
    codes[ends.take(references.starts) - _CODE_BYTES] = (across << 24 | down) << 8 | _CODE_MARK
    codes[ends.take(stops) - _CODE_BYTES] = places << 8
    bounds = [MARGIN, *ends.take(stops).tolist()]
    keys = coded.tobytes()
    return [keys[start:end] for start, end in pairwise(bounds)]


def _references(buffer: Buffer) -> tuple[_References, Ints]:
    """The references of some formulas, and the offsets of whatever might be one."""
    starts, ends = _words(buffer)
    column_fixed = buffer.at(starts) == _DOLLAR
    columns, middles = buffer.letters(starts + column_fixed)
    row_fixed = (buffer.at(middles) == _DOLLAR) & (columns > 0)
    middles += row_fixed
    rows, stops = buffer.digits(middles)
    row_fixed |= column_fixed & (columns == 0)
    before, after = buffer.at(starts - 1), buffer.at(ends)

    shaped = (stops == ends) & (columns <= MAX_COLUMN) & (rows <= MAX_ROW) & ~_FOLLOWS_NAME.take(after)
    has_row, has_column = shaped & (rows > 0), shaped & (columns > 0)
    whole_column = has_column & (stops == middles) & ~row_fixed
    whole_row = has_row & ~has_column
    is_cell = has_row & has_column

    joined = (after[:-1] == _COLON) & (ends[:-1] + 1 == starts[1:])
    paired = joined & ((whole_column[:-1] & whole_column[1:]) | (whole_row[:-1] & whole_row[1:]))
    opens, closes = np.zeros((2, len(starts)), np.bool_)
    opens[:-1] = closes[1:] = paired
    is_reference = is_cell | opens | closes

    doubtful = opens & closes  # A:B:C
    doubtful |= is_reference & (buffer.at(middles) == _ZERO)  # A01
    doubtful[:-1] |= is_cell[:-1] & joined & (after[1:] == _BANG) & (before[:-1] != _BANG)  # Q1:Q4!A1
    doubtful |= (whole_row | whole_column) & _spaced_colon(buffer, ends)  # A : A
    found = _References(starts, ends, rows, columns, has_row & ~row_fixed, has_column & ~column_fixed)
    kept = is_reference.nonzero()[0]
    return _References._make(field.take(kept) for field in found), starts[doubtful]


def _words(buffer: Buffer) -> tuple[Ints, Ints]:
    """Where the runs of characters that make names, numbers and references start and end."""
    in_word = _IN_WORD.take(buffer.bytes)
    lengths = np.fromiter(map(len, _OPAQUE.split(buffer.data)), np.intp)
    in_word[ranges(lengths.cumsum()[:-1:2], lengths[1::2])] = False
    edges = (in_word[1:] != in_word[:-1]).nonzero()[0] + 1
    return edges[::2].copy(), edges[1::2].copy()


def _spaced_colon(buffer: Buffer, ends: Ints) -> Mask:
    """Whether a colon with blanks beside it may follow."""
    first, second = buffer.at(ends), buffer.at(ends + 1)
    return np.where(first == _COLON, _BLANK.take(second), _BLANK.take(first) & (second == _COLON))
