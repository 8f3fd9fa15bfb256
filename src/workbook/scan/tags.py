"""The start tags of a piece of XML, as arrays of offsets.

`<` only ever opens markup, so the offsets of `<`, `=` and `>` give every tag and attribute of XML in its usual
spelling. Whatever could mislead that reading (comments, CDATA, prefixes, single quotes, a `>` inside a value) is
noticed and raises `Unreadable`, upon which the part is respelt and scanned again.
"""

from __future__ import annotations

import re

import numpy as np

from .buffer import Buffer, Ints, Mask, byte_set, ranges, require

QUOTE = ord('"')

_OPEN, _EQUALS, _CLOSE, _SLASH, _SPACE = b"<=>/ "
_ENDS_NAME = byte_set(b" \t\r\n/>")
_FOREIGN = re.compile(rb"<(?:[!?]|[^\s<>]*:|extLst)")
_UNUSUAL = "its markup is not that of a worksheet"


def _code(text: bytes) -> int:
    return int.from_bytes(text, "little")


class Tags(Buffer):
    """A tag is named by its index among the start tags. `respelt` says that lxml wrote the XML."""

    def __init__(self, xml: bytes, respelt: bool) -> None:
        super().__init__(xml)
        self._respelt = respelt
        self._marks = marks = (self.bytes - _OPEN <= _CLOSE - _OPEN).nonzero()[0]
        signs = self.at(marks)
        angles = (signs != _EQUALS).nonzero()[0]
        is_open = signs.take(angles) == _OPEN
        opens = is_open.nonzero()[0]
        require(not (is_open[-1:].any() or (is_open[1:] & is_open[:-1]).any()), _UNUSUAL)
        self._opens = marks.take(angles.take(opens))
        self._places = (self.at(self._opens + 1) != _SLASH).nonzero()[0]
        opens = opens.take(self._places)
        self._first, self._last = angles.take(opens), angles.take(opens + 1)
        self.starts, self.ends = self._opens.take(self._places), marks.take(self._last)
        self._empty = self.at(self.ends - 1) == _SLASH
        require(2 * len(opens) - int(np.count_nonzero(self._empty)) == len(self._opens), _UNUSUAL)
        self._check_ends()

    def expect(self, condition: Mask | bool) -> None:
        """Have the part respelt unless this holds, and afterwards carry on regardless."""
        require(self._respelt or condition, _UNUSUAL)

    def _check_ends(self) -> None:
        """A `>` truly ends its tag when the last attribute's value is closed just before it."""
        tags = (self._last - self._first > 1).nonzero()[0]
        quotes = self.ends.take(tags) - 1 - self._empty.take(tags)
        quotes -= self.at(quotes) == _SPACE
        self.expect((self.at(quotes) == QUOTE) & (quotes > self._marks.take(self._last.take(tags) - 1) + 1))

    def named(self, *names: bytes) -> list[Ints]:
        """The tags of each name of up to 3 bytes. Any other tag must be harmless, such as the font of a run of text."""
        heads = (self.words[self.starts] >> 8).astype(np.uint32)
        found = []
        for name in names:
            tags = (heads & (1 << 8 * len(name)) - 1 == _code(name)).nonzero()[0]
            found.append(tags[_ENDS_NAME.take(heads.take(tags) >> 8 * len(name) & 255)])
        if sum(map(len, found)) < len(heads):
            self.expect(not _FOREIGN.search(self.data))
        return found

    def attributes(self, tags: Ints, *names: bytes) -> list[Ints]:
        """For each name of up to 6 bytes, where its value starts in each tag, or 0 where the tag has none."""
        first = self._first.take(tags) + 1
        counts = self._last.take(tags) - first
        owners = np.arange(len(tags)).repeat(counts)
        equals = self._marks.take(ranges(first, counts))
        if self._respelt:  # an `=` after an odd number of its tag's quotes is part of a value
            quotes = (self.bytes == QUOTE).nonzero()[0]
            outside = (quotes.searchsorted(equals) - quotes.searchsorted(self.starts[tags[owners]])) % 2 == 0
            owners, equals = owners[outside], equals[outside]
        words = self.words[equals - 6]
        self.expect((words >> 56 == QUOTE) & (words >> 40 & 255 > _SPACE) & ~_ENDS_NAME.take(self.at(equals + 2)))
        found = []
        for name in names:
            hits = (words >> 8 * (6 - len(name)) == _code(name + b'="')).nonzero()[0]
            hits = hits[self.at(equals.take(hits) - len(name) - 1) <= _SPACE]
            values = np.zeros(len(tags), np.intp)
            values[owners.take(hits)] = equals.take(hits) + 2
            found.append(values)
        return found

    def integers(self, values: Ints, vital: bool = False) -> Ints:
        """Attribute values as integers, 0 where absent. Nonsense is damage in a `vital` one, and else let pass."""
        if not values.any():
            return values
        numbers, ends = self.digits(values)
        if vital or not self._respelt:
            require((self.at(ends) == QUOTE) | (values == 0), "a row or a shared formula has no valid number")
        return numbers

    def choices(self, values: Ints, *options: bytes) -> Ints:
        """Which option each attribute value is, told by its first 8 bytes. Where absent, it is the first."""
        chosen = np.zeros_like(values)
        if len(present := values.nonzero()[0]):
            words, known = self.words[values.take(present)], np.zeros(len(present), np.bool_)
            for index, option in enumerate(options):
                start = (option + b'"')[:8]
                matches = words & (1 << 8 * len(start)) - 1 == _code(start)
                chosen[present[matches]] = index
                known |= matches
            self.expect(known)
        return chosen

    def value(self, start: int) -> str:
        """One attribute value, empty where absent."""
        text = self.data[start : self.data.find(b'"', start)] if start else b""
        self.expect(b"&" not in text)
        return text.decode(errors="replace")

    def contents(self, tags: Ints) -> tuple[Ints, Ints]:
        """Where the text of each element starts and ends."""
        starts = self.ends.take(tags) + 1
        ends = self._opens.take(self._places.take(tags) + 1, mode="clip")
        return starts, np.where(self._empty.take(tags), starts, np.maximum(starts, ends))

    def owners(self, parents: Ints, *families: Ints) -> list[Ints]:
        """For each tag of each family, the index in `parents` of the last one before it."""
        count = np.zeros(len(self.starts), np.intp)
        count[parents] = 1
        before = count.cumsum()
        found = [before.take(family) - 1 for family in families]
        require(all(owners[0] >= 0 for owners in found if len(owners)), "a value or cell stands outside any row")
        return found
