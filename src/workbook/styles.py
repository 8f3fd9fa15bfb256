"""Cell formats, read for those in use alone: a large model defines thousands and uses a fraction."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .book import Style
from .markup import Element, as_integer, flag, integer

T = TypeVar("T")

# The formats that a file names by number alone (ECMA-376 part 1, 18.8.30). They are listed here because importing
# openpyxl for its list takes longer than reading most workbooks. Those that vary with the locale get a stand-in.
BUILT_IN_FORMATS = {
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59), *range(71, 75), 77, 81), "yyyy-mm-dd"),
    **dict.fromkeys((*range(32, 36), 75, 76, 78, 79, 80), "h:mm:ss"),
    **dict.fromkeys((1, 59), "0"),
    **dict.fromkeys((2, 60), "0.00"),
    **dict.fromkeys((3, 61), "#,##0"),
    **dict.fromkeys((4, 62), "#,##0.00"),
    5: '"$"#,##0_);("$"#,##0)',
    6: '"$"#,##0_);[Red]("$"#,##0)',
    7: '"$"#,##0.00_);("$"#,##0.00)',
    8: '"$"#,##0.00_);[Red]("$"#,##0.00)',
    **dict.fromkeys((9, 67), "0%"),
    **dict.fromkeys((10, 68), "0.00%"),
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "mm-dd-yy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yy h:mm",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: r'_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)',
    42: r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)',
    43: r'_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)',
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mmss.0",
    48: "##0.0E+0",
    49: "@",
}

_SIDES = {"top": "top", "bottom": "bottom", "left": "left", "right": "right", "start": "left", "end": "right"}
_PLAIN = Style()
_UNREAD = -1


class Styles:
    """Gathers the distinct styles in use. The first is the workbook's default."""

    def __init__(self, root: Element | None) -> None:
        codes = BUILT_IN_FORMATS | {
            integer(code, "numFmtId"): code.get("formatCode") or "General" for code in _entries(root, "numFmts")
        }
        self._code = cache(lambda number: codes.get(as_integer(number), "General"))
        self._font, self._fill = _lookup(root, "fonts", _font), _lookup(root, "fills", _fill)
        self._borders = _lookup(root, "borders", _borders)
        self._records = _entries(root, "cellXfs")
        self._numbers = {self._traits(self._records[0]) if self._records else astuple(_PLAIN): 0}
        self._renumbered = np.full(len(self._records) + 1, _UNREAD, np.int32)
        self._renumbered[-1] = 0

    @property
    def distinct(self) -> list[Style]:
        return [Style(*traits) for traits in self._numbers]

    def renumber(self, formats: NDArray[np.int32]) -> NDArray[np.int32]:
        """The file's format numbers as indexes into `distinct`. One that the file does not define is the default."""
        used = np.zeros(len(self._renumbered), np.bool_)
        used.put(formats, True, mode="clip")
        for index in (used & (self._renumbered == _UNREAD)).nonzero()[0].tolist():
            self._renumbered[index] = self._numbers.setdefault(self._traits(self._records[index]), len(self._numbers))
        return self._renumbered.take(formats, mode="clip")

    def _traits(self, record: Element) -> tuple[Any, ...]:
        """The fields of a record's `Style`. Most records repeat another's, and a tuple is the quicker to compare."""
        alignment = next(record.iterchildren("{*}alignment"), None)
        return (
            self._code(record.get("numFmtId")),
            *self._font(record.get("fontId")),
            self._fill(record.get("fillId")),
            self._borders(record.get("borderId")),
            integer(alignment, "indent"),
            "general" if alignment is None else alignment.get("horizontal", "general"),
        )


def _entries(root: Element | None, section: str) -> list[Element]:
    return [] if root is None else root.findall(f"{{*}}{section}/*")


def _lookup(root: Element | None, section: str, read: Callable[[Element | None], T]) -> Callable[[str | None], T]:
    """What a record means by its pointer into a section."""
    entries = _entries(root, section)
    return cache(lambda pointer: read(entries[index] if 0 <= (index := as_integer(pointer)) < len(entries) else None))


def _children(element: Element | None) -> dict[str, Element]:
    """Everything below an element, by local name."""
    return {} if element is None else {child.tag.rpartition("}")[2]: child for child in element.iterdescendants("*")}


def _font(font: Element | None) -> tuple[bool, bool, float]:
    parts = _children(font)
    try:
        size = float(parts["sz"].get("val", ""))
    except (KeyError, ValueError):
        size = _PLAIN.font_size
    return "b" in parts and flag(parts["b"], "val", True), "i" in parts and flag(parts["i"], "val", True), size


def _fill(fill: Element | None) -> str | None:
    parts = _children(fill)
    if "gradientFill" in parts:
        return "gradient"
    pattern = parts["patternFill"].get("patternType", "none") if "patternFill" in parts else "none"
    if pattern == "none":
        return None
    if (colour := parts.get("fgColor")) is None:
        return pattern
    if rgb := colour.get("rgb"):
        return rgb[-6:].upper()
    name = next((f"{key} {colour.get(key)}" for key in ("theme", "indexed") if colour.get(key)), pattern)
    return f"{name} tint {tint[:5]}" if (tint := colour.get("tint", "")).strip("0.") else name


def _borders(border: Element | None) -> frozenset[str]:
    parts = _children(border)
    return frozenset(side for tag, side in _SIDES.items() if tag in parts and parts[tag].get("style", "none") != "none")
