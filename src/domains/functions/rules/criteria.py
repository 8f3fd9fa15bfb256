"""Rules for folds over only some cells of a range: those that meet criteria, or are not hidden.

Which cells those are is not worked out: any of them may be left out. That the ranges are references, and of one
shape, is a matter of places, which the interpreter checks.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ... import kinds as k
from ... import value as v
from ...cells import ANY_SHAPE, SINGLE, Cells, Part
from ...coercion import to_number
from ...interval import Interval
from ...value import Value
from ..table import rule
from .aggregates import FOLDS, count, median
from .results import among, any_of, array, may_be_single, members, wholes

_NUMBERED = dict(enumerate(FOLDS, 1))
_SKIPPING_ERRORS = (2, 3, 6, 7)  # among the options of AGGREGATE
_NO_SUCH_FOLD = v.failure(k.VALUE, "the function's number may be out of range")


def _of_some(name: str, *ranges: Cells, errors: bool = True) -> Value:
    """A fold of any of the cells. An error among them is the result, unless they are only counted."""
    some = [replace(cells, parts=[Part(part.value, 0, part.most) for part in cells.parts]) for cells in ranges]
    result = FOLDS[name](*some)
    if not errors or name.startswith("COUNT"):
        return result
    return v.carry(result, *[part.value for cells in ranges for part in cells.parts])


def _one_criterion(name: str, tested: Cells, _criterion: Value, folded: Cells | None = None) -> Value:
    return _of_some(name, folded or tested)


def _criteria(name: str, folded: Cells, *_pairs: Cells | Value) -> Value:
    return _of_some(name, folded)


for _name in ("SUM", "AVERAGE"):
    rule(f"{_name}IF")(partial(_one_criterion, _name))
for _name in ("SUM", "AVERAGE", "MAX", "MIN"):
    rule(f"{_name}IFS")(partial(_criteria, _name))

rule("COUNTIF", "COUNTIFS")(lambda tested, *_rest: wholes(0, tested.shape.size.most))
rule("COUNTBLANK")(partial(count, k.BLANK | k.EMPTY_TEXT, 0))


@rule("SUBTOTAL")
def _subtotal(number: Interval, *ranges: Cells) -> Value | None:
    numbers = members(number)
    if numbers is None:
        return None
    names = [_NUMBERED.get(n - 100 if n > 100 else n) for n in numbers]
    return v.join_all(_of_some(name, *ranges) if name else _NO_SUCH_FOLD for name in names)


@rule("AGGREGATE")
def _aggregate(number: Interval, options: Interval, *arrays: Cells) -> Value | Cells | None:
    numbers = members(number)
    if numbers is None:
        return None
    skips = among(options, _SKIPPING_ERRORS)
    held = v.join_all(cells.value for cells in arrays)
    results = [
        v.failure(k.VALUE, "AGGREGATE may be given an array where it takes a reference, or an unknown option"),
        held.only(k.ERRORS) if not skips or any(map(may_be_single, arrays)) else v.NOTHING,
    ]
    for n in numbers:
        if n in _NUMBERED:
            results.append(_of_some(_NUMBERED[n], *arrays, errors=False))
        else:
            results.append(_order_statistic(n, *arrays[: None if n < _LARGE else 1]))
    many = max(numbers) >= _LARGE and any(cells.shape != SINGLE for cells in arrays[1:])
    return array(any_of(*results, held.only(k.ERRORS) if many else v.NOTHING), ANY_SHAPE if many else SINGLE)


_MODE, _LARGE, _SMALL = 13, 14, 15


def _order_statistic(number: int, *arrays: Cells) -> Value:
    held = v.join_all(to_number(c.value).only(k.NUMBER) if may_be_single(c) else c.value.only(k.NUMBER) for c in arrays)
    missing = v.failure(k.NUM | (k.NA if number == _MODE else 0), "there may be no number of that rank")
    if number in (_MODE, _LARGE, _SMALL):
        return v.join(held, missing)
    return v.join(median(Cells.filled(held, ANY_SHAPE)), missing)


def _of_database(fold: Callable[..., Value], database: Cells, field: Value, criteria: Cells) -> Value:
    """Errors in any of the three can come through, and DCOUNT without a field counts records."""
    errors = any_of(database.value, field, criteria.value).only(k.ERRORS)
    return any_of(fold(database), errors, v.failure(k.VALUE, "the field or the criteria may not fit the database"))


for _name in FOLDS:
    _fold = partial(_of_some, _name) if "COUNT" not in _name else lambda cells: wholes(0, cells.shape.rows.most)
    rule(f"D{_name}")(partial(_of_database, _fold))
