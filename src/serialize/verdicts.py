"""The verdicts on a spec, as text and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..analysis.abstract import AbstractValue
from ..formula import Region, Scalar
from ..verify.spec import Outcome, Verdict, Verification
from ..verify.spec.verdicts import Inputs
from .display import one_line, quoted, show_value
from .listing import json_value

VERSION = 1


def verification_text(verification: Verification) -> str:
    lines = [
        f"assume {_named(verification, region)}: {value}" + ", whole" * _is_whole(value)
        for region, value in verification.assumed.items()
    ]
    for verdict in verification.verdicts:
        lines.append(f"{verdict.outcome}: {_named(verification, verdict.region)} {verdict.assertion.claim}")
        lines += [f"  {line}" for line in _grounds(verification, verdict)]
    counts = Counter(verdict.outcome for verdict in verification.verdicts)
    lines.append(", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome]))
    return "\n".join(map(one_line, lines))


def _is_whole(value: AbstractValue) -> bool:
    number = value.core.number
    return number is not None and number.whole and number.point is None


def _grounds(verification: Verification, verdict: Verdict) -> Iterator[str]:
    if verdict.value and not verdict.runs:
        yield f"it is {verdict.value}" if verdict.provisos else f"all that is known: {verdict.value}"
    if verdict.provisos:
        yield "provided that " + ", and ".join(verdict.provisos)
    for inputs, cell, result in verdict.runs:
        yield f"{_named(verification, cell)} is {_shown(result)} with {_inputs(verification, inputs)}"
    yield from verdict.reasons
    yield from (f"try {_inputs(verification, inputs)}" for inputs in verdict.candidates)


def _inputs(verification: Verification, inputs: Inputs) -> str:
    given = [f"{_named(verification, region)} = {_shown(value)}" for region, value in inputs.items()]
    return ", ".join([*given, "the rest as saved"]) if given else "the inputs as saved"


def _shown(value: Scalar | None) -> str:
    return "blank" if value is None else show_value(value)


def _named(verification: Verification, region: Region) -> str:
    name = verification.names.get(region)
    return f"{region} {quoted(name)}" if name else str(region)


def verification_json(verification: Verification) -> dict[str, Any]:
    def given(inputs: Inputs) -> dict[str, object]:
        return {str(region): json_value(value) for region, value in inputs.items()}

    verdicts = [
        {
            "cells": str(verdict.region),
            "claim": verdict.assertion.claim,
            "outcome": verdict.outcome.value,
            "can_hold": verdict.value and str(verdict.value),
            "provisos": list(verdict.provisos),
            "runs": [
                {"inputs": given(inputs), "cell": str(cell), "result": json_value(result)}
                for inputs, cell, result in verdict.runs
            ],
            "reasons": list(verdict.reasons),
            "candidates": list(map(given, verdict.candidates)),
        }
        for verdict in verification.verdicts
    ]
    return {
        "version": VERSION,
        "proved": verification.proved,
        "assumed": {str(region): str(value) for region, value in verification.assumed.items()},
        "names": {str(region): name for region, name in verification.names.items()},
        "verdicts": verdicts,
    }
