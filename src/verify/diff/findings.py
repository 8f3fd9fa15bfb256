"""Which findings one version has and the other has not, once their places are aligned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ...formula import Region
from ...smells import Finding
from .align import Frame


def unmatched_findings(
    old: Sequence[Finding], new: Sequence[Finding], frames: Mapping[str, Frame]
) -> tuple[list[Finding], list[Finding]]:
    """Those lost and those gained. A finding that merely grew, shrank or shifted is neither."""
    before = [(frame := frames.get(found.region.sheet)) and frame.region(found.region) for found in old]
    ours = [(found.rule, region) for found, region in zip(old, before, strict=True)]
    theirs: list[tuple[str, Region | None]] = [(found.rule, found.region) for found in new]
    return _alone(old, ours, theirs), _alone(new, theirs, ours)


def _alone(
    findings: Sequence[Finding], places: list[tuple[str, Region | None]], others: list[tuple[str, Region | None]]
) -> list[Finding]:
    same = set(others)
    grouped = defaultdict(list)
    for rule, region in others:
        if region:
            grouped[rule, region.sheet].append(region[1:])
    boxes = {key: np.array(regions).T for key, regions in grouped.items()}

    def matched(rule: str, region: Region | None) -> bool:
        if region is None or (rule, region.sheet) not in boxes:
            return False
        top, left, bottom, right = boxes[rule, region.sheet]
        return (rule, region) in same or bool(
            ((top <= region.bottom) & (bottom >= region.top) & (left <= region.right) & (right >= region.left)).any()
        )

    return [found for found, place in zip(findings, places, strict=True) if not matched(*place)]
