"""Fitting a summary into a number of tokens.

A summary is chapters (one for each sheet) of pieces in nested sections, and its text is the pieces that were kept, in
that order. Each chapter offers its pieces best first. The next one taken comes from the chapter that has had
least so far, with lesser detail counting for more, so small sheets are told whole while large ones get an outline.
A section is planned, and a piece written, only when its turn comes: the time spent follows what is printed.
"""

from __future__ import annotations

import heapq
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from ..display import CUT
from ..tokens import TokenCounter


class Detail(IntEnum):
    """Kinds of detail, best first. A piece may continue the line of any piece of a better kind."""

    SHEETS = 0
    TABLES = 1
    HEADERS = 2
    FLOW = 3
    EXCEPTIONS = 4
    RANGES = 5
    LABELS = 6
    NAMES = 7
    VALUES = 8
    NOTES = 9

    def __str__(self) -> str:
        return {"RANGES": "ranges and formulas", "FLOW": "inputs and outputs"}.get(self.name, self.name.lower())


class Piece(Struct):
    detail: Detail
    write: Callable[[], str]
    """Gives text that starts with a newline where it starts a line, or nothing."""


class Section(Struct):
    """Parts that are not even planned until detail as fine as this is wanted. None of them may be better."""

    detail: Detail
    plan: Callable[[], Iterable[Part]]


Part = Piece | Section
Chapter = Sequence[Part]

WAYS_TO_MORE = "for more, summarise one sheet, raise the budget or read a range"

MARK_TOKENS = 16
"""Room for the line that ends a chapter which is cut short."""

_QUOTED = re.compile(rf'"(?:[^"\\]|\\.)*"{CUT}?')
_GOES_ON = f",{CUT}"


class _Offer(NamedTuple):
    place: tuple[int, ...]
    """The chapter, the position in that, and so on down through the sections."""
    detail: Detail
    text: str
    tokens: int


def fit(chapters: Sequence[Chapter], budget: int, count: TokenCounter) -> str:
    """The best text that `count` puts at `budget` or less. It names what it leaves out, if there is room to."""
    taken, refused = _take(chapters, budget, count)
    missing = {offer.detail for offer in refused.values()}
    if refused:
        spare = budget - sum(offer.tokens for offer in taken) - count(_join([], refused, missing)) - MARK_TOKENS
        taken += _beginning(min(refused.values(), key=lambda offer: (offer.detail, offer.place)), spare, count)
    while (excess := count(text := _join(taken, refused, missing)) - budget) > 0:
        if not taken:
            return next((last for last in (f"{CUT} raise the budget", CUT) if count(last) <= budget), "")
        excess = (excess + 1) // 2  # what is dropped may take its mark with it
        while taken and excess > 0:
            offer = taken.pop()
            refused[offer.place[0]] = offer
            missing.add(offer.detail)
            excess -= max(offer.tokens, 1)
    return text


def _take(chapters: Sequence[Chapter], budget: int, count: TokenCounter) -> tuple[list[_Offer], dict[int, _Offer]]:
    """The offers that fit in the order taken, and for each chapter that is cut short, the first that did not."""
    streams = [_offers(number, chapter, count) for number, chapter in enumerate(chapters)]
    spent = [0] * len(chapters)
    waiting: list[tuple[int, _Offer]] = []

    def advance(number: int) -> None:
        if offer := next(streams[number], None):
            heapq.heappush(waiting, ((spent[number] + offer.tokens) * offer.detail, offer))

    for number in range(len(chapters)):
        advance(number)
    taken, refused = [], {}
    while waiting:
        offer = heapq.heappop(waiting)[1]
        number = offer.place[0]
        if offer.tokens > budget:
            refused[number] = offer
            continue
        taken.append(offer)
        budget -= offer.tokens
        spent[number] += offer.tokens
        advance(number)
    return taken, refused


def _offers(number: int, chapter: Chapter, count: TokenCounter) -> Iterator[_Offer]:
    waiting: list[tuple[Detail, tuple[int, ...], Part]] = [
        (part.detail, (number, at), part) for at, part in enumerate(chapter)
    ]
    heapq.heapify(waiting)
    while waiting:
        detail, place, part = heapq.heappop(waiting)
        if isinstance(part, Section):
            for at, inner in enumerate(part.plan()):
                heapq.heappush(waiting, (inner.detail, (*place, at), inner))
        elif text := part.write():
            yield _Offer(place, detail, text, count(text))


def _beginning(offer: _Offer, budget: int, count: TokenCounter) -> list[_Offer]:
    """As many whole items of a long list of headers or labels as there is room for."""
    if offer.detail not in (Detail.HEADERS, Detail.LABELS) or budget < MARK_TOKENS:
        return []
    ends = [found.end() for found in _QUOTED.finditer(offer.text)]
    fitting = bisect_right(ends, budget, key=lambda end: count(offer.text[:end] + _GOES_ON))
    text = offer.text[: ends[fitting - 1]] + _GOES_ON if fitting else ""
    return [offer._replace(text=text, tokens=count(text))] if text else []


def _join(taken: list[_Offer], refused: dict[int, _Offer], missing: set[Detail]) -> str:
    texts = {offer.place: offer.text for offer in taken}
    for number in {offer.place[0] for offer in taken if offer.detail > Detail.SHEETS} & refused.keys():
        texts[number + 1, -1] = f"\n{CUT} more {refused[number].detail}"
    text = "".join([texts[place] for place in sorted(texts)])
    if missing:
        unnamed = sum(offer.detail is Detail.SHEETS for offer in refused.values())
        kinds = [f"{unnamed} sheets" if detail is Detail.SHEETS else str(detail) for detail in sorted(missing)]
        lesser = " and any values" * (min(missing) < Detail.VALUES and Detail.VALUES not in missing)
        text += f"\nleft out, wholly or in part: {', '.join(kinds)}{lesser}; {WAYS_TO_MORE}"
    return text.removeprefix("\n")
