"""A long part, cut into pieces of whole items (rows, or shared strings) so that memory stays bounded."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

from lxml import etree

from .. import limits
from ..errors import WorkbookError
from ..markup import Element, Malformed, ending_elements, parse
from .buffer import Unreadable, require

T = TypeVar("T")

_START_TAG = rb"""<([\w.-]{1,40}:|)%b(?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*+|/?)>"""
_NOT_UTF8 = re.compile(rb"""encoding\s*=\s*["'](?!utf-8)""", re.IGNORECASE)
_PREFIX = re.compile(rb"(</?)[^\s<>/]+:")


def in_either_spelling(scan: Callable[[bool], T]) -> T:
    """Scan XML as it stands and, if that proves impossible, once more as lxml respells it."""
    try:
        return scan(False)
    except Unreadable:
        pass
    try:
        return scan(True)
    except Unreadable as cause:
        raise WorkbookError(f"the file is damaged: {cause}") from None


class Pieces:
    """Iterates over the content of the element `holder`. Unless it is `respelt`, that does not call lxml."""

    _rest: Element | bytes

    def __init__(self, chunks: Iterable[bytes], part: str, holder: str, item: str, respelt: bool) -> None:
        self._chunks, self._part, self._holder, self._item, self._respelt = iter(chunks), part, holder, item, respelt

    def __iter__(self) -> Iterator[bytes]:
        return self._respell() if self._respelt else self._cut()

    def rest(self) -> Element:
        """Once the content has been read, the part's tree without it."""
        if not isinstance(self._rest, bytes):
            return self._rest
        try:
            return parse(chain((self._rest,), self._chunks), self._part)
        except Malformed:
            raise Unreadable("what looked like the end may be inside a comment") from None

    def _cut(self) -> Iterator[bytes]:
        pending = next(self._chunks, b"")
        start = re.search(_START_TAG % self._holder.encode(), pending)
        if start is None:
            raise Unreadable(f"no {self._holder}")
        head, pending, prefix = pending[: start.end()], pending[start.end() :], start[1]
        other_encoding = _NOT_UTF8.search(head, 0, head.find(b"?>"))
        require(b"<!" not in head and head.count(b"<?") <= 1 and not other_encoding, "an unusual prologue")
        opening, closing = b"<" + prefix + self._item.encode(), b"</" + prefix + self._holder.encode()
        end = 0 if head.endswith(b"/>") else pending.rfind(closing)
        while end < 0:
            if (cut := pending.rfind(opening)) > 0:
                yield _without(prefix, pending[:cut])
                pending = pending[cut:]
            self._check_item(len(pending))
            chunk = next(self._chunks, b"")
            require(bool(chunk), f"no end of {self._holder}")
            pending += chunk
            end = pending.rfind(closing, max(len(pending) - len(chunk) - len(closing), 0))
        yield _without(prefix, pending[:end])
        self._rest = head + pending[end:]

    def _respell(self) -> Iterator[bytes]:
        pending = 0
        for size, elements in ending_elements(self._chunks, self._part, self._item):
            if size is None:
                self._rest = elements.pop()
            items = [item for item in elements if self._holds(item.getparent())]
            self._check_item(pending := 0 if items else pending + (size or 0))
            yield _PREFIX.sub(rb"\1", b"".join(map(_written, items)))

    def _holds(self, parent: Element | None) -> bool:
        return parent is not None and parent.tag.rpartition("}")[2] == self._holder

    def _check_item(self, size: int) -> None:
        limits.check_size(f"one row or text of {self._part!r}", size, limits.ROW_BYTES)


def _without(prefix: bytes, xml: bytes) -> bytes:
    return xml.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</") if prefix else xml


def _written(item: Element) -> bytes:
    """An element in the usual spelling. It is then emptied, and what came before it dropped."""
    etree.strip_elements(item, "{*}extLst")
    xml = etree.tostring(item, encoding="utf-8", with_tail=False)
    item.clear()
    while (previous := item.getprevious()) is not None and (parent := item.getparent()) is not None:
        parent.remove(previous)
    return xml
