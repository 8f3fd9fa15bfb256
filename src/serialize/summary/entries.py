"""What a summary says of ranges that are alike: their place, type, formula, values and exceptions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...analysis.structure import Range, Stray
from ...domains.pattern import Pattern
from ...domains.type import NUMERIC, Type
from ...formula import Region
from ...workbook.sheet import CONSTANT, NUMBER, TEXT
from .budget import Detail, Piece, Section
from .contents import MOST_CATEGORIES, Cells, by_kind, describe, describe_rare
from .page import Page

MOST_PLACES = 6
"""How many of the places that share a formula, or that break one, are listed before the rest are counted."""


@dataclass
class Entry:
    """Ranges with one formula, or constants, among which `regions` may also take in formulas and blanks."""

    page: Page
    regions: Sequence[Region]
    types: Sequence[Type]
    formula: Pattern | None = None
    exceptions: Sequence[Stray] = ()
    """The cells in `regions` that lack the formula."""
    categories: int = MOST_CATEGORIES

    @classmethod
    def of(cls, page: Page, found: Range) -> Entry:
        return cls(page, [found.region], [found.type], found.formula, departures(found))

    def section(self, opening: str, *, placed: bool = True, values: bool = True) -> Section:
        """`opening` starts a new line or goes on with another. Its address follows, if it is to be `placed`."""
        detail = detail_of(self.exceptions)
        return Section(detail, partial(self._pieces, detail, opening, placed, values))

    def _pieces(self, detail: Detail, opening: str, placed: bool, values: bool) -> Iterator[Piece]:
        yield Piece(detail, partial(self._what, opening + some_places(self.regions) if placed else opening))
        if values:
            yield Piece(Detail.VALUES, self._values)
        yield Piece(detail, self._exceptions)

    @cached_property
    def _kinds(self) -> dict[int, Cells]:
        """Its own cells by kind of value, the kind that it is described by first."""
        page = self.page
        cells = np.concatenate([page.cells(region) for region in self.regions])
        if self.exceptions or not self.formula:
            patterns = page.model.program.pattern_numbers[page.sheet.name]
            cells = cells[patterns[cells] == (self.formula.number if self.formula else CONSTANT)]
        kinds = by_kind(page, cells) if len(cells) else {}
        main = TEXT if self.types[0] is Type.TEXT else NUMBER if self.types[0] in NUMERIC else None
        return dict(sorted(kinds.items(), key=lambda item: item[0] != main))

    def _what(self, opening: str) -> str:
        words = [opening, "/".join(kind for kind in self.types if kind is not Type.UNKNOWN)]
        if self.formula:
            words.append(self.page.formula(self.formula, self.regions[0]))
        return words[0] + "".join(f" {word}" for word in words[1:] if word)

    def _values(self) -> str:
        first = self.regions[0]
        in_line = len(self.regions) == 1 and min(first.height, first.width) == 1
        for kind, cells in self._kinds.items():
            said = describe(self.page, cells, kind, in_line=in_line, categories=self.categories)
            return f" -> {said}" if self.formula else f" {said}"
        return ""

    def _exceptions(self) -> str:
        strays = sorted((stray for stray in self.exceptions if stray.type), key=lambda stray: stray.region)
        words = [self._stray(stray) for stray in strays[:MOST_PLACES]]
        if len(strays) > MOST_PLACES:
            words.append(f"{len(strays) - MOST_PLACES} more that differ")
        words += [describe_rare(self.page, cells, kind) for kind, cells in list(self._kinds.items())[1:]]
        if blanks := [stray.region for stray in self.exceptions if not stray.type]:
            words.append(f"{some_places(blanks, 3)} blank")
        elif not self.formula and (count := self.regions[0].size - len(self.page.cells(self.regions[0]))):
            words.append(f"{count} blank")
        return f"; except {', '.join(words)}" if words else ""

    def _stray(self, stray: Stray) -> str:
        if stray.formula:
            return f"{stray.region.a1} {self.page.formula(stray.formula, stray.region)}"
        kind, cells = next(iter(by_kind(self.page, self.page.cells(stray.region)).items()))
        return f"{stray.region.a1} constant {describe(self.page, cells, kind, in_line=True)}"


def detail_of(departing: Iterable[Stray]) -> Detail:
    """Formulas that some cell other than a blank departs from are told before those that hold."""
    for stray in departing:
        if stray.type:
            return Detail.EXCEPTIONS
    return Detail.RANGES


def departures(found: Range) -> list[Stray]:
    """The cells of a range of formulas that do not hold its formula."""
    return [stray for stray in found.exceptions if stray.formula is not found.formula] if found.formula else []


def with_stray_formulas(ranges: Iterable[Range]) -> Iterator[Range]:
    """The ranges, and as ranges of their own, the formulas that stand among constants."""
    for found in ranges:
        yield found
        for stray in () if found.formula else found.exceptions:
            if stray.formula:
                yield Range(stray.region, stray.type or Type.UNKNOWN, stray.formula)


def some_places(regions: Sequence[Region], most: int = MOST_PLACES) -> str:
    if len(regions) <= most:
        return ",".join([region.a1 for region in regions])
    return f"{some_places(regions[: most - 1], most)} and {len(regions) - most + 1} more to {regions[-1].a1}"
