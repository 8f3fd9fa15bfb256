"""The results of `verify/`, which know no format, as the library hands them out: printable, and with `to_json`."""

from __future__ import annotations

from dataclasses import fields
from typing import Any, TypeVar

from ..verify import check, diff, explain, spec
from .changes import diff_json, diff_text
from .checks import check_json, check_text
from .explanations import explanation_json, explanation_text
from .verdicts import verification_json, verification_text

T = TypeVar("T")


class Explanation(explain.Explanation):
    __str__, to_json = explanation_text, explanation_json


class Checked(check.Checked):
    __str__, to_json = check_text, check_json


class Verification(spec.Verification):
    __str__ = __repr__ = verification_text  # which is what pytest shows of a failed `assert`
    to_json = verification_json


class Diff(diff.Diff):
    __str__, to_json = diff_text, diff_json


def printable(kind: type[T], result: Any) -> T:
    """A result as the subclass above that can print it."""
    return kind(**{field.name: getattr(result, field.name) for field in fields(result)})
