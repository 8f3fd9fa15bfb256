"""Rules for logical functions and tests of kind."""

from __future__ import annotations

from functools import partial

from .. import kinds as k
from .. import value as v
from ..value import Value
from .table import rule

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


def _test(kinds: int, value: Value) -> Value:
    return v.boolean(value.kinds & kinds, value.kinds & ~kinds & ~k.MARKS)


for _name, _kinds in TESTS.items():
    rule(_name)(partial(_test, _kinds))


@rule("NOT")
def _not(value: Value) -> Value:
    return v.boolean(value.kinds & k.FALSE, value.kinds & k.TRUE)
