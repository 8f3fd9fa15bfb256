"""What makes an answer right."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

_FINAL = re.compile(r"answer[*`]*:(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d[\d,]*(?:\.(\d+))?(?:e[-+]?\d+)?)\s*(%?)", re.IGNORECASE)

LOOSEST = 0.005
"""An answer may be rounded, but not by more than this share of it."""


def final_line(answer):
    return ["", *_FINAL.findall(answer)][-1].strip(" `*\r")


@dataclass(frozen=True)
class Number:
    value: float

    def accepts(self, answer):
        """Right to the last digit that it gives, or to six."""
        found = _NUMBER.search(final_line(answer).replace("$", "").replace("−", "-"))
        if not found:
            return False
        given, half = float(found[1].replace(",", "")), 0.5001 * 10.0 ** -len(found[2] or "")
        return any(
            math.isclose(given, wanted, rel_tol=5e-6, abs_tol=min(half, LOOSEST * abs(wanted)))
            for wanted in (self.value, self.value * 100)[: 1 + bool(found[3])]
        )


@dataclass(frozen=True)
class Names:
    names: frozenset

    def accepts(self, answer):
        def bare(names):
            return {name.strip(" \"'.").casefold() for name in names} - {""}

        return bare(final_line(answer).split(";")) == bare(self.names)


@dataclass(frozen=True)
class OneOf:
    cells: frozenset

    def accepts(self, answer):
        given = re.findall(r"\b[A-Z]{1,3}\d+\b", final_line(answer).rpartition("!")[2].replace("$", ""))
        return bool(given) and given[0] in self.cells


class Scenario(NamedTuple):
    changed: dict
    """Values put in by (row, column), so that a typed result cannot pass for a formula."""
    results: dict


@dataclass(frozen=True)
class Calculates:
    """The answer's formulas must give these results when LibreOffice calculates them."""

    sheet: str
    scenarios: list
