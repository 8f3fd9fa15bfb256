"""Groups of records, and what each group's numbers come to."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...workbook.sheet import NUMBER, TEXT, UNCALCULATED
from .literals import folded
from .records import BLANK, Field

Indexes = NDArray[np.intp]

COUNTS = ("count", "distinct")
FUNCTIONS = ("sum", "avg", "min", "max", "median", *COUNTS)


def ranks(field: Field, chosen: Indexes, strings: Sequence[str]) -> Indexes:
    """For the chosen records, numbers from 0 that sort as their values do. Texts that fold alike are equal."""
    kinds, numbers = field.kinds[chosen], field.numbers[chosen]
    texts = kinds == TEXT
    codes, places = np.unique(numbers[texts].astype(np.intp), return_inverse=True)
    words = np.array([folded(strings[code]) for code in codes.tolist()], dtype=object)
    numbers[texts] = np.unique(words, return_inverse=True)[1][places]
    numbers[kinds == UNCALCULATED] = 0
    return combined(kinds.astype(np.intp), np.unique(numbers, return_inverse=True)[1])


def combined(major: Indexes, minor: Indexes) -> Indexes:
    """The ranks of pairs of ranks."""
    return np.unique(major * (minor.max(initial=0) + 1) + minor, return_inverse=True)[1]


def aggregate(
    function: str, field: Field, chosen: Indexes, groups: Indexes, size: int, strings: Sequence[str]
) -> NDArray[np.float64]:
    """One number for each of `size` groups; `groups` has each chosen record's. NaN where there is no answer."""
    kinds = field.kinds[chosen]
    used = kinds != BLANK if function in COUNTS else kinds == NUMBER
    own, numbers = groups[used], field.numbers[chosen][used]
    counts = np.bincount(own, minlength=size)
    if function == "count":
        result = counts.astype(np.float64)
    elif function == "distinct":
        firsts = np.unique(combined(own, ranks(field, chosen[used], strings)), return_index=True)[1]
        result = np.bincount(own[firsts], minlength=size).astype(np.float64)
    elif function == "sum":
        result = np.bincount(own, numbers, size).astype(np.float64)
    elif function == "avg":
        result = np.bincount(own, numbers, size) / np.where(counts, counts, np.nan)
    else:
        ordered = np.append(numbers[np.lexsort((numbers, own))], np.nan)
        first = np.where(counts, counts.cumsum() - counts, -1)
        last = first + np.maximum(counts - 1, 0)
        middle = (ordered[(first + last) // 2] + ordered[(first + last + 1) // 2]) / 2
        result = {"min": ordered[first], "max": ordered[last], "median": middle}[function]
    result[groups[kinds == UNCALCULATED]] = np.nan
    return result
