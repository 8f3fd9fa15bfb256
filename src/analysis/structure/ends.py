"""A constant at either end of a list of formulas: one of its exceptions, unless it is a seed or a total.

Within a list, a constant has formulas on both sides to show that it is out of place. At an end it has not, so it
is taken in only where nothing explains it.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose

from ...domains.type import NUMERIC
from ...formula import Region
from ..program import Program
from .homogeneity import STRAY_SHARE
from .shapes import DOWN, Axis, Range, Stray, Table

ROUNDING = 1e-3
"""A total that was typed in may be rounded by this share."""


def with_ends_taken_in(program: Program, table: Table, ranges: list[Range]) -> list[Range]:
    """The ranges of a table, in order. In a series across the sheet, an end is usually a known year and stays apart."""
    axis = table.axis
    if table.series and axis is not DOWN:
        return ranges
    constants = {
        region[1:]: at
        for at, (region, kind, formula, _, _) in enumerate(ranges)
        if formula is None and kind in NUMERIC and region[1:3] == region[3:]
    }
    found = dict(enumerate(ranges))
    for at, (region, kind, formula, _, array) in enumerate(ranges) if constants else ():
        if formula is None or array or kind not in NUMERIC:
            continue
        for end in map(constants.get, _ends(region, axis)):
            if end is not None and end in found and _is_out_of_place(program, table, found[at], found[end].region):
                found[at] = _with(found[at], found.pop(end))
    return ranges if len(found) == len(ranges) else sorted(found.values(), key=lambda one: one.region)


def _ends(region: Region, axis: Axis) -> tuple[tuple[int, int, int, int], ...]:
    """The edges of what lies just before a region along an axis, and just after it."""
    _, top, left, bottom, right = region
    if axis is DOWN:
        return (top - 1, left, top - 1, right), (bottom + 1, left, bottom + 1, right)
    return (top, left - 1, bottom, left - 1), (top, right + 1, bottom, right + 1)


def _with(formulas: Range, constant: Range) -> Range:
    strays = sorted((*formulas.exceptions, Stray(constant.region, constant.type)), key=lambda stray: stray.region)
    return formulas._replace(region=formulas.region.hull(constant.region), exceptions=tuple(strays))


def _is_out_of_place(program: Program, table: Table, formulas: Range, cell: Region) -> bool:
    both = formulas.region.hull(cell)
    apart = (table.header, table.row_labels, *table.totals)
    return (
        _has_room(formulas.region.size + 1, formulas.exceptions)
        and not any(part and part.overlaps(both) for part in apart)
        and not _is_seed(program, table.axis, formulas, cell)
        and not _is_total(program, formulas.region, cell)
    )


def _has_room(size: int, strays: Sequence[Stray]) -> bool:
    filled = size - sum(stray.region.size for stray in strays if stray.type is None)
    return 1 + sum(stray.region.size for stray in strays if stray.type) <= STRAY_SHARE * filled


def _is_seed(program: Program, axis: Axis, formulas: Range, cell: Region) -> bool:
    """Whether the formulas read the cell, or each looks towards it along the list, as a recurrence does."""
    before = cell < formulas.region
    block = next(block for block in program.blocks_in(formulas.region) if block.pattern is formulas.formula)
    for read, image in program.images(block, formulas.region):
        offsets = [offset for offset, fixed in (read.rows if axis is DOWN else read.columns) if not fixed]
        looks = any(offset < 0 if before else offset > 0 for offset in offsets)
        if image.overlaps(cell) or (looks and read.sheet == cell.sheet and _beside(axis, image, formulas.region)):
            return True
    return False


def _beside(axis: Axis, image: Region, formulas: Region) -> bool:
    """Whether an image runs alongside the formulas, and is not some other list further up or down."""
    image, formulas = axis.upright(image), axis.upright(formulas)
    return image.top <= formulas.bottom and formulas.top <= image.bottom


def _is_total(program: Program, formulas: Region, cell: Region) -> bool:
    """Whether the cell is the sum of the others, as someone would type it."""
    sheet = program.workbook[cell.sheet]
    (value,), others = sheet.numbers[sheet.select(cell)], sheet.numbers[sheet.select(formulas)]
    return bool(others.any()) and isclose(value, sum(others.tolist()), rel_tol=ROUNDING)
