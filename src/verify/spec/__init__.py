"""Proving properties of a workbook for all the inputs that a spec admits, or refuting them with one."""

from .assertions import Assertion, HasKind, IndependentOf, NeverError, Spec, SpecError, Within
from .reading import VERSION, read_spec
from .verdicts import Outcome, Run, Verdict, Verification
from .verifier import verify

__all__ = [
    "VERSION",
    "Assertion",
    "HasKind",
    "IndependentOf",
    "NeverError",
    "Outcome",
    "Run",
    "Spec",
    "SpecError",
    "Verdict",
    "Verification",
    "Within",
    "read_spec",
    "verify",
]
