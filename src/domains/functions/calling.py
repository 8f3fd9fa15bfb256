"""Calling a function on abstract values. Coercion, and the errors that arguments pass on, are handled here, once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from .. import kinds as k
from .. import value as v
from ..cells import ANY_SHAPE, SINGLE, Cells
from ..coercion import stored, to_boolean, to_number, to_text
from ..value import Value
from .signature import Function, Role
from .table import RULES, Rule

REFUSED = v.failure(k.VALUE | k.NA, "the function refuses a boolean, a range or an empty argument")
_NOT_COERCED = v.failure(k.VALUE, "the function refuses a boolean, and some text that others read as a number")

_COERCIONS: dict[Role, Callable[[Value], Value]] = {
    Role.NUMBER: to_number,
    Role.STRICT_NUMBER: lambda x: v.join(to_number(x), _NOT_COERCED if x.kinds & (k.BOOLEAN | k.TEXT) else v.NOTHING),
    Role.STRICT_VALUE: lambda x: v.join(x, _NOT_COERCED) if x.kinds & k.BOOLEAN else x,
    Role.TEXT: to_text,
    Role.BOOLEAN: to_boolean,
}
_SOMETHING = k.PROPER | k.ERRORS
_TRUE_ERRORS = k.ERRORS & ~k.OVERFLOW
_PLAIN_FOLDS = (Role.NUMBERS,), (Role.VALUES,)


def transfer(
    row: Function, arguments: Sequence[Value | Cells], empty: Collection[int] = (), date1904: bool = False
) -> Value | Cells:
    """All that a call can give. `empty` holds the places of optional arguments that are left empty, as in `F(1,,3)`."""
    rule = RULES.get(row.name)
    carried, fails, late = v.NOTHING, False, False
    taken: list[Value | Cells] = []
    roles = row.roles(len(arguments))
    for role, given in zip(roles, arguments, strict=True):
        kept = k.MARKS if role.absorbs else k.CARRIED
        if type(given) is Value:
            if given.kinds != k.NUMBER or not role.numeric:
                given = _COERCIONS[role](given) if role in _COERCIONS else given
            if given.kinds & kept:
                carried = v.carry(carried, given.only(kept))
                late = late or bool(given.kinds & kept & _TRUE_ERRORS and (role.strict or not rule))
                given = given if role.absorbs else given.only(k.PROPER)
            fails = fails or not given.kinds & _SOMETHING
        elif isinstance(given, Cells):
            needed = k.PROPER if rule and not role.absorbs else _SOMETHING
            for part in given.parts:
                value = part.value
                if value.kinds & kept & ~carried.kinds:
                    carried = v.carry(carried, value.only(kept))
                if value.kinds & kept & _TRUE_ERRORS:
                    late = late or row.parameters not in _PLAIN_FOLDS
                if not value.kinds & needed and part.fewest and role is not Role.REFERENCE:
                    fails = True
        taken.append(given)
    if late and len(taken) > 1:  # the function may find a fault of its own before it comes to the argument's error
        carried = v.join(carried, _by_row(row, taken).only(_TRUE_ERRORS))
    if fails:
        return carried
    result = _by_rule(rule, row, roles, taken, empty, date1904) if rule else None
    if result is None:
        value = _by_row(row, taken)
        result = Cells.filled(value, ANY_SHAPE, bool(row.result.kinds & k.UNKNOWN)) if row.array else value
    if not carried.kinds:
        return result
    if isinstance(result, Cells):
        shape = result.shape.join(SINGLE) if carried.kinds & k.ERRORS else result.shape
        return Cells.filled(v.join(carried, result.value), shape, result.nested)
    return v.join(carried, result)


def _by_rule(
    rule: Rule,
    row: Function,
    roles: Sequence[Role],
    taken: Sequence[Value | Cells],
    empty: Collection[int],
    date1904: bool,
) -> Value | Cells | None:
    given: list[object] = [
        one.number if role.numeric and isinstance(one, Value) else one for role, one in zip(roles, taken, strict=True)
    ]
    if empty and not rule.defaults:
        return None
    for place in empty:
        given[place] = rule.defaults[place - len(row.parameters)]
    return rule.code(date1904, *given) if rule.dated else rule.code(*given)


def _by_row(row: Function, taken: Sequence[Value | Cells]) -> Value:
    if not row.passes:
        return row.result
    held = v.join_all(
        given.value if isinstance(given, Cells) else given
        for role, given in zip(row.roles(len(taken)), taken, strict=True)
        if not role.numeric and role is not Role.BOOLEAN
    ).only(row.passes)
    return v.join(v.join(held, stored(held)), row.result)
