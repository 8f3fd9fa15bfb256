"""The formulas that an answer proposes, and what a check says of them."""

from __future__ import annotations

import re
from typing import NamedTuple

from ... import AddressError, Analysis, FormulaError, parse
from ...serialize.checks import check_text
from ...serialize.display import one_line
from ..tools import ToolError
from ..tools.hidden import discreet_check
from ..tools.tool import capped

MOST_PROPOSALS = 8
"""Each check solves part of the workbook again."""

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
RANGE = rf"(?:(?:'(?:[^'\n]|''){{1,31}}'|[\w.]{{1,31}})!)?{_CELL}(?::{_CELL})?"
"""A1 text, with or without its sheet."""

_PROPOSAL = re.compile(
    rf"""^[ \t>*`-]*
    (?:(?P<range>{RANGE})[*`:]*[ \t]*`?)?
    (?P<formula>\{{=.+\}}|=[^\s=](?:.*[^\s`*])?)[ \t`*\r]*$""",
    re.VERBOSE | re.MULTILINE,
)


class Proposal(NamedTuple):
    range: str | None
    formula: str
    """For the range's first cell."""


class Verdict(NamedTuple):
    range: str | None
    formula: str
    ok: bool
    """Whether the check found no warning and no error."""
    report: str


def proposals(answer: str) -> list[Proposal]:
    """From the lines that are a range and a formula, or a formula alone."""
    return list(dict.fromkeys(Proposal(found["range"], found["formula"]) for found in _PROPOSAL.finditer(answer)))


def verdicts(analysis: Analysis, answer: str) -> list[Verdict]:
    found = proposals(answer)
    unchecked = [
        Verdict(*rest, False, f"{one_line(rest.formula)} was not checked: too many") for rest in found[MOST_PROPOSALS:]
    ]
    return [_verdict(analysis, proposal) for proposal in found[:MOST_PROPOSALS]] + unchecked


def _verdict(analysis: Analysis, proposal: Proposal) -> Verdict:
    try:
        if proposal.range is None:
            parse(proposal.formula.strip("{}"))
            raise ToolError("it needs its place, as in Sheet1!C2:C9 =A2*B2")
        checked = discreet_check(analysis, proposal.range, proposal.formula)
    except (AddressError, FormulaError, ToolError) as error:
        return Verdict(*proposal, False, capped(one_line(f"{proposal.formula} cannot be checked: {error}")))
    # Whoever proposes a formula for one cell that holds a constant means to replace it.
    meant = ("overwritten-data",) if checked.region.size == 1 else ()
    ok = not any(found.severity.fails and found.rule not in meant for found in checked.findings)
    return Verdict(*proposal, ok, capped(check_text(checked)))
