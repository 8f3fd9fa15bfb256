"""Rules for logical functions, and those that ask what a value is."""

from __future__ import annotations

from functools import partial

from ... import interval
from ... import kinds as k
from ... import value as v
from ...cells import SINGLE, Cells
from ...coercion import to_boolean, to_number
from ...interval import Interval
from ...value import Value
from ..table import rule
from .results import any_of, array, may_be_single, members, risk

TESTS = {
    "ISNUMBER": k.NUMBER,
    "ISTEXT": k.TEXT,
    "ISNONTEXT": (k.PROPER | k.ERRORS) & ~k.TEXT,
    "ISLOGICAL": k.BOOLEAN,
    "ISBLANK": k.BLANK,
    "ISERROR": k.ERRORS,
    "ISERR": k.ERRORS & ~k.NA,
    "ISNA": k.NA,
}
"""The kinds for which each test is true."""

_LOGICAL = k.NUMBER | k.BOOLEAN
_NOTHING_LOGICAL = v.failure(k.VALUE, "there may be no number or boolean to test")


def _test(kinds: int, value: Value) -> Value:
    return v.boolean(value.kinds & kinds, value.kinds & ~kinds & ~k.MARKS)


for _name, _kinds in TESTS.items():
    rule(_name)(partial(_test, _kinds))

rule("TRUE")(lambda: v.TRUE)
rule("FALSE")(lambda: v.FALSE)
rule("NA")(lambda: v.failure(k.NA, "NA() is called"))


@rule("NOT")
def _not(value: Value) -> Value:
    return v.boolean(value.kinds & k.FALSE, value.kinds & k.TRUE)


def _connective(deciding: int, *ranges: Cells) -> Value:
    """One `deciding` element settles the result. Text and blanks are skipped, unless they are given directly."""
    seen, settled, tested = 0, False, False
    for cells in ranges:
        counted = k.PROPER if may_be_single(cells) else _LOGICAL
        for part in cells.parts:
            truth = to_boolean(part.value.only(counted)).kinds & (k.BOOLEAN | k.VALUE)
            seen |= truth
            if part.fewest and not part.value.kinds & k.PROPER & ~_LOGICAL:
                tested, settled = True, settled or truth == deciding
    result = Value(deciding if settled else seen & k.BOOLEAN)
    return result if tested and not seen & k.VALUE else v.join(result, _NOTHING_LOGICAL)


rule("AND")(partial(_connective, k.FALSE))
rule("OR")(partial(_connective, k.TRUE))


@rule("XOR")
def _xor(*ranges: Cells) -> Value:
    return v.join(v.ANY_BOOLEAN, _connective(k.TRUE, *ranges))


def _parity(remainder: int, x: Interval) -> Value:
    found = {n % 2 for n in members(x) or (0, 1)}
    too_large = risk(x.magnitude > interval.EXACT_BELOW, k.NUM, "the number may be too large to be odd or even")
    return v.join(v.boolean(remainder in found, 1 - remainder in found), too_large)


rule("ISEVEN")(partial(_parity, 0))
rule("ISODD")(partial(_parity, 1))


@rule("N")
def _n(cells: Cells) -> Value | Cells:
    """Like T, it takes the first cell of a range, but each element of an array."""
    value = cells.value
    kept = v.join(to_number(value.only(~k.TEXT)), v.ZERO if value.kinds & k.TEXT else v.NOTHING)
    return array(kept, cells.shape.join(SINGLE))


@rule("T")
def _t(cells: Cells) -> Value | Cells:
    value = cells.value
    kept = v.join(value.only(k.TEXT | k.ERRORS), v.of("") if value.kinds & k.PROPER & ~k.TEXT else v.NOTHING)
    return array(kept, cells.shape.join(SINGLE))


def _of_each_place(result: Value, place: Cells) -> Value | Cells:
    """A reference comes with no value, so any value that the argument has is something else."""
    given = place.value
    refused = risk(given.kinds & (k.PROPER | k.ERRORS), k.VALUE | k.NA, "the argument may not be a reference")
    return array(any_of(result, given.only(k.ERRORS), refused), place.shape.join(SINGLE))


rule("ISFORMULA")(partial(_of_each_place, v.ANY_BOOLEAN))
rule("FORMULATEXT")(partial(_of_each_place, v.join(v.ANY_TEXT, v.failure(k.NA, "the cell may hold no formula"))))
