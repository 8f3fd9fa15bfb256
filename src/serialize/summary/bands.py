"""Neighbouring columns of a table that are alike, so that they are said once. Along the other axis, rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby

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


@dataclass
class Band:
    """Lines `first` to `last`. Regions here are upright: the lines run down them."""

    first: int
    last: int
    constants: Region | None = None
    counts: Counter[Type] = field(default_factory=Counter)
    """How many of the constants have each type."""
    formulas: dict[Pattern, list[tuple[int, int]]] = field(default_factory=dict)
    """Where each pattern starts and ends along the lines."""
    types: dict[Pattern, list[Type]] = field(default_factory=dict)
    exceptions: dict[Pattern, list[Stray]] = field(default_factory=dict)

    @property
    def type(self) -> Type | None:
        """What its constants chiefly are, with every kind of number as one."""
        if sum(self.counts[kind] for kind in NUMERIC) > NUMBERS_AMONG_TEXT * self.counts.total():
            return Type.NUMBER
        return max(self.counts, key=self.counts.__getitem__, default=None)

    def absorb(self, other: Band) -> Band:
        self.last = other.last
        if other.constants:
            self.add_constants(other.constants)
            self.counts.update(other.counts)
        for pattern in other.formulas:
            self.types[pattern] += other.types[pattern]
            self.exceptions[pattern] += other.exceptions[pattern]
        return self

    def add_constants(self, region: Region) -> None:
        self.constants = self.constants.hull(region) if self.constants else region

    def entries(self, page: Page, axis: Axis, categories: int) -> list[Entry]:
        """In the order of their first cells."""
        found = []
        if self.constants:
            main = self.type or Type.UNKNOWN
            types = [kind for kind in self.counts if kind in NUMERIC] if main is Type.NUMBER else [main]
            found.append(Entry(page, [axis.upright(self.constants)], types, categories=categories))
        for pattern, spans in self.formulas.items():
            regions = [axis.upright(Region(page.sheet.name, a, self.first, b, self.last)) for a, b in sorted(spans)]
            types = list(dict.fromkeys(self.types[pattern]))
            found.append(Entry(page, regions, types, pattern, self.exceptions[pattern]))
        return sorted(found, key=lambda entry: axis.upright(entry.regions[0]))


def find_bands(ranges: Iterable[Range], axis: Axis, area: Region, numbers_apart: int, alone: range) -> list[Band]:
    """The bands of an area. Up to `numbers_apart` lines of numbers stay apart, and so do the lines in `alone`."""
    bands: list[Band] = []
    for (kind, formulas, _), group in groupby(_keyed(_lines(ranges, axis, area), axis.upright(area), alone), _key):
        lines = [line for _, line in group]
        if formulas:
            bands += [reduce(Band.absorb, run) for run in _touching(lines)]
        else:
            apart = numbers_apart if kind is Type.NUMBER else TEXTS_APART
            for run in _touching(lines) if numbers_apart > 1 else [lines]:  # in a list, an empty field is told
                bands += [reduce(Band.absorb, run)] if len(run) > apart else run
    return bands


_Key = tuple[Type | None, Hashable, int]


def _key(keyed: tuple[_Key, Band]) -> _Key:
    return keyed[0]


def _keyed(lines: list[Band], area: Region, alone: range) -> Iterator[tuple[_Key, Band]]:
    previous = None
    for line in lines:
        kind = line.type
        marks = kind is Type.TEXT and line.counts.total() < MARKS_SHARE * area.height
        if previous is Type.NUMBER and (marks or kind is Type.MIXED):
            kind = previous
        previous = None if line.first in alone else kind
        formulas = tuple([(pattern, *spans) for pattern, spans in line.formulas.items()])
        yield (kind, formulas, line.first * (line.first in alone)), line


def _touching(lines: list[Band]) -> Iterator[list[Band]]:
    for _, run in groupby(enumerate(lines), lambda pair: pair[1].first - pair[0]):
        yield [line for _, line in run]


def _lines(ranges: Iterable[Range], axis: Axis, area: Region) -> list[Band]:
    """A band for each line of the area that has cells."""
    lines: dict[int, Band] = {}
    for found in ranges:
        inside = found.region if area.contains(found.region) else found.region.intersection(area)
        if inside is None:
            continue
        sheet, start, first, end, last = axis.upright(inside)
        strays = departures(found) if found.formula else found.exceptions
        for number in range(first, last + 1):
            part = Region(sheet, start, number, end, number)
            own = _within(strays, axis.upright(part)) if strays else []
            count = end - start + 1 - sum([stray.region.size for stray in own])
            if not count and not any(stray.type for stray in own):
                continue  # a gap in a range that runs the other way
            line = lines.get(number) or lines.setdefault(number, Band(number, number))
            if found.formula:
                line.formulas.setdefault(found.formula, []).append((start, end))
                line.types.setdefault(found.formula, []).append(found.type)
                line.exceptions.setdefault(found.formula, []).extend(own)
            elif constants := count or sum(stray.region.size for stray in own if stray.type and not stray.formula):
                line.add_constants(part)
                line.counts[found.type if count else own[0].type or found.type] += constants
    return [lines[number] for number in sorted(lines)]


def _within(strays: Iterable[Stray], region: Region) -> list[Stray]:
    parts = [(stray.region.intersection(region), stray) for stray in strays]
    return [stray if part == stray.region else Stray(part, stray.type, stray.formula) for part, stray in parts if part]
