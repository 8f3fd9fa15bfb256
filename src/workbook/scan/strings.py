"""Text, shared or inline, gathered so that equal texts have equal numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Generic, TypeVar

import numpy as np

from .. import limits
from ..package import Package
from .buffer import Ints
from .pieces import Pieces, in_either_spelling
from .tags import Tags

T = TypeVar("T", bound=Hashable)


class Pool(Generic[T]):
    """Numbers distinct items from 0 in the order they are met."""

    def __init__(self, *first: T) -> None:
        self.items: dict[T, int] = defaultdict(count().__next__)
        self.number(first)

    def number(self, items: Iterable[T]) -> Ints:
        return np.fromiter(map(self.items.__getitem__, items), np.intp)


def rich_texts(tags: Tags, holders: Ints, runs: Ints, phonetics: Ints, pool: Pool[str]) -> Ints:
    """The number in `pool` of each holder's text: its `<t>` runs joined, less those that only give a pronunciation."""
    if len(phonetics):
        runs = runs[~np.isin(runs - 1, phonetics)]
    numbers = pool.number([""]).repeat(len(holders))
    if len(runs):
        (owners,) = tags.owners(holders, runs)
        last = np.append(owners[1:] != owners[:-1], True)
        numbers[owners[last]] = pool.number(tags.texts(*tags.contents(runs), last))
    return numbers


def shared_strings(package: Package, part: str, pool: Pool[str]) -> Ints:
    """The number in `pool` of each entry of the shared string table."""

    def scan(respelt: bool) -> Ints:
        numbers, total = [], 0
        for piece in (pieces := Pieces(package.chunks(part), part, "sst", "si", respelt)):
            tags = Tags(piece, respelt)
            entries, runs, phonetics, _ = tags.named(b"si", b"t", b"rPh", b"r")
            limits.check_cells(total := total + len(entries))
            numbers.append(rich_texts(tags, entries, runs, phonetics, pool))
        pieces.rest()  # which checks that the table ended where it seemed to
        return np.concatenate(numbers)

    return in_either_spelling(scan)
