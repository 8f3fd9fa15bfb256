"""Every rule is monotone, takes any abstract argument without failing, and is strict in bottom."""

import random

import pytest
from msgspec.structs import astuple, replace
from sheetlattice.domains import interval
from sheetlattice.domains import kinds as k
from sheetlattice.domains import value as v
from sheetlattice.domains.cells import Cells, Part, Shape, Size
from sheetlattice.domains.functions import RULES, Role, function, transfer
from sheetlattice.formula import ErrorValue

TRIALS = 60

NUMBERS = [0, 0, 1, 1, 2, 3, 4, 9, 12, 14, -1, -3, 0.05, 0.5, 2.5, -0.5, -7.25, 60, 109, 2024, 45000.75, 3e6]
EXTREMES = [1e15, -1e15, 1e-20, 1e-300, 1e200, -1e200, interval.LARGEST, -interval.LARGEST]
OTHERS = ["", "a", "Ab c", "12", "0", "d", "é", True, False, None, ErrorValue.NA]


def scalar(rng, numeric):
    pool = rng.choices([NUMBERS, EXTREMES, OTHERS], [12 if numeric else 2, 1, 1 if numeric else 6])[0]
    return v.of(rng.choice(pool))


def wider(rng, value, numeric):
    more = rng.choices([v.NOTHING, scalar(rng, numeric), v.ANY_NUMBER, v.ANY_TEXT], [10, 10, 1, 1])[0]
    return v.join(value, more)


def pair(rng, role):
    """An argument, and one that admits more."""
    numeric = role not in (Role.TEXT, Role.VALUE, Role.ANYTHING)
    if role.single:
        value = scalar(rng, numeric)
        return value, wider(rng, value, numeric)
    rows, columns = rng.choice([(1, 1), (3, 1), (3, 1), (1, 3), (3, 3)])
    values = [scalar(rng, numeric) for _ in range(rows)]
    exact = Cells([Part(value, columns, columns) for value in values], Shape.exactly(rows, columns))
    if rng.random() < 0.7:
        return exact, replace(exact, parts=[Part(wider(rng, value, numeric), columns, columns) for value in values])
    return exact, Cells.filled(wider(rng, exact.value, numeric), Shape(Size(1, rows + 2), Size(1, columns)))


def included(a, b):
    """The order on values, but for the last digits of bounds, which depend on the order of a sum."""
    if isinstance(a, Cells) and not (isinstance(b, Cells) and b.shape.join(a.shape) == b.shape):
        return False
    a, b = (x.value if isinstance(x, Cells) else x for x in (a, b))
    if b.number:
        low, high, least, zero, whole = astuple(b.number)
        ends = interval.about(low, high, 1e-9)
        b = replace(b, number=interval.Interval(ends.low, ends.high, least * (1 - 1e-9), zero, whole))
    return v.VALUES.leq(a, replace(b, kinds=b.kinds | (k.OVERFLOW if b.kinds & k.NUM else 0)))


def calls(name, trials=TRIALS):
    rng, row = random.Random(name), function(name)
    for _ in range(trials):
        count = rng.randint(row.required, len(row.parameters)) + row.repeated * rng.randint(0, 1)
        pairs = [pair(rng, row.role(place)) for place in range(count)]
        yield [narrow for narrow, _ in pairs], [wide for _, wide in pairs]


@pytest.mark.parametrize("name", sorted(RULES))
def test_a_rule_is_monotone(name):
    for narrow, wide in calls(name):
        result = transfer(function(name), narrow)
        assert (result.value if isinstance(result, Cells) else result).kinds, narrow
        assert included(result, transfer(function(name), wide)), (narrow, wide)


@pytest.mark.parametrize("name", ["SUM", "COUNT", "AVERAGE", "MAX", "AND", "SUMPRODUCT"])
def test_a_range_that_is_not_yet_known_gives_nothing(name):
    pending = Cells([Part(v.of(1.0), 2, 2), Part(v.NOTHING, 1, 1)], Shape.exactly(3, 1))
    assert transfer(function(name), [pending]) == v.NOTHING


def test_cells_that_may_not_be_in_the_range_do_not_hold_a_sum_back():
    growing = Cells([Part(v.of(1.0), 1, 1), Part(v.NOTHING, 0, 9)], Shape(Size(1, 10), Size(1, 1)))
    assert transfer(function("SUM"), [growing]) == v.of(1.0)
