"""Cutting one column or row into homogeneous stretches, each with its exceptions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ...domains.type import NUMERIC, TYPES, Type
from ...lattice import join_all
from .atlas import Atlas, Element, Trait
from .strands import STRAYS_IN_A_ROW

STRAY_SHARE = 0.2
"""At most this share of a range's non-empty cells are exceptions, placeholders apart. A list of five may hold one."""

HOPELESS = 16
"""This many short stretches of constants in a row are one list of mixed type, if they are crumbs on average."""

CRUMB, SHORT = 5, 40
"""A list this long could hold no exception, and chance alone hardly makes one that long."""

_MEASURES = NUMERIC | {Type.DATE}

Run = tuple[int, int, Trait]
"""The first and last position of neighbouring cells that no domain tells apart."""

Misfit = tuple[int, int, Trait | None]
"""A run that does not fit its stretch, or with None a gap."""

Stretch = tuple[int, int, Trait, tuple[Misfit, ...]]
"""The first and last position, the join of the cells that fit, and the rest."""


def stretches(atlas: Atlas, runs: Sequence[Run]) -> list[Stretch]:
    """The runs of one line, grouped into the longest homogeneous stretches from the first run on."""
    found: list[Stretch] = []
    at, count = 0, len(runs)
    while at < count:
        start, end, trait = runs[at]
        anchor = _anchor(runs, at) if trait.placeholder else at
        stop = _reach(atlas, runs, anchor) if at + 1 < count else count
        found.append((start, end, trait, ()) if stop == at + 1 else _describe(atlas, runs[at:stop], runs[anchor][2]))
        at = stop
    return list(_with_hopeless_joined(found)) if len(found) >= HOPELESS else found


def _anchor(runs: Sequence[Run], at: int) -> int:
    """Placeholders belong to the numbers that follow them, if any do."""
    for index in range(at + 1, len(runs)):
        trait = runs[index][2]
        if not trait.placeholder:
            return index if _takes_placeholders(trait) else at
    return at


def _takes_placeholders(trait: Trait) -> bool:
    return trait.pattern is None and trait.type in _MEASURES


def _reach(atlas: Atlas, runs: Sequence[Run], first: int) -> int:
    """Where the longest homogeneous stretch that starts with a run stops."""
    start, end, anchor = runs[first]
    element, cells = anchor.element, end - start + 1
    stop, strays, together = first + 1, 0, 0
    for at in range(stop, len(runs)):
        start, end, trait = runs[at]
        length = end - start + 1
        if trait.placeholder and _takes_placeholders(anchor):
            stop += stop == at
            continue
        cells += length
        joined = element if trait is anchor else atlas.join(element, trait.element)
        if joined is not None:
            element, together = joined, 0
            if strays <= STRAY_SHARE * cells:
                stop = at + 1
        else:
            strays += length
            together += length
            if together > STRAYS_IN_A_ROW or strays > STRAYS_IN_A_ROW + STRAY_SHARE * cells:
                break
    return stop


def _describe(atlas: Atlas, runs: Sequence[Run], anchor: Trait) -> Stretch:
    """The join of the cells that fit, and the rest as misfits."""
    element: Element = anchor.element
    fitting, counts, cells = [], {anchor.type: 0}, 0
    for start, end, trait in runs:
        joined = element if trait is anchor else atlas.join(element, trait.element)
        fitting.append(joined is not None)
        cells += end - start + 1
        if joined is not None:
            element = joined
            counts[trait.type] = counts.get(trait.type, 0) + end - start + 1
    kind = anchor.type if len(counts) == 1 else _prevailing_type(counts, cells)
    misfits: list[Misfit] = []
    position = runs[0][0]
    for run, fits in zip(runs, fitting, strict=True):
        start, end, trait = run
        if start > position:
            misfits.append((position, start - 1, None))
        if not fits or (trait.type is not kind and not TYPES.leq(trait.type, kind)):
            misfits.append(run)
        position = end + 1
    return runs[0][0], runs[-1][1], Trait(kind, anchor.pattern, anchor.array, element, False), tuple(misfits)


def _prevailing_type(counts: dict[Type, int], cells: int) -> Type:
    """One formula can give several types. The rare ones are exceptions while the share allows."""
    whole = join_all(TYPES, counts)
    if whole is not TYPES.top:
        return whole
    commonest = max([kind for kind in counts if kind is not TYPES.bottom], key=counts.__getitem__)
    alike = [other for other in counts if TYPES.join(commonest, other) is not TYPES.top]
    return join_all(TYPES, alike) if cells - sum([counts[kind] for kind in alike]) <= STRAY_SHARE * cells else whole


def _with_hopeless_joined(found: list[Stretch]) -> Iterator[Stretch]:
    def crumb(stretch: Stretch) -> Element | None:
        """What the added domains see in a short stretch of constants. None for any other stretch."""
        start, end, trait, misfits = stretch
        if end - start >= SHORT or trait.pattern:
            return None
        return None if any(odd and odd.element[1:] != trait.element[1:] for _, _, odd in misfits) else trait.element[2:]

    for added, group in groupby(found, crumb):
        crumbs = list(group)
        if (
            added is None
            or len(crumbs) < HOPELESS
            or sum(end - start + 1 for start, end, _, _ in crumbs) > CRUMB * len(crumbs)
        ):
            yield from crumbs
            continue
        gaps: list[Misfit] = []
        position = crumbs[0][0]
        for start, end, _, misfits in crumbs:
            blanks = [misfit for misfit in misfits if misfit[2] is None]
            gaps += [(position, start - 1, None), *blanks] if start > position else blanks
            position = end + 1
        mixed = Trait(Type.MIXED, None, None, (Type.MIXED, None, *added), False)
        yield crumbs[0][0], crumbs[-1][1], mixed, tuple(gaps)
