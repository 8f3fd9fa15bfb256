"""The type of every cell of a workbook, in bulk."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ...domains.type import Type, number_type
from ...formula import Region
from ...workbook.book import Workbook
from ...workbook.sheet import BOOLEAN, ERROR, NUMBER, TEXT, UNCALCULATED, Sheet

TYPE_CODES: Final = tuple(Type)

_OF_KIND = {UNCALCULATED: Type.UNKNOWN, NUMBER: Type.NUMBER, TEXT: Type.TEXT, BOOLEAN: Type.BOOLEAN, ERROR: Type.ERROR}
_CODE_OF_KIND = np.array([TYPE_CODES.index(_OF_KIND[kind]) for kind in sorted(_OF_KIND)], dtype=np.uint8)


def cell_types(
    workbook: Workbook, styles: NDArray[np.integer], inferred: Callable[[Sheet], Iterable[tuple[Region, Type]]]
) -> NDArray[np.uint8]:
    """For each cell an index into `TYPE_CODES`. `inferred` speaks for the formulas that have no saved result."""
    codes = _CODE_OF_KIND.take(np.concatenate([sheet.kinds for sheet in workbook.sheets]))
    start = 0
    for sheet in workbook.sheets if (codes == _CODE_OF_KIND[UNCALCULATED]).any() else ():
        own = codes[start : start + len(sheet)]
        start += len(sheet)
        for region, found in inferred(sheet):
            cells = sheet.select(region)
            own[cells] = np.where(sheet.kinds[cells] == UNCALCULATED, TYPE_CODES.index(found), own[cells])
    formats = np.array([TYPE_CODES.index(number_type(style.number_format)) for style in workbook.styles], np.uint8)
    return np.where(codes == TYPE_CODES.index(Type.NUMBER), formats.take(styles), codes)
