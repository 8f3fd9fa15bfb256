"""XML trees for the small parts of a file, parsed so that no entity is expanded and nothing is fetched."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from lxml import etree

from . import limits
from .errors import WorkbookError

Element: TypeAlias = etree._Element

_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}

ESCAPE = re.compile(r"_x[0-9A-Fa-f]{4}_(?:_x[0-9A-Fa-f]{4}_)*")


class Malformed(WorkbookError):
    """A part that is not XML."""


def parse(chunks: Iterable[bytes], part: str, until: str | None = None) -> Element:
    """The tree of a part. With `until`, it may lack what follows the first element of that name."""

    def counted() -> Iterator[bytes]:
        size = tags = 0
        for chunk in chunks:
            limits.check_size(f"the part {part!r}", size := size + len(chunk), limits.PART_BYTES)
            limits.check_tags(part, tags := tags + chunk.count(b"<"))
            yield chunk

    first = next(elements[0] for _, elements in ending_elements(counted(), part, until) if elements)
    return first.getroottree().getroot()


def ending_elements(chunks: Iterable[bytes], part: str, name: str | None) -> Iterator[tuple[int | None, list[Element]]]:
    """The size of each chunk, with the elements of a name that end in it. Last comes no size, and the root too."""
    parser: Any = etree.XMLPullParser(events=("end",) if name else (), tag=name and f"{{*}}{name}", **_OPTIONS)

    def checked(elements: list[Element]) -> list[Element]:
        if elements and elements[0].getroottree().docinfo.internalDTD is not None:
            raise WorkbookError(f"the part {part!r} has a DOCTYPE, which a workbook may not: entities are not expanded")
        return elements

    try:
        for chunk in chunks:
            parser.feed(chunk)
            yield len(chunk), checked([element for _, element in parser.read_events()])
        root = parser.close()
    except etree.XMLSyntaxError as error:
        cause = " ".join(str(error.msg).split())
        raise Malformed(f"the file is damaged: {part!r} is not well-formed XML ({cause})") from None
    yield None, checked([*(element for _, element in parser.read_events()), root])


def flag(element: Element | None, name: str, default: bool = False) -> bool:
    text = None if element is None else element.get(name)
    return default if text is None else text.strip() in ("1", "true")


def integer(element: Element | None, name: str, default: int = 0) -> int:
    return default if element is None else as_integer(element.get(name), default)


def as_integer(text: str | None, default: int = 0) -> int:
    """An attribute of the layout or formatting, where nonsense counts as absent."""
    try:
        return default if text is None else int(float(text))
    except (ValueError, OverflowError):
        return default


def unescape(text: str) -> str:
    """Undo Office's own escapes of UTF-16 code units, such as `_x000D_`."""
    return ESCAPE.sub(_code_units, text) if "_x" in text else text


def _code_units(match: re.Match[str]) -> str:
    return bytes.fromhex(match[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "replace")
