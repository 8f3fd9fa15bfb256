"""The function table, read from `table.tsv`, and the rules that tighten its rows.

A row has five fields.

- name
- parameters: a `Role` letter each. Those after `?` are optional, and those in `(...)` repeat: `NX?(Xx)`.
- result: words from `RESULTS`, `[low,high]` for numbers in a range, `any` for whatever an argument holds,
  `errors` for just its errors, `unknown` for top, and `array` where the result can be one.
- errors: the codes that the function itself can raise. `overflow` is a #NUM! that only overflow gives.
- family, then `volatile` or `random` where they apply.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple, TypeVar

from .. import interval
from .. import kinds as k
from .. import value as v
from ..cells import Cells
from ..value import Value
from .signature import Family, Function, Role

Code = Callable[..., Value | Cells | None]
C = TypeVar("C", bound=Code)


class Rule(NamedTuple):
    code: Code
    defaults: tuple[object, ...]
    """What its last parameters are when they are left empty. Without these, such a call gets the row's answer."""
    dated: bool


RULES: dict[str, Rule] = {}

RESULTS = {
    "number": v.ANY_NUMBER,
    "nonnegative": v.number(interval.between(0, interval.LARGEST)),
    "whole": v.number(interval.between(-interval.LARGEST, interval.LARGEST, whole=True)),
    "count": v.number(interval.between(0, 1e15, whole=True)),
    "text": v.ANY_TEXT,
    "boolean": v.ANY_BOOLEAN,
    "blank": v.BLANK,
}
_PASSED = {"any": k.PROPER | k.ERRORS, "errors": k.ERRORS}


def rule(*names: str, defaults: bool = False, dated: bool = False) -> Callable[[C], C]:
    """Register a tighter answer than the row's. It must be monotone.

    A rule is called with the arguments that are given: an `Interval` for each number, a coerced `Value` for each other
    single one, and `Cells` for each range. Single ones hold no error unless their role absorbs it, and are never
    bottom. It returns the result with the function's own errors, or None to leave it to the row. The errors of the
    arguments are added for it.

    With `defaults`, an argument that is left empty means the same as one that is left out. With `dated`, the rule
    is first told whether the workbook counts its dates from 1904.
    """

    def register(code: C) -> C:
        RULES.update(dict.fromkeys(names, Rule(code, (code.__defaults__ or ()) if defaults else (), dated)))
        return code

    return register


@cache
def rows() -> dict[str, list[str]]:
    lines = (files(__package__) / "table.tsv").read_text(encoding="utf-8").splitlines()
    return {fields[0]: fields[1:] for fields in (line.split("\t") for line in lines[1:])}


@lru_cache(maxsize=1024)
def function(name: str) -> Function | None:
    """The row of a worksheet function, by its name in upper case."""
    if name not in rows():
        return None
    parameters, result, errors, family = rows()[name]
    words, flags = result.split(), family.split()
    value = v.join_all(_result(name, word) for word in words if word not in (*_PASSED, "array"))
    for code in errors.split():
        cause = f"{name} can give it for some arguments"
        value = v.join(value, v.failure(k.OVERFLOW, code) if code == "overflow" else v.failure(k.BY_NAME[code], cause))
    return Function(
        name,
        parameters=tuple(Role(letter) for letter in parameters if letter.isalpha()),
        required=sum(map(str.isalpha, parameters.partition("?")[0])),
        repeated=len(parameters.partition("(")[2].rstrip(")")),
        result=value,
        passes=sum(_PASSED.get(word, 0) for word in words),
        array="array" in words,
        family=Family(flags[0]),
        volatile=len(flags) > 1,
        random="random" in flags,
    )


def _result(name: str, word: str) -> Value:
    if bounds := re.fullmatch(r"(whole)?\[(.+),(.+)\]", word):
        return v.number(interval.finite(interval.between(float(bounds[2]), float(bounds[3]), whole=bool(bounds[1]))))
    return v.unknown(f"{name} depends on more than its arguments") if word == "unknown" else RESULTS[word]
