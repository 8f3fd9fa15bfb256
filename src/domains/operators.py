"""Excel's operators on abstract values, and what a comparison that came out one way says of its operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Final

from . import constant, interval
from . import kinds as k
from . import value as v
from .coercion import spelled, to_number
from .interval import Interval
from .value import Value

DIVISION_BY_ZERO = v.failure(k.DIV0, "the divisor can be zero or blank")
_NO_POWER = v.failure(k.NUM, "a power of zero or of a negative number may not exist")

_EMPTY = k.BLANK | k.EMPTY_TEXT

COMPARED_TO = 1e-14
"""Numbers this close, relatively, may compare as equal: Excel compares 15 digits."""

LESS: Final = 1
EQUAL: Final = 2
GREATER: Final = 4
ORDERS: Final = {"<": LESS, "=": EQUAL, ">": GREATER, "<=": LESS | EQUAL, ">=": GREATER | EQUAL, "<>": LESS | GREATER}


def _arithmetic(apply: Callable[[Interval, Interval], Value], a: Value, b: Value) -> Value:
    if a.kinds == b.kinds == k.NUMBER and a.number and b.number:
        return apply(a.number, b.number)
    a, b = to_number(a), to_number(b)
    carried = v.carry(v.NOTHING, a, b)  # first, so that an error keeps the reason from where it began
    return v.join(carried, apply(a.number, b.number)) if a.number and b.number else carried


def _quotient(a: Interval, b: Interval) -> Value:
    result = v.number(interval.divide(a, b))
    return v.join(result, DIVISION_BY_ZERO) if b.zero else result


def _power(base: Interval, exponent: Interval) -> Value:
    result = v.number(interval.power(base, exponent))
    if base.zero and exponent.low < 0:
        result = v.join(result, DIVISION_BY_ZERO)
    huge = exponent.magnitude > 1e9  # Excel refuses some of these, though the result would fit
    if (base.zero and exponent.zero) or (base.low < 0 and not exponent.whole) or huge:
        result = v.join(result, _NO_POWER)
    if exponent.low < 0 and result.number and result.number.zero:  # it works out the reciprocal, which overflows
        result = v.join(result, v.failure(k.OVERFLOW, "overflow"))
    if exponent.low < 0 and result.kinds & k.OVERFLOW:  # or divides by a power that underflowed
        result = v.join(result, DIVISION_BY_ZERO)
    return result


def negate(a: Value) -> Value:
    a = to_number(a)
    return v.carry(v.number(a.number and interval.negate(a.number)), a)


def percent(a: Value) -> Value:
    return _arithmetic(_quotient, a, v.of(100.0))


def concatenate(a: Value, b: Value) -> Value:
    if not (a.kinds & k.PROPER and b.kinds & k.PROPER):
        return v.carry(v.NOTHING, a, b)
    can_be_empty = a.kinds & _EMPTY and b.kinds & _EMPTY
    return v.carry(_joined(spelled(a), spelled(b), bool(can_be_empty)), a, b)


@lru_cache(maxsize=4096)
def _joined(a: constant.Texts, b: constant.Texts, can_be_empty: bool) -> Value:
    result = v.text(constant.concatenate(a, b))
    return result if can_be_empty else result.only(k.FILLED_TEXT)


def compare(orders: int, a: Value, b: Value) -> Value:
    possible = order(a, b)
    return v.carry(v.boolean(possible & orders, possible & ~orders), a, b)


def order(a: Value, b: Value) -> int:
    """How `a` can stand to `b`. Nothing is coerced: numbers come before texts, and texts before booleans."""
    if a.kinds == b.kinds == k.NUMBER and a.number and b.number:
        return _order_of_numbers(a.number, b.number)
    if a.kinds & k.BLANK:
        alike = EQUAL if b.kinds & k.BLANK else 0
        others = (order(blank, b.only(kinds)) for kinds, blank in _BLANK_AS if b.kinds & kinds)
        for found in (*others, order(a.only(~k.BLANK), b)):
            alike |= found
        return alike
    if b.kinds & k.BLANK:
        return mirrored(order(b, a))
    possible = _order_of_numbers(a.number, b.number) if a.number and b.number else 0
    if a.kinds & k.FILLED_TEXT and b.kinds & k.FILLED_TEXT:
        possible |= _order_of_texts(a.texts, b.texts)
    mine, theirs = a.kinds & k.PROPER, b.kinds & k.PROPER
    if mine != k.NUMBER or theirs != k.NUMBER:
        ranks = [[rank for rank, kind in enumerate(_RANKED) if kinds & kind] for kinds in (mine, theirs)]
        if ranks[0] and ranks[1]:
            possible |= LESS * (ranks[0][0] < ranks[1][-1]) | GREATER * (ranks[0][-1] > ranks[1][0])
            possible |= EQUAL * bool(mine & theirs & (k.EMPTY_TEXT | k.BOOLEAN))
    return possible


_RANKED = (k.NUMBER, k.EMPTY_TEXT, k.FILLED_TEXT, k.FALSE, k.TRUE)
_BLANK_AS = ((k.NUMBER, v.ZERO), (k.TEXT, v.of("")), (k.BOOLEAN, v.FALSE))


def mirrored(orders: int) -> int:
    return orders & EQUAL | (orders & LESS) << 2 | (orders & GREATER) >> 2


def _order_of_numbers(a: Interval, b: Interval) -> int:
    if interval.ZERO in (a, b):
        equal = a.zero and b.zero
    else:
        equal = a.low <= b.high + COMPARED_TO * abs(b.high) and b.low - COMPARED_TO * abs(b.low) <= a.high
    return LESS * (a.low < b.high) | EQUAL * equal | GREATER * (a.high > b.low)


def _order_of_texts(a: constant.Texts, b: constant.Texts) -> int:
    """Collation is the locale's affair, so only plain ASCII is ever called unequal."""
    if a is None or b is None or not all(text.isascii() and text.isprintable() for text in a | b):
        return LESS | EQUAL | GREATER
    if len(a) == 1 and a == b:
        return EQUAL
    return LESS | GREATER | EQUAL * bool({text.lower() for text in a} & {text.lower() for text in b})


def given_order(a: Value, orders: int, b: Value) -> Value:
    """The part of `a` that can stand to some of `b` in one of these orders."""
    kinds = [kind for kind in (*_RANKED, k.BLANK) if a.kinds & kind]
    a = a.only(sum(kind for kind in kinds if order(a.only(kind), b) & orders))
    bound = to_number(b.only(k.NUMBER | k.BLANK)).number
    if a.number is None or bound is None or (b.kinds & (k.TEXT | k.BOOLEAN) and orders & LESS):
        return a
    near = interval.about(bound.low, bound.high, COMPARED_TO)
    low, high = -interval.LARGEST if orders & LESS else near.low, interval.LARGEST if orders & GREATER else near.high
    zero = orders & order(v.ZERO, Value(k.NUMBER, bound))
    return a.narrowed(interval.clip(a.number, low, high, zero=bool(zero)))


BINARY: Final[dict[str, Callable[[Value, Value], Value]]] = {
    "+": partial(_arithmetic, lambda a, b: v.number(interval.add(a, b))),
    "-": partial(_arithmetic, lambda a, b: v.number(interval.subtract(a, b))),
    "*": partial(_arithmetic, lambda a, b: v.number(interval.multiply(a, b))),
    "/": partial(_arithmetic, _quotient),
    "^": partial(_arithmetic, _power),
    "&": concatenate,
    **{operator: partial(compare, orders) for operator, orders in ORDERS.items()},
}
UNARY: Final[dict[str, Callable[[Value], Value]]] = {"-": negate, "%": percent}
