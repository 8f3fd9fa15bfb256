"""Neighbouring columns of a table that are alike, so that they are said once. Along the other axis, rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import itemgetter

from msgspec import Struct

from ...analysis.structure import Axis, Range, Stray
from ...domains.pattern import Pattern
from ...domains.type import NUMERIC, Type
from ...formula import Region
from .entries import Entry, departures
from .page import Page

NUMBERS_AMONG_TEXT = 0.2
"""A line with this share of numbers is one of numbers, whose text stands for those withheld or missing."""

MARKS_SHARE = 0.3
"""Text that fills less of a line than this, beside numbers, is their footnote marks."""

TEXTS_APART = 8
"""More lines of text side by side than this are a matrix, not the fields of a record."""


class _Fill(Struct):
    """What one formula fills of a band."""

    spans: list[tuple[int, int]]
    """Where it starts and ends along the lines."""
    types: list[Type]
    exceptions: list[Stray]


class Band:
    """Lines `first` to `last`. Regions here are upright: the lines run down them."""

    __slots__ = ("counts", "end", "first", "formulas", "last", "start")

    def __init__(self, line: int) -> None:
        self.first = self.last = line
        self.start = self.end = 0
        """Where its constants start and end along the lines."""
        self.counts: dict[Type, int] = {}
        """How many of the constants have each type."""
        self.formulas: dict[Pattern, _Fill] = {}

    @property
    def type(self) -> Type | None:
        """What its constants chiefly are, with every kind of number as one."""
        counts = self.counts
        if not counts:
            return None
        if sum([count for kind, count in counts.items() if kind in NUMERIC]) > NUMBERS_AMONG_TEXT * self.constants:
            return Type.NUMBER
        return max(counts, key=counts.__getitem__)

    @property
    def constants(self) -> int:
        return sum(self.counts.values())

    @property
    def departures(self) -> list[Stray]:
        return [stray for fill in self.formulas.values() for stray in fill.exceptions]

    def absorb(self, other: Band) -> Band:
        """Take in a later band, whose formulas fill the same spans."""
        self.last = other.last
        for kind, count in other.counts.items():
            self.add_constants(other.start, other.end, kind, count)
        for pattern, fill in other.formulas.items():
            own = self.formulas[pattern]
            own.types += fill.types
            own.exceptions += fill.exceptions
        return self

    def add_constants(self, start: int, end: int, kind: Type, count: int) -> None:
        if start < self.start or not self.counts:
            self.start = start
        if end > self.end:
            self.end = end
        self.counts[kind] = self.counts.get(kind, 0) + count

    def add_formula(self, start: int, end: int, kind: Type, pattern: Pattern, strays: Sequence[Stray]) -> None:
        if fill := self.formulas.get(pattern):
            fill.spans.append((start, end))
            fill.types.append(kind)
            fill.exceptions += strays
        else:
            self.formulas[pattern] = _Fill([(start, end)], [kind], [*strays])

    def entries(self, page: Page, axis: Axis, categories: int) -> list[Entry]:
        """In the order of their first cells."""

        def regions(spans: list[tuple[int, int]]) -> list[Region]:
            return [axis.upright(Region(page.sheet.name, a, self.first, b, self.last)) for a, b in sorted(spans)]

        found = []
        if main := self.type:
            types = [kind for kind in self.counts if kind in NUMERIC] if main is Type.NUMBER else [main]
            found.append(Entry(page, regions([(self.start, self.end)]), types, categories=categories))
        for pattern, fill in self.formulas.items():
            found.append(Entry(page, regions(fill.spans), list(dict.fromkeys(fill.types)), pattern, fill.exceptions))
        return sorted(found, key=lambda entry: axis.upright(entry.regions[0]))


def find_bands(ranges: Iterable[Range], axis: Axis, area: Region, numbers_apart: int, alone: range) -> list[Band]:
    """The bands of an area. Up to `numbers_apart` lines of numbers stay apart, and so do the lines in `alone`."""
    bands: list[Band] = []
    keyed = _keyed(_lines(ranges, axis, area), axis.upright(area), alone)
    for (kind, formulas, _), group in groupby(keyed, itemgetter(0)):
        lines = [line for _, line in group]
        if len(lines) == 1:
            bands += lines
        elif formulas:
            bands += [reduce(Band.absorb, run) for run in _touching(lines)]
        else:
            apart = numbers_apart if kind is Type.NUMBER else TEXTS_APART
            for run in _touching(lines) if numbers_apart > 1 else [lines]:  # in a list, an empty field is told
                bands += [reduce(Band.absorb, run)] if len(run) > apart else run
    return bands


_Key = tuple[Type | None, object, int]


def _keyed(lines: list[Band], area: Region, alone: range) -> Iterator[tuple[_Key, Band]]:
    previous = None
    for line in lines:
        kind = line.type
        marks = kind is Type.TEXT and line.constants < MARKS_SHARE * area.height
        if previous is Type.NUMBER and (marks or kind is Type.MIXED):
            kind = previous
        previous = None if line.first in alone else kind
        formulas = [(pattern, fill.spans) for pattern, fill in line.formulas.items()]
        yield (kind, formulas, line.first * (line.first in alone)), line


def _touching(lines: list[Band]) -> Iterator[list[Band]]:
    for _, run in groupby(enumerate(lines), lambda pair: pair[1].first - pair[0]):
        yield [line for _, line in run]


def _lines(ranges: Iterable[Range], axis: Axis, area: Region) -> list[Band]:
    """A band for each line of the area that has cells."""
    lines: dict[int, Band] = {}
    for found in ranges:
        region, kind, formula, strays, _ = found
        inside = region if area.contains(region) else region.intersection(area)
        if inside is None:
            continue
        sheet, start, first, end, last = axis.upright(inside)
        departing = departures(found) if formula and strays else strays
        for number in range(first, last + 1):
            own, count = departing, end - start + 1
            if own:
                if first < last or inside is not region:
                    own = _within(own, axis.upright(Region(sheet, start, number, end, number)))
                count -= sum([stray.region.size for stray in own])
                if not count and not any(stray.type for stray in own):
                    continue  # a gap in a range that runs the other way
            line = lines.get(number) or lines.setdefault(number, Band(number))
            if formula:
                line.add_formula(start, end, kind, formula, own)
            elif constants := count or sum(stray.region.size for stray in own if stray.type and not stray.formula):
                line.add_constants(start, end, kind if count else own[0].type or kind, constants)
    return [lines[number] for number in sorted(lines)]


def _within(strays: Iterable[Stray], region: Region) -> list[Stray]:
    parts = [(stray.region.intersection(region), stray) for stray in strays]
    return [stray if part == stray.region else Stray(part, stray.type, stray.formula) for part, stray in parts if part]
