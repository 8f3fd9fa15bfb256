"""The tags of a piece of XML, as arrays of offsets.

`<` only ever opens markup, so the offsets of `<`, `=` and `>` give every tag and attribute of XML in its usual
spelling. Whatever could mislead that reading (comments, CDATA, prefixes, single quotes, a `>` inside a value) is
noticed and raises `Unreadable`, upon which the part is respelt and scanned again.
"""

from __future__ import annotations

import re

import numpy as np

from .buffer import Buffer, Ints, Mask, byte_set, ranges, require

QUOTE = ord('"')

_OPEN, _CLOSE, _SLASH, _SPACE = b"<>/ "
_ENDS_NAME = byte_set(b" \t\r\n/>")
_FOREIGN = re.compile(rb"<(?:[!?]|[^\s<>]*:|extLst)")
_UNUSUAL = "its markup is not that of a worksheet"


def _code(text: bytes) -> int:
    return int.from_bytes(text, "little")


class Tags(Buffer):
    """A tag is named by its index among all the tags, end tags too. `respelt` says that lxml wrote the XML."""

    def __init__(self, xml: bytes, respelt: bool) -> None:
        super().__init__(xml)
        self._respelt = respelt
        self._marks = marks = (self.bytes - _OPEN <= _CLOSE - _OPEN).nonzero()[0]
        signs = self.at(marks)
        first, last = (signs == _OPEN).nonzero()[0], (signs == _CLOSE).nonzero()[0]
        if strays := len(last) > len(first):
            last = last.take(last.searchsorted(first), mode="clip")
        require(len(first) == len(last) and bool((first < last).all() and (last[:-1] < first[1:]).all()), _UNUSUAL)
        self._first, self._last = first, last
        self.starts, self.ends = marks.take(first), marks.take(last)
        self._initials, self._empty = self.at(self.starts + 1), self.at(self.ends - 1) == _SLASH
        self._end_tags = int(np.count_nonzero(self._initials == _SLASH))
        require(2 * self._end_tags + int(np.count_nonzero(self._empty)) == len(first), _UNUSUAL)
        if strays:
            self._check_ends()

    def expect(self, condition: Mask | bool) -> None:
        """Have the part respelt unless this holds, and afterwards carry on regardless."""
        require(self._respelt or condition, _UNUSUAL)

    def _check_ends(self) -> None:
        """Where there are more `>` than tags, one truly ends its tag if the last value is closed just before it."""
        tags = (self._last - self._first > 1).nonzero()[0]
        quotes = self.ends.take(tags) - 1 - self._empty.take(tags)
        quotes -= self.at(quotes) == _SPACE
        self.expect((self.at(quotes) == QUOTE) & (quotes > self._marks.take(self._last.take(tags) - 1) + 1))

    def named(self, *names: bytes) -> list[Ints]:
        """The tags of each name. Any other tag must be harmless, such as the font of a run of text."""
        found = []
        for name in names:
            tags = (self._initials == name[0]).nonzero()[0]
            rest = self.starts.take(tags) + 2
            found.append(tags[self.spells(rest, name[1:]) & _ENDS_NAME.take(self.at(rest + (len(name) - 1)))])
        if sum(map(len, found)) + self._end_tags < len(self.starts):
            self.expect(not _FOREIGN.search(self.data))
        return found

    def attributes(self, tags: Ints, *names: bytes) -> list[Ints]:
        """For each name, where its value starts in each tag, or 0 where the tag has none."""
        first = self._first.take(tags) + 1
        counts = self._last.take(tags) - first
        owners = np.arange(len(tags)).repeat(counts)
        equals = self._marks.take(ranges(first, counts))
        if self._respelt:  # an `=` after an odd number of its tag's quotes is part of a value
            quotes = (self.bytes == QUOTE).nonzero()[0]
            outside = (quotes.searchsorted(equals) - quotes.searchsorted(self.starts[tags[owners]])) % 2 == 0
            owners, equals = owners[outside], equals[outside]
        finals, values = self.at(equals - 1), equals + 2
        self.expect((finals > _SPACE) & (self.at(equals + 1) == QUOTE) & ~_ENDS_NAME.take(self.at(values)))
        found = [np.zeros(len(tags), np.intp) for _ in names]
        for name, starts in zip(names, found, strict=True):
            if len(hits := (finals == name[-1]).nonzero()[0]):
                before = equals.take(hits) - (len(name) + 1)
                hits = hits[(self.at(before) <= _SPACE) & self.spells(before + 1, name[:-1])]
                starts[owners.take(hits)] = values.take(hits)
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
        ends = self.starts.take(tags + 1, mode="clip")
        return starts, np.where(self._empty.take(tags), starts, np.maximum(starts, ends))

    def owners(self, parents: Ints, *families: Ints) -> list[Ints]:
        """For each tag of each family, the index in `parents` of the last one before it."""
        count = np.zeros(len(self.starts), np.intp)
        count[parents] = 1
        before = count.cumsum(out=count)
        found = [before.take(family) - 1 for family in families]
        require(all(owners[0] >= 0 for owners in found if len(owners)), "a value or cell stands outside any row")
        return found
