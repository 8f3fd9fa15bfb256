"""A spec from TOML, or from a mapping of the same shape. Nothing that is not understood is passed over."""

from __future__ import annotations

import math
import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from ...analysis.addressing import AddressError
from ...analysis.admitted import Assume, Assumption, AssumptionError
from ...formula import Region
from .assertions import Assertion, HasKind, IndependentOf, NeverError, Spec, SpecError, Within

VERSION = 1

SpecSource = Spec | Mapping[str, Any] | str | PathLike[str]

_Keys = Mapping[str, tuple[str, tuple[type, ...]]]
_NUMBER = "a number", (int, float)
_KIND = "a kind or a list of kinds", (str, list, tuple)
_FLAG = "true or false", (bool,)
_SPEC: _Keys = {
    "version": ("a whole number", (int,)),
    "assume": ("a table", (Mapping,)),
    "assert": ("a list of tables, written [[assert]]", (list, tuple)),
}
_ASSUMPTION: _Keys = {
    "kind": _KIND,
    "min": _NUMBER,
    "max": _NUMBER,
    "whole": _FLAG,
    "value": ("a number, a text or a boolean", (int, float, str, bool)),
}
_ASSERTION: _Keys = {
    "cells": ("an address or a defined name", (str, Region)),
    "never_error": _FLAG,
    "kind": _KIND,
    "min": _NUMBER,
    "max": _NUMBER,
    "independent_of": ("an address or a defined name", (str, Region)),
}


def read_spec(source: SpecSource) -> Spec:
    """Raises SpecError."""
    if isinstance(source, Spec):
        return source
    if isinstance(source, Mapping):
        return _spec({"version": VERSION, **source})
    with entry(str(source)):
        try:
            table = tomllib.loads(Path(source).read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise SpecError(error.strerror or str(error)) from None
        except (ValueError, RecursionError) as error:
            raise SpecError(f"not valid TOML in UTF-8: {error}") from None
        return _spec(table)


@contextmanager
def entry(name: str) -> Iterator[None]:
    """Says in which entry of the spec something is wrong."""
    try:
        yield
    except (SpecError, AssumptionError, AddressError) as error:
        raise SpecError(f"{name}: {error}") from None


def _spec(table: Mapping[str, Any]) -> Spec:
    _check(table, _SPEC)
    if "version" not in table:
        raise SpecError(f"the spec must start with `version = {VERSION}`")
    if table["version"] != VERSION:
        raise SpecError(f"this release reads specs of version {VERSION}, not {table['version']}")
    assume: dict[str | Region, Assumption] = {}
    for ref, given in table.get("assume", {}).items():
        with entry(f"assumption on {ref}"):
            assume[ref] = _assumption(given)
    assertions: list[Assertion] = []
    for number, given in enumerate(table.get("assert", ()), 1):
        with entry(f"assertion {number}"):
            assertions += _assertions(given)
    return Spec(assertions, assume)


def _assumption(table: Any) -> Assumption:
    _check(table, _ASSUMPTION)
    if not table.keys() & {"kind", "min", "max", "value"} and not table.get("whole"):
        raise SpecError("it is empty: give kind, min, max or value")
    if "value" not in table:
        return Assume(_kinds(table.get("kind", "number")), _bounds(table), table.get("whole", False))
    if len(table) > 1:
        raise SpecError("value goes with no other key")
    value: Assumption = table["value"]
    return value


def _assertions(table: Any) -> list[Assertion]:
    _check(table, _ASSERTION)
    if "cells" not in table:
        raise SpecError("cells is missing")
    if table.get("never_error") is False:
        raise SpecError("never_error = false asserts nothing: leave it out")
    cells = table["cells"]
    found: list[Assertion] = [NeverError(cells)] if "never_error" in table else []
    if "kind" in table:
        found.append(HasKind(cells, _kinds(table["kind"])))
    if table.keys() & {"min", "max"}:
        found.append(Within(cells, *_bounds(table)))
    if "independent_of" in table:
        found.append(IndependentOf(cells, table["independent_of"]))
    if not found:
        raise SpecError("it asserts nothing: give never_error, kind, min, max or independent_of")
    return found


def _kinds(given: Any) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def _bounds(table: Mapping[str, Any]) -> tuple[float, float]:
    return float(table.get("min", -math.inf)), float(table.get("max", math.inf))


def _check(table: Any, keys: _Keys) -> None:
    if not isinstance(table, Mapping):
        raise SpecError(f"it must be a table, with the keys {', '.join(keys)}")
    for key, value in table.items():
        if key not in keys:
            raise SpecError(f"there is no key {key!r}; the keys are {', '.join(keys)}")
        wanted, types = keys[key]
        if not isinstance(value, types) or (isinstance(value, bool) and bool not in types):
            raise SpecError(f"{key} must be {wanted}, not {value!r}")
        if isinstance(value, int) and abs(value) > sys.float_info.max:
            raise SpecError(f"{key} is larger than any number that a cell can hold")
