"""An explanation as an indented tree, and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..verify.explain import Explanation, Holding, Step
from .display import CUT, one_line, quoted, show_formula, show_region, show_value
from .listing import json_value
from .tokens import TokenCounter, estimate_tokens

VERSION = 1

MOST_PLACES = 3
"""Rectangles named on one line."""
LONGEST_WORDS = 240
LONGEST_TEXT = 40
DIGITS = 10
DEEPEST_INDENT = 12
"""Past this a line gives its depth as a number, so that a long chain does not take quadratic room."""


def explanation_text(explanation: Explanation, count: TokenCounter = estimate_tokens) -> str:
    """As many steps as the explanation's budget has room for, the nearest first."""
    budget, most = explanation.budget, len(explanation.steps)
    text = _text(explanation, most)
    if budget is None or count(text) <= budget:
        return text
    fits = 1
    while fits < most - 1:
        middle = (fits + most) // 2
        fits, most = (middle, most) if count(_text(explanation, middle)) <= budget else (fits, middle)
    text = _text(explanation, fits)
    while count(text) > budget:
        text = text[: len(text) * 3 // 4] + CUT
    return text


def _text(explanation: Explanation, shown: int) -> str:
    steps = explanation.steps[:shown]
    below: defaultdict[int | None, list[int]] = defaultdict(list)
    for place, step in enumerate(steps):
        below[step.parent].append(place)
    lines = []
    pending = [(place, 0) for place in reversed(below[None])]
    while pending:
        place, depth = pending.pop()
        step = steps[place]
        indent = "  " * depth if depth <= DEEPEST_INDENT else f"{'  ' * DEEPEST_INDENT}({depth}) "
        left_out = step.branches - len(below[place])
        lines.append(indent + _line(explanation, step) + f" (+{left_out})" * (left_out > 0))
        pending += [(child, depth + 1) for child in reversed(below[place])]
    if explanation.roots > len(below[None]):
        lines.append(f"(+{explanation.roots - len(below[None])})")
    if shown < len(explanation.steps) or not explanation.complete:
        lines.append("(+n): branches past the budget")
    elif explanation.dependents and len(steps) == explanation.roots:
        lines.append("no other formula reads it")
    return "\n".join(map(one_line, lines))


def _line(explanation: Explanation, step: Step) -> str:
    first = step.regions[0]
    at_home = step.parent is not None and explanation.steps[step.parent].regions[0].sheet == first.sheet
    places = [first.a1 if at_home else show_region(first), *(region.a1 for region in step.regions[1:MOST_PLACES])]
    more = len(step.regions) - MOST_PLACES
    head = "possibly " * (not step.certain) + ",".join(places) + f" and {more:,} more" * (more > 0)
    if step.label:
        head += " " + quoted(step.label)
    if step.words and not step.repeated:
        head += " = " + show_formula(step.words, LONGEST_WORDS)
    return "; ".join([head + _held(explanation, step), *_remarks(explanation, step)])


def _held(explanation: Explanation, step: Step) -> str:
    if step.hidden:
        return f": {step.holds} on a hidden sheet"
    if step.holds is Holding.EMPTY:
        return ": empty"
    if step.holds is Holding.CONSTANTS and step.regions[0].height > 1 and step.regions[0].width > 1:
        return ": inputs"  # the corners of a table say nothing of it
    values = [show_value(*sample, explanation.date1904, DIGITS, LONGEST_TEXT) for sample in step.saved]
    shown = " .. ".join(values) or f"uncalculated, {step.value}"
    return f": input {shown}" if step.holds is Holding.CONSTANTS else f" -> {shown}"


def _remarks(explanation: Explanation, step: Step) -> Iterator[str]:
    if step.parent is None and step.formula and step.formula[1:] != (step.words or "").replace(" ", ""):
        yield f"written {show_formula(step.formula, LONGEST_WORDS)}"
    if step.recurrence:
        yield f"a recurrence, all {'later' if explanation.dependents else 'earlier'} steps"
    if step.repeated:
        yield "circular" if step.circular else "shown elsewhere"
    if step.unresolved:
        yield "may read any cell"
    if step.external:
        yield "reads another workbook"


def explanation_json(explanation: Explanation) -> dict[str, Any]:
    """The steps in one list, each with the place of its parent, so that a long chain needs no deep nesting."""
    steps = [
        {
            "regions": list(map(str, step.regions)),
            "holds": step.holds.value,
            **{name: getattr(step, name) for name in _PLAIN_FIELDS},
            "saved": [json_value(sample.value) for sample in step.saved],
            "can_hold": step.value and str(step.value),
        }
        for step in explanation.steps
    ]
    return {
        "version": VERSION,
        "region": str(explanation.region),
        "direction": "dependents" if explanation.dependents else "precedents",
        "complete": explanation.complete,
        "steps": steps,
    }


_PLAIN_FIELDS = (
    *("parent", "branches", "label", "formula", "words"),
    *("certain", "recurrence", "repeated", "circular", "unresolved", "external", "hidden"),
)
