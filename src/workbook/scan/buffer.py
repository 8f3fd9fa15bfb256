"""Bytes that are read at many offsets at once."""

from __future__ import annotations

import re
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..markup import ESCAPE, unescape

Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

MARGIN = 32
"""Spaces on each side of the data, so that a read of up to this many bytes needs no check of its bounds."""

_PADDING = b" " * MARGIN
_EACH_BYTE = 0x0101010101010101
_LOWER_CASE = 0x20
_FIRST_BYTES = np.tri(MARGIN + 1, MARGIN, -1, dtype=np.uint8)
_ENTITIES = {"amp;": "&", "lt;": "<", "gt;": ">", "quot;": '"', "apos;": "'"}
_REFERENCE = re.compile(r"&([a-z]{2,4};|#[0-9]{1,20};|#x[0-9A-Fa-f]{1,20};|)")


class Unreadable(Exception):
    """XML that the scanner cannot take as it stands. It is damage only if it remains once lxml has respelt it."""


def require(condition: Mask | bool, otherwise: str) -> None:
    if not (condition if isinstance(condition, bool) else condition.all()):
        raise Unreadable(otherwise)


def byte_set(members: bytes) -> Mask:
    """A table that says of each byte whether it is a member."""
    return np.isin(np.arange(256), list(members))


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`counts[i]` consecutive integers from each `starts[i]`, end to end."""
    ends = counts.cumsum()
    offsets: Ints = (starts - ends + counts).repeat(counts)
    offsets += np.arange(len(offsets))
    return offsets


def windows(data: bytes | NDArray[np.uint8], dtype: str) -> NDArray[Any]:
    """A view with one overlapping item at every byte. Index it with brackets: `take` would copy all of it."""
    return np.ndarray(len(data) - np.dtype(dtype).itemsize + 1, dtype, data, strides=(1,))


class Buffer:
    def __init__(self, data: bytes) -> None:
        self.data = b"".join((_PADDING, data, _PADDING))
        self.bytes = np.frombuffer(self.data, np.uint8)
        self.words: NDArray[np.uint64] = windows(self.data, "<u8")
        self.at = self.bytes.take

    def spells(self, starts: Ints, text: bytes) -> Mask:
        """Whether a short text stands at each offset."""
        found = np.ones(len(starts), np.bool_)
        for shift, byte in enumerate(text):
            found &= self.bytes[shift:].take(starts) == byte
        return found

    def digits(self, starts: Ints) -> tuple[Ints, Ints]:
        """The number of up to 8 digits at each offset, and where it ends. No digits read as 0.

        All eight bytes are handled as one integer: find the first that is no digit, shift it and the rest out, and
        then add neighbours in pairs, fours and eights.
        """
        word = self.words[starts] ^ (0x30 * _EACH_BYTE)
        others = ((word + 0x76 * _EACH_BYTE) | word) & (0x80 * _EACH_BYTE)
        bits = np.bitwise_count((others - 1) & ~others) & 0x78
        word <<= 64 - bits
        word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF
        word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF
        word = word * (10_000 << 32 | 1) >> 32
        return word.astype(np.intp), starts + (bits >> 3)

    def letters(self, starts: Ints) -> tuple[Ints, Ints]:
        """The column that up to 3 letters spell at each offset, and where they end. No letters read as 0."""
        columns, lengths = np.zeros((2, len(starts)), np.int16)
        for shift in range(3):
            letters = (self.bytes[shift:].take(starts) | _LOWER_CASE) - ord("a")
            found = (letters < 26) & (lengths == shift)
            columns += (columns * 25 + letters + 1) * found
            lengths += found
        return columns.astype(np.intp), starts + lengths

    def fields(self, starts: Ints, ends: Ints) -> NDArray[np.bytes_]:
        """Spans as an array of byte strings, cut off at `MARGIN` bytes."""
        table = windows(self.data, f"V{MARGIN}")[starts].view(np.uint8).reshape(-1, MARGIN)
        kept: NDArray[np.uint8] = table * _FIRST_BYTES.take(ends - starts, axis=0, mode="clip")
        return kept.view(f"S{MARGIN}").ravel()

    def texts(self, starts: Ints, ends: Ints, last: Mask | None = None) -> list[str]:
        """Spans of XML text, decoded. With `last`, the spans up to each one that it marks are joined into one text."""
        counts = ends - starts + 1
        joined = self.at(ranges(starts, counts))
        joined[counts.cumsum() - 1] = 0 if last is None else ~last  # NUL and SOH, which XML cannot hold
        text = _decoded(joined.tobytes())
        if last is not None:
            text = text.replace("\1", "")
        texts = text.split("\0")[:-1]
        require(len(texts) == (len(starts) if last is None else int(last.sum())), "text holds a NUL")
        return list(map(unescape, texts)) if ESCAPE.search(text) else texts


def _decoded(xml: bytes) -> str:
    try:
        text = xml.decode()
    except UnicodeDecodeError:
        raise Unreadable("text is not UTF-8") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "&" not in text:
        return text
    parts = _REFERENCE.split(text)
    characters = {reference: _character(reference) for reference in set(parts[1::2])}
    parts[1::2] = map(characters.__getitem__, parts[1::2])
    return "".join(parts)


def _character(reference: str) -> str:
    """What the text after an `&` stands for."""
    if reference in _ENTITIES:
        return _ENTITIES[reference]
    code = 0
    if reference.startswith("#"):
        code = int(reference[2:-1], 16) if reference[1] == "x" else int(reference[1:-1])
    require(9 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF, "text refers to an unknown entity")
    return chr(code)
