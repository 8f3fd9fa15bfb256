"""XML trees for the small parts of a file, parsed so that no entity is expanded and nothing is fetched."""

from __future__ import annotations

import re
from typing import Any, TypeAlias

from lxml import etree

from .errors import WorkbookError

Element: TypeAlias = etree._Element

PARSER_OPTIONS: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}

_ESCAPE = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


def parse(xml: bytes, part: str) -> Element:
    try:
        root = etree.fromstring(xml, etree.XMLParser(remove_comments=True, remove_pis=True, **PARSER_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise malformed(part, error.msg) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise has_doctype(part)
    return root


def malformed(part: str, cause: str) -> WorkbookError:
    return WorkbookError(f"the file is damaged: {part!r} is not well-formed XML ({' '.join(cause.split())})")


def has_doctype(part: str) -> WorkbookError:
    return WorkbookError(f"the part {part!r} has a DOCTYPE, which workbooks may not have; entities are never expanded")


def flag(element: Element | None, name: str, default: bool = False) -> bool:
    text = None if element is None else element.get(name)
    return default if text is None else text.strip() in ("1", "true")


def integer(element: Element | None, name: str, default: int = 0) -> int:
    """An attribute of the layout or formatting, where nonsense counts as absent."""
    try:
        return default if element is None else int(float(element.get(name, default)))
    except (ValueError, OverflowError):
        return default


def unescape(text: str) -> str:
    """Undo Office's own escapes of UTF-16 code units, such as `_x000D_`."""
    return _ESCAPE.sub(_code_units, text) if "_x" in text else text


def _code_units(match: re.Match[str]) -> str:
    return bytes.fromhex(match[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "replace")
