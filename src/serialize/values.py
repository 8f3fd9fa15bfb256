"""Abstract values as text and as JSON."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..analysis.abstract import AbstractValue
from ..domains.kit import Domain, ValueDomain
from ..formula import Region
from .display import one_line

VERSION = 1


def values_text(values: Mapping[Region, AbstractValue], domains: Mapping[str, Domain]) -> str:
    lines = []
    for region, value in values.items():
        lines.append(f"{region}: {value}")
        lines += [f"  {reason}" for reason in value.reasons]
        lines += [f"  {name}: {shown}" for name, shown in _elements(value, domains).items()]
    return "\n".join(map(one_line, lines))


def values_json(values: Mapping[Region, AbstractValue], domains: Mapping[str, Domain]) -> dict[str, Any]:
    """A bound that is not known is null."""
    found = [
        {
            "region": str(region),
            "kinds": sorted(value.kinds),
            "bounds": value.bounds and [end if math.isfinite(end) else None for end in value.bounds],
            "reasons": [
                {"kinds": sorted(reason.kinds), "cause": reason.cause, "region": reason.region and str(reason.region)}
                for reason in value.reasons
            ],
            "domains": _elements(value, domains),
        }
        for region, value in values.items()
    ]
    return {"version": VERSION, "values": found}


def _elements(value: AbstractValue, domains: Mapping[str, Domain]) -> dict[str, str]:
    described = {name: one for name, one in domains.items() if isinstance(one, ValueDomain) and value.describes(one)}
    return {name: domain.show(value[domain]) for name, domain in described.items()}
