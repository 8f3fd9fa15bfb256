"""Finding the cells whose text spells a number or a date."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...analysis.program.blocks import rectangles
from ...formula import Region
from ...workbook.sheet import TEXT, Sheet
from ..evidence.cells import Cells
from ..scope import Scope
from ..wording import counted, value_text

MOST_PLACES = 5
"""Up to this many separate runs of such text are reported one by one. More are one habit, and one finding."""

LONGEST_NUMBER = 15
"""Excel keeps this many digits, so a longer code has to be text."""

_NUMBER = r"[-+(]?[$£€¥]?\s?(?:\d{1,3}(?:[,.\s]\d{3})+|\d*)[.,]?\d+\s?[%€]?\)?"
_DATE = r"\d{4}-\d\d?-\d\d?|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d\d){1,2}|\d\d?[- ][A-Za-z]{3}[- ](?:\d\d){1,2}"
_TIME = r"\d\d?:\d\d(?::\d\d)?"
_NUMERAL = re.compile(rf"\s*(?:(?P<date>(?:{_DATE})(?: {_TIME})?)|(?P<time>{_TIME})|{_NUMBER})\s*")
_LONGEST_NUMERAL = 32


def _is_numeral(text: str) -> bool:
    return not text[:1].isalpha() and len(text) <= _LONGEST_NUMERAL and _NUMERAL.fullmatch(text) is not None


class Numerals:
    """Of one sheet, by the saved values of constants and formulas alike."""

    def __init__(self, sheet: Sheet, cells: Cells) -> None:
        self.sheet = sheet
        self._strings = cells.texts(sheet, _is_numeral)

    def __bool__(self) -> bool:
        return bool(self._strings)

    def may_meet(self, region: Region) -> bool:
        """A quick test, by the rows and the columns that hold any."""
        if not self._strings:
            return False
        rows, columns = self._lines
        in_rows = bisect_left(rows, region.top) < bisect_right(rows, region.bottom)
        return in_rows and bisect_left(columns, region.left) < bisect_right(columns, region.right)

    @cached_property
    def _lines(self) -> tuple[list[int], list[int]]:
        return sorted(self.sheet.rows[self.cells].tolist()), self.sheet.columns[self.cells].tolist()

    @cached_property
    def cells(self) -> NDArray[np.bool_]:
        """For each cell of the sheet, whether it is one."""
        return self._spread(dict.fromkeys(self._strings, True), False)

    @cached_property
    def plain(self) -> NDArray[np.float64]:
        """For each cell of the sheet, the number that its text spells in bare digits, or else NaN."""
        texts = {index: self.sheet.strings[index].strip() for index in self._strings}
        digits = {index: int(text) for index, text in texts.items() if text.isdecimal() and len(text) <= LONGEST_NUMBER}
        return self._spread(digits, np.nan)

    def _spread(self, by_string: Mapping[int, float], otherwise: float) -> NDArray[Any]:
        """For each cell of the sheet, what is given for its text."""
        texts = (self.sheet.kinds == TEXT).nonzero()[0]
        indexes = self.sheet.numbers[texts].astype(np.intp)
        table, found = np.full(indexes.max(initial=0) + 1, otherwise), np.full(len(self.sheet), otherwise)
        table[list(by_string)] = list(by_string.values())
        found[texts] = table[indexes]
        return found

    def within(self, region: Region) -> NDArray[np.intp]:
        """The indexes of those in a region."""
        cells = self.sheet.select(region)
        if isinstance(cells, slice):
            return self._indexes[slice(*self._indexes.searchsorted([cells.start, cells.stop]))]
        return cells[self.cells[cells]]

    @cached_property
    def _indexes(self) -> NDArray[np.intp]:
        return self.cells.nonzero()[0]

    def places(self, found: NDArray[np.intp]) -> list[tuple[Region, str]]:
        """Some of them as regions, each with the words for what it holds."""
        sheet = self.sheet
        rows, columns = sheet.rows[found], sheet.columns[found]
        regions = [region for region, _ in rectangles(sheet, sheet.kinds, found)]
        if len(regions) > MOST_PLACES:
            hull = Region(sheet.name, int(rows.min()), int(columns.min()), int(rows.max()), int(columns.max()))
            return [(hull, self._words(found.item(0), len(found)))]
        return [(region, self._words(sheet.indexes(region.first).item(), region.size)) for region in regions]

    def _words(self, first: int, count: int) -> str:
        text = str(self.sheet.value(first))
        noun = (match.lastgroup if (match := _NUMERAL.fullmatch(text)) else None) or "number"
        if count == 1:
            return f"is a {noun} stored as text, {value_text(text)}"
        return f"holds {counted(count, noun)} stored as text, such as {value_text(text)}"


class SheetNumerals(dict[str, Numerals]):
    """By sheet name, found when asked for. Ask `scope.shared(SheetNumerals)`."""

    def __init__(self, scope: Scope) -> None:
        self._workbook, self._cells = scope.model.workbook, scope.shared(Cells)

    def __missing__(self, name: str) -> Numerals:
        return self.setdefault(name, Numerals(self._workbook[name], self._cells))
