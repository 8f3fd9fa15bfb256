"""The fourth step of the structure fixpoint: neighbouring lists of compatible extent become tables."""

from __future__ import annotations

from collections.abc import Mapping

from ...domains.region import Regions
from ...domains.type import Type
from ...formula import Region
from .grid import Grid
from .lists import Line
from .shapes import Axis, Table


def group(grid: Grid, lists: Mapping[Line, Regions]) -> list[Table]:
    """Disjoint tables, still without their ranges."""
    boxes: list[Region] = []
    for region in sorted((region for regions in lists.values() for region in regions), key=lambda r: r.left):
        while near := [box for box in boxes if box._replace(right=box.right + 1).overlaps(region)]:
            for box in near:
                boxes.remove(box)
                region = region.hull(box)
        boxes.append(region)
    tables = []
    for box in sorted(boxes):
        head = grid.runs(Axis.ACROSS, box.top, box.left, box.right)
        named = box.height > 1 and all(run.type is Type.TEXT for run in head)
        tables.append(Table(box, box._replace(bottom=box.top) if named else None))
    return tables
