"""The abstract value of a cell: the reduced product of its kinds, an interval and a set of texts."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, Self

from msgspec import Struct
from msgspec.structs import replace

from ..formula import ErrorValue, Region, Scalar
from ..lattice import Lattice
from . import constant, interval
from . import kinds as k
from .constant import NO_TEXTS, Texts
from .interval import Interval


class Reason(Struct, frozen=True, cache_hash=True):
    """Why a value may be some error, or is not known, and in which cells that began."""

    bits: int
    cause: str
    region: Region | None = None
    """None until the formula in which it arose is finished."""

    @property
    def kinds(self) -> frozenset[str]:
        return k.names(self.bits)

    def __str__(self) -> str:
        what = "unknown" if self.bits & k.UNKNOWN else " or ".join(sorted(self.kinds)) or "loose bounds"
        return f"{what}: {self.cause}" + (f", at {self.region}" if self.region else "")


class Facts(Protocol):
    """What the added domains know of a value."""

    def join(self, other: Self) -> Self: ...

    def widen(self, new: Self) -> Self: ...

    def undescribed(self) -> Self:
        """The facts of a number that no added domain was told about."""
        ...


class Value(Struct, frozen=True, cache_hash=True):
    kinds: int
    number: Interval | None = None
    """Present exactly when the kinds have `NUMBER`."""
    texts: Texts = NO_TEXTS
    """The texts that `FILLED_TEXT` stands for."""
    reasons: tuple[Reason, ...] = ()
    facts: Facts | None = None

    @property
    def signature(self) -> int:
        """Its kinds and the signs of its numbers. A segment lasts while this stays the same."""
        number = self.number
        signs = 0 if number is None else (number.low < 0) | number.zero << 1 | (number.high > 0) << 2
        return self.kinds << 3 | signs

    def only(self, kinds: int) -> Value:
        """The part that is of these kinds. Marks stay."""
        kept = self.kinds & (kinds | k.MARKS)
        if kept == self.kinds:
            return self
        reasons = self.reasons if kept & k.CARRIED else ()
        if reasons and self.kinds & k.CARRIED & ~kept:
            reasons = tuple([Reason(r.bits & kept, r.cause, r.region) for r in reasons if r.bits & kept])
        return Value(
            kept,
            self.number if kept & k.NUMBER else None,
            self.texts if kept & k.FILLED_TEXT else NO_TEXTS,
            reasons,
            self.facts if kept & k.PROPER else None,  # or the errors of a condition would lend its unit to the branches
        )

    def narrowed(self, number: Interval | None) -> Value:
        """The same but for its numbers, which are some of those it had."""
        return self.only(~k.NUMBER) if number is None else replace(self, number=number)

    def admits(self, scalar: Scalar | None) -> bool:
        """Whether a concrete value lies in it. None is a blank."""
        match scalar:
            case float() | int() if not isinstance(scalar, bool):
                return self.number is not None and self.number.admits(scalar)
            case str() if scalar:
                return bool(self.kinds & k.FILLED_TEXT) and (self.texts is None or scalar in self.texts)
            case ErrorValue.NUM:
                return bool(self.kinds & (k.NUM | k.OVERFLOW))
        return bool(self.kinds & of(scalar).kinds)


NOTHING = Value(0)
BLANK = Value(k.BLANK)
TRUE, FALSE, ANY_BOOLEAN = Value(k.TRUE), Value(k.FALSE), Value(k.BOOLEAN)
ZERO = Value(k.NUMBER, interval.ZERO)
ANY_NUMBER = Value(k.NUMBER, interval.ANY)
ANY_TEXT = Value(k.TEXT, None, None)
ANY_PROPER = Value(k.PROPER, interval.ANY, None)


@lru_cache(maxsize=4096, typed=True)  # typed, or TRUE would be 1
def of(scalar: Scalar | None) -> Value:
    """Exactly one concrete value. None is a blank."""
    if isinstance(scalar, bool):
        return TRUE if scalar else FALSE
    if isinstance(scalar, float | int):
        return Value(k.NUMBER, interval.exactly(float(scalar)))
    if isinstance(scalar, str):
        return text(frozenset((scalar,)))
    return BLANK if scalar is None else failure(k.ERROR[scalar], "it is written there")


def number(numbers: Interval | None) -> Value:
    """These numbers, and an overflow where an end is infinite."""
    if numbers is None:
        return NOTHING
    if numbers.low >= -interval.LARGEST and numbers.high <= interval.LARGEST:
        return Value(k.NUMBER, numbers)
    return Value(k.NUMBER | k.OVERFLOW, interval.finite(numbers), NO_TEXTS, _OVERFLOW)


def text(texts: Texts) -> Value:
    if texts is None:
        return ANY_TEXT
    if "" in texts:
        return Value(k.EMPTY_TEXT | k.FILLED_TEXT * (len(texts) > 1), None, texts - {""})
    return Value(k.FILLED_TEXT * bool(texts), None, texts)


def boolean(can_be_true: object, can_be_false: object) -> Value:
    if can_be_true:
        return ANY_BOOLEAN if can_be_false else TRUE
    return FALSE if can_be_false else NOTHING


@lru_cache(maxsize=1024)
def failure(errors: int, cause: str) -> Value:
    return Value(errors, None, NO_TEXTS, (Reason(errors, cause),))


def unknown(cause: str) -> Value:
    """Top, and why."""
    return Value(k.PROPER | k.ERRORS | k.UNKNOWN, interval.ANY, None, (Reason(k.ERRORS | k.UNKNOWN, cause),))


_OVERFLOW = (Reason(k.OVERFLOW, "overflow"),)


def join(a: Value, b: Value) -> Value:
    """Each error keeps the first reason found for it, so a value's reasons stay few."""
    kinds, facts = a.kinds, a.facts
    if a is b or b is NOTHING:
        return a
    if not kinds and facts is None:
        return b
    numbers, texts, reasons, new = a.number, a.texts, a.reasons, b.kinds & ~kinds
    if b.number is not None and b.number is not numbers:
        numbers = b.number if numbers is None else interval.join(numbers, b.number)
    if b.kinds & k.FILLED_TEXT and b.texts is not texts:
        texts = constant.join(texts, b.texts)
    if facts is not None:
        facts = facts.join(b.facts or (facts.undescribed() if b.number else facts))
    elif b.facts is not None:
        facts = b.facts.join(b.facts.undescribed()) if a.number else b.facts
    elif not new and numbers is a.number and texts is a.texts:
        return a
    if new & k.CARRIED:
        for reason in b.reasons:
            if reason.bits & new:
                reasons += (reason,)
    return Value(kinds | new, numbers, texts, reasons, facts)


def join_all(values: Iterable[Value]) -> Value:
    joined = NOTHING
    for value in values:
        if value is not NOTHING:
            joined = value if joined is NOTHING else join(joined, value)
    return joined


def carry(result: Value, *operands: Value) -> Value:
    """The result, or any error of an operand."""
    for operand in operands:
        if operand.kinds & k.CARRIED & ~result.kinds:
            kinds, reasons = operand.kinds & k.CARRIED, result.reasons
            for reason in operand.reasons:
                if reason.bits & kinds & ~result.kinds or not result.kinds:
                    reasons += (reason,)
            result = Value(result.kinds | kinds, result.number, result.texts, reasons, result.facts)
    return result


def located(value: Value, region: Region) -> Value:
    """The value, with the reasons that arose in this formula placed in its cells."""
    for reason in value.reasons:
        if reason.region is None:
            placed = [r if r.region else Reason(r.bits, r.cause, region) for r in value.reasons]
            return replace(value, reasons=tuple(placed))
    return value


class ValueLattice(Lattice[Value]):
    """Reasons ride along, and take no part in the order."""

    bottom = NOTHING
    top = Value(k.PROPER | k.CARRIED, interval.ANY, None)

    def join(self, a: Value, b: Value) -> Value:
        return join(a, b)

    def leq(self, a: Value, b: Value) -> bool:
        return join(b, a) == b

    def widen(self, old: Value, new: Value) -> Value:
        joined = join(old, new)
        numbers = interval.INTERVALS.widen(old.number, joined.number)
        facts = old.facts.widen(joined.facts) if old.facts and joined.facts else joined.facts
        return Value(joined.kinds, numbers, constant.TEXTS.widen(old.texts, joined.texts), joined.reasons, facts)


VALUES = ValueLattice()
