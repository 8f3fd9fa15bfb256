"""Rules for functions that fold ranges to one number. Each holds provided that no cell is an error."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from ... import interval
from ... import kinds as k
from ... import value as v
from ...cells import Cells
from ...coercion import to_number
from ...interval import Interval
from ...value import Value
from ..table import rule
from .results import ONE, aligned, any_of, exp, hull, inside, may_be_single, risk, wholes

Terms = list[tuple[Interval, int, int]]
"""Numbers, each with the fewest and the most cells that hold them."""

_TWO = interval.exactly(2.0)
_OVERFLOW = v.failure(k.OVERFLOW, "overflow")


def _terms(ranges: Sequence[Cells]) -> Terms:
    return [term for cells in ranges for term in cells.numbers()]


def _fewest(terms: Terms) -> int:
    return sum([fewest for _, fewest, _ in terms])


def _most(terms: Terms) -> int:
    return sum([most for _, _, most in terms])


def _hull(terms: Terms) -> Interval | None:
    return hull([numbers for numbers, _, _ in terms])


def _blend(terms: Terms) -> Value:
    """Any weighted mean of some numbers."""
    numbers = _hull(terms)
    if numbers is None:
        return v.NOTHING
    error = interval.LIBRARY_ROUNDING + interval.ROUNDING * _most(terms)
    return v.number(interval.about(numbers.low, numbers.high, error))


def total(*ranges: Cells) -> Value:
    return v.number(interval.total(_terms(ranges)))


@rule("SUMSQ")
def _sum_of_squares(*ranges: Cells) -> Value:
    squares = [(v.number(interval.power(x, _TWO)), fewest, most) for x, fewest, most in _terms(ranges)]
    summed = interval.total((square.number, fewest, most) for square, fewest, most in squares if square.number)
    return v.carry(v.number(summed), *(square for square, _, _ in squares))


def average(*ranges: Cells) -> Value:
    terms = _terms(ranges)
    overflows = sum([numbers.magnitude * most for numbers, _, most in terms]) > interval.LARGEST
    none = risk(not _fewest(terms), k.DIV0, "there may be no number to average")
    return any_of(_blend(terms), none, _OVERFLOW if overflows else v.NOTHING)


def extreme(greatest: bool, *ranges: Cells) -> Value:
    """MAX and MIN, which are 0 where there is no number."""
    terms = _terms(ranges)
    numbers, sure = _hull(terms), [x for x, fewest, _ in terms if fewest]
    if numbers is None or not sure:
        return v.join(v.number(numbers), v.ZERO)
    if greatest:
        return v.number(interval.clip(numbers, low=max([x.low for x in sure])))
    return v.number(interval.clip(numbers, high=min([x.high for x in sure])))


def product(*ranges: Cells) -> Value:
    """Sizes are added up as logarithms. Any order of the factors may overflow, or underflow, on the way."""
    terms = _terms(ranges)
    sizes = [(math.log(x.least), math.log(x.magnitude), fewest, most) for x, fewest, most in terms if x.magnitude]
    if not sizes or any(fewest and not x.magnitude for x, fewest, _ in terms):
        return (
            v.join(v.ZERO, _OVERFLOW)
            if exp(sum(max(high, 0) * most for _, high, _, most in sizes)) == math.inf
            else v.ZERO
        )
    error = interval.LIBRARY_ROUNDING * (1000 + _most(terms))
    least = exp(sum(min(low * fewest, low * most) for low, _, fewest, most in sizes) - error)
    greatest = exp(sum(max(high * fewest, high * most) for _, high, fewest, most in sizes) + error)
    overflows = exp(sum(max(high, 0) * most for _, high, _, most in sizes) + error) == math.inf
    underflows = exp(sum(min(low, 0) * most for low, _, _, most in sizes) - error) < interval.SMALLEST
    numbers = interval.between(
        -greatest if any(x.low < 0 for x, _, _ in terms) else 0.0,
        greatest,
        whole=all(x.whole for x, _, _ in terms),
        zero=underflows or not _fewest(terms) or any(x.zero for x, _, _ in terms),
        least=min(least, interval.LARGEST),
    )
    return v.join(v.number(numbers), _OVERFLOW if overflows else v.NOTHING)


@rule("SUMPRODUCT")
def _sum_of_products(*arrays: Cells) -> Value | None:
    """What is not a number counts as 0 in an array, but alone it may be coerced or refused."""
    alone = [cells.value.kinds for cells in arrays if may_be_single(cells)]
    if any(kinds & (k.TEXT | k.BOOLEAN) for kinds in alone):
        return None
    misfit = not aligned(*arrays) or any(kinds & k.BLANK for kinds in alone)
    result = risk(misfit, k.VALUE, "the arrays of SUMPRODUCT may differ in shape")
    term = ONE
    for value in (cells.value for cells in arrays):
        factor = v.join(value.only(k.NUMBER), v.ZERO if value.kinds & k.PROPER & ~k.NUMBER else v.NOTHING).number
        step = v.number(factor and interval.multiply(term, factor))
        result, term = v.carry(result, step), step.number or interval.ZERO
    size = arrays[0].shape.size
    return v.join(v.number(interval.total([(term, size.fewest, size.most)])), result)


def spread(sample: bool, root: bool, *ranges: Cells) -> Value:
    """No variance exceeds the square of the numbers' range."""
    terms = _terms(ranges)
    numbers = _hull(terms) or interval.ZERO
    width = numbers.high - numbers.low + numbers.magnitude * 1e-6  # older versions lose half the digits
    overflows = numbers.magnitude * numbers.magnitude * 4 * _most(terms) > interval.LARGEST
    return any_of(
        v.number(interval.between(0, width if root else width * width)) if _most(terms) > sample else v.NOTHING,
        risk(_fewest(terms) <= sample, k.DIV0, "there may be too few numbers to have a spread"),
        _OVERFLOW if overflows else v.NOTHING,
    )


@rule("MEDIAN")
def median(*ranges: Cells) -> Value:
    terms = _terms(ranges)
    huge = any(term.magnitude > interval.LARGEST / 2 for term, _, _ in terms)  # the middle two may be added
    missing = risk(not _fewest(terms), k.NUM, "there may be no number to choose from")
    return v.join_all([_blend(terms), missing, risk(huge, k.OVERFLOW, "overflow")])


def _quantile(last: int, cells: Cells, place: Interval) -> Value | None:
    return median(cells) if inside(place, 0, last) and not may_be_single(cells) else v.join(median(cells), _NO_QUANTILE)


_NO_QUANTILE = v.failure(k.NUM | k.VALUE, "the quantile may not exist")
rule("PERCENTILE", "PERCENTILE.INC")(partial(_quantile, 1))
rule("QUARTILE", "QUARTILE.INC")(partial(_quantile, 4))
rule("PERCENTILE.EXC", "QUARTILE.EXC", "TRIMMEAN")(lambda cells, _place: v.join(median(cells), _NO_QUANTILE))


@rule("LARGE", "SMALL")
def _ranked(cells: Cells, place: Interval) -> Value:
    terms = cells.numbers()
    missing = risk(not inside(place, 1, _fewest(terms)), k.NUM, "there may be no number of that rank")
    return v.join(v.number(_hull(terms)), missing)


@rule("MODE", "MODE.SNGL")
def _mode(*arrays: Cells) -> Value | None:
    if any(map(may_be_single, arrays)):
        return None
    return v.join(v.number(_hull(_terms(arrays))), v.failure(k.NA, "it may be that no number repeats"))


def _rank(whole: bool, _number: Interval, cells: Cells, _ascending: Value = v.FALSE) -> Value:
    places = interval.between(1.0, float(max(cells.how_many(k.NUMBER).most, 1)), whole=whole)
    absent = v.failure(k.NA, "the number may not be in the list that it is ranked in")
    return any_of(v.number(places), absent, cells.value.only(k.ERRORS))


rule("RANK", "RANK.EQ")(partial(_rank, True))
rule("RANK.AVG")(partial(_rank, False))


def count(kinds: int, directly: int, *ranges: Cells) -> Value:
    """How many cells are of some kinds. A value that is given directly may also count if it is of others."""
    fewest = sum([cells.how_many(kinds).fewest for cells in ranges])
    return wholes(fewest, sum([cells.how_many(kinds | directly * may_be_single(cells)).most for cells in ranges]))


def _counting_all(name: str, *ranges: Cells) -> Value:
    """In the functions that end in A, text counts as 0 and a boolean as 0 or 1. Arrays may skip either."""

    def counted(value: Value) -> Value:
        return any_of(value, to_number(value.only(k.BOOLEAN)), v.ZERO if value.kinds & k.TEXT else v.NOTHING)

    return FOLDS[name](*(replace(c, parts=[replace(p, value=counted(p.value)) for p in c.parts]) for c in ranges))


FOLDS: dict[str, Callable[..., Value]] = {
    "AVERAGE": average,
    "COUNT": partial(count, k.NUMBER, k.PROPER),
    "COUNTA": partial(count, (k.PROPER | k.ERRORS) & ~k.BLANK, k.BLANK),
    "MAX": partial(extreme, True),
    "MIN": partial(extreme, False),
    "PRODUCT": product,
    "STDEV": partial(spread, True, True),
    "STDEVP": partial(spread, False, True),
    "SUM": total,
    "VAR": partial(spread, True, False),
    "VARP": partial(spread, False, False),
}
"""In the order in which SUBTOTAL and AGGREGATE number them."""

for _name, _fold in FOLDS.items():
    rule(_name)(_fold)
for _name in ("STDEV", "VAR"):
    rule(f"{_name}.S")(FOLDS[_name])
    rule(f"{_name}.P")(FOLDS[f"{_name}P"])
for _name in ("AVERAGE", "MAX", "MIN", "STDEV", "STDEVP", "VAR", "VARP"):
    rule(f"{_name}A")(partial(_counting_all, _name))
