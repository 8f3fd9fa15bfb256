"""The region domain: sets of cells, held as rectangles."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby, pairwise

from ..formula import Region
from ..lattice import TOP, Extreme, Lattice

Regions = tuple[Region, ...]


def union(regions: Iterable[Region]) -> Regions:
    """The same cells as disjoint rectangles, in a form that depends on the cells alone.

    Each sheet is cut into bands of like columns, and each band into its runs of rows.
    """
    result: list[Region] = []
    for sheet, group in groupby(sorted(set(regions), key=lambda r: (r.sheet, r.left)), key=lambda r: r.sheet):
        waiting = list(group)[::-1]
        edges = sorted({edge for region in waiting for edge in (region.left, region.right + 1)})
        bands: list[tuple[int, int, list[tuple[int, int]]]] = []
        active: list[Region] = []
        for left, stop in pairwise(edges):
            active = [region for region in active if region.right >= left]
            while waiting and waiting[-1].left == left:
                active.append(waiting.pop())
            runs = _runs(active)
            if bands and bands[-1][2] == runs:
                left = bands.pop()[0]
            bands.append((left, stop - 1, runs))
        result += [Region(sheet, top, left, bottom, right) for left, right, runs in bands for top, bottom in runs]
    return tuple(result)


def difference(region: Region, holes: Iterable[Region]) -> list[Region]:
    """The cells of a region that are in none of the holes, as disjoint rectangles."""
    inside = [hole for hole in holes if hole.overlaps(region)]
    if not inside:
        return [region]
    middle = inside.pop(len(inside) // 2)  # which halves the rest, where they come in order
    return [rest for side in region.without(middle) for rest in difference(side, inside)]


def _runs(regions: list[Region]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for _, top, _, bottom, _ in sorted(regions):
        if runs and top <= runs[-1][1] + 1:
            runs[-1] = runs[-1][0], max(bottom, runs[-1][1])
        else:
            runs.append((top, bottom))
    return runs


class RegionLattice(Lattice[Regions | Extreme]):
    """Results of `union`, by inclusion. `TOP` is every cell of every sheet."""

    bottom, top = (), TOP

    def join(self, a: Regions | Extreme, b: Regions | Extreme) -> Regions | Extreme:
        if isinstance(a, Extreme) or isinstance(b, Extreme):
            return TOP
        return union(a + b) if a and b and a != b else a or b


REGIONS = RegionLattice()
