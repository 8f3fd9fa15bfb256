"""The type of every cell of a sheet, in bulk."""

from __future__ import annotations

from collections.abc import Iterable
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


def format_types(workbook: Workbook) -> NDArray[np.uint8]:
    """For each style, the code of the type that it gives a number."""
    return np.array([TYPE_CODES.index(number_type(style.number_format)) for style in workbook.styles], dtype=np.uint8)


def cell_types(sheet: Sheet, formats: NDArray[np.uint8], inferred: Iterable[tuple[Region, Type]]) -> NDArray[np.uint8]:
    """For each cell an index into `TYPE_CODES`. `inferred` speaks for the formulas that have no saved result."""
    codes = _CODE_OF_KIND[sheet.kinds]
    for region, found in inferred:
        cells = sheet.select(region)
        codes[cells] = np.where(sheet.kinds[cells] == UNCALCULATED, TYPE_CODES.index(found), codes[cells])
    return np.where(codes == TYPE_CODES.index(Type.NUMBER), formats[sheet.styles], codes)
