"""Conditions on a field, such as `Region = North` and `Date >= 2024-03-01`."""

from __future__ import annotations

import operator
import re
from typing import NamedTuple

from ...workbook.sheet import NUMBER, UNCALCULATED
from .literals import Literal, Mask, QueryError, spelled
from .records import BLANK, Field, Records, UnknownField

_OPERATOR = re.compile(r"<=|>=|<>|!=|==|!~|[=<>~]|\scontains\s")
_SPELLINGS = {"==": "=", "<>": "!=", "contains": "~"}
_ORDERS = {"<": (operator.lt, 0), "<=": (operator.le, 1), ">": (operator.gt, 1), ">=": (operator.ge, 0)}
"""Each with the end of a literal's span that it is compared with."""


class Condition(NamedTuple):
    field: Field
    holds: Mask
    unfit: Mask
    """The records whose cell could not be compared."""


def condition(records: Records, text: str) -> Condition:
    """A field's name may itself hold a sign, so each sign is tried as the operator, from the last."""
    refusals = []
    for sign in reversed(list(_OPERATOR.finditer(text))):
        try:
            field = records.field(text[: sign.start()])
        except UnknownField as error:
            refusals.append(error)
            continue
        literal = Literal.read(text[sign.end() :], records.model.workbook.date1904)
        return _compare(records, field, _SPELLINGS.get(sign[0].strip(), sign[0]), literal)
    raise (
        refusals[-1]
        if refusals
        else QueryError(f"{text!r} is not COLUMN OP VALUE; OP is = != < <= > >= or ~ (contains)")
    )


def _compare(records: Records, field: Field, sign: str, literal: Literal) -> Condition:
    kinds, numbers, strings, span = field.kinds, field.numbers, records.sheet.strings, literal.span
    if sign in _ORDERS:
        if span is None:
            raise QueryError(f"{sign} takes one number or ISO date, not {literal.text!r}; give each condition apart")
        order, end = _ORDERS[sign]
        return Condition(field, (kinds == NUMBER) & order(numbers, span[end]), (kinds != NUMBER) & (kinds != BLANK))
    unfit = kinds == UNCALCULATED
    if sign.endswith("~"):
        holds = spelled(kinds, numbers, strings, lambda text: literal.text in text)
        unfit |= kinds == NUMBER
    else:
        holds = spelled(kinds, numbers, strings, literal.text.__eq__) | ((kinds == BLANK) & (not literal.text))
        if span:
            holds |= (kinds == NUMBER) & (numbers >= span[0]) & (numbers <= span[1])
    return Condition(field, (~holds if sign.startswith("!") else holds) & ~unfit, unfit)
