"""Rules for finding a position in a list. Unsorted data can give any position, so none is ruled out."""

from __future__ import annotations

from ... import interval
from ... import kinds as k
from ... import value as v
from ...cells import Cells
from ...interval import Interval
from ...value import Value
from ..table import rule
from .results import LONGEST_KEY, ONE, among, any_of, longest, may_be_single, risk, wholes

NOT_FOUND = v.failure(k.NA, "the lookup may find nothing")
LONG_KEY = v.failure(k.VALUE, "the key or criterion may be longer than 255 characters")
_NOT_A_LIST = v.failure(k.VALUE, "what is searched may not be a row or a column")


def _position(table: Cells) -> Value:
    """Errors in a list are skipped, but one that stands in for the whole list is the result."""
    found = v.join(wholes(1, max(table.shape.rows.most, table.shape.columns.most)), NOT_FOUND)
    return any_of(found, table.value.only(k.ERRORS), _NOT_A_LIST) if may_be_single(table) else found


@rule("MATCH", defaults=True)
def _match(key: Value, table: Cells, _order: Interval = ONE) -> Value:
    return v.join(_position(table), LONG_KEY if longest(key) > LONGEST_KEY else v.NOTHING)


@rule("XMATCH", defaults=True)
def _match_by_modes(key: Value, table: Cells, matching: Interval = interval.ZERO, searching: Interval = ONE) -> Value:
    """A pattern can be malformed, and cannot go with a binary search."""
    plain = among(matching, (-1, 0, 1)) and among(searching, (-2, -1, 1, 2))
    return any_of(
        _position(table),
        key.only(k.ERRORS),
        _NOT_A_LIST if table.shape.rows.most > 1 and table.shape.columns.most > 1 else v.NOTHING,
        risk(not plain, k.VALUE, "the lookup's modes may not be valid, or its pattern malformed"),
    )
