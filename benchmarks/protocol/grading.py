"""Which answers are right, what each cost, and the figures for the two arms."""

import json
import re
from collections import defaultdict
from statistics import mean, median
from typing import NamedTuple

from sheetlattice.app.ask.proposals import proposals

from .calculating import right_formulas
from .cells import count_tokens
from .expected import Calculates
from .questions import LARGE, SMALL, expected
from .trials import ARMS

FRAMING = 4
"""Tokens that a chat format adds around each message."""

_READS_A_CELL = re.compile(r"[A-Z]\$?\d|[A-Z]:\$?[A-Z]|\[")


class Outcome(NamedTuple):
    right: bool
    tokens: int
    cells: int
    turns: int


def spent_tokens(corpus, conversation):
    """Each turn pays for the tool definitions, for every message before it and for itself."""

    def compact(data):
        return json.dumps(data, separators=(",", ":"), ensure_ascii=False)

    held, spent = sum(count_tokens(corpus, compact(tool)) for tool in conversation.tools), 0
    for message in conversation.messages:
        calls = [made["function"]["name"] + made["function"]["arguments"] for made in message.get("tool_calls", ())]
        held += sum(FRAMING + count_tokens(corpus, text) for text in (message["content"], *calls))
        spent += held * (message["role"] == "assistant")
    return spent


def outcomes(run):
    """By question and arm, one for each finished run."""
    trials = [trial for trial in run.trials() if trial.done]
    wanted = {question: expected(run.corpus, run.seed, question) for question in {trial.question for trial in trials}}
    keys, attempts = {}, {}
    for trial in trials:
        if isinstance(wanted[trial.question], Calculates):
            found = tuple(proposal for proposal in proposals(trial.answer or "") if proposal.range)
            keys[trial] = key = trial.question.id, found
            if any(_READS_A_CELL.search(formula) for _, formula in found):
                attempts[key] = run.corpus / trial.question.book, wanted[trial.question], found
    calculating = right_formulas(attempts)
    table = defaultdict(lambda: {arm: [] for arm in ARMS})
    for trial in trials:
        right = keys[trial] in calculating if trial in keys else wanted[trial.question].accepts(trial.answer or "")
        usage = trial.conversation.usage
        table[trial.question][trial.arm].append(
            Outcome(right, spent_tokens(run.corpus, trial.conversation), usage.cells, usage.turns)
        )
    return dict(table)


def report(table):
    lines = [f"{'question':16} {'arm':9} {'right':6} {'tokens':>7} {'cells':>6} turns"]
    for question, arms in table.items():
        for arm, runs in arms.items():
            if runs:
                marks = "".join("+" if outcome.right else "-" for outcome in runs)
                _, tokens, cells, turns = map(mean, zip(*runs, strict=True))
                lines.append(f"{question.id:16} {arm:9} {marks:6} {tokens:7.0f} {cells:6.0f} {turns:5.1f}")
    paired = {question: arms for question, arms in table.items() if all(arms.values())}
    groups = {
        "all": lambda question: True,
        f"listing of {SMALL:,} to {LARGE:,} tokens": lambda question: SMALL <= question.listing_tokens <= LARGE,
        f"listing under {SMALL:,} tokens": lambda question: question.listing_tokens < SMALL,
        "from the forum": lambda question: question.forum,
    } | {
        kind: lambda question, kind=kind: question.kind == kind
        for kind in sorted({question.kind for question in paired})
    }
    for title, holds in groups.items():
        if chosen := [arms for question, arms in paired.items() if holds(question)]:
            lines += ["", f"{title}: {len(chosen)} questions with both arms", *_figures(chosen)]
    return "\n".join(lines)


def _figures(chosen):
    def each(arm, figure):
        """Every question weighs the same, however many runs it had."""
        return [mean(getattr(outcome, figure) for outcome in arms[arm]) for arms in chosen]

    for arm in ARMS:
        right, runs = each(arm, "right"), sum(len(arms[arm]) for arms in chosen)
        tokens, cells, turns = (mean(each(arm, figure)) for figure in ("tokens", "cells", "turns"))
        yield (
            f"  {arm:9} right {mean(right):.1%} of {runs} runs, in every run {right.count(1)}; a question takes"
            f" {tokens:,.0f} tokens, {cells:,.1f} cells, {turns:.1f} turns"
        )
    for figure in ("tokens", "cells"):
        ours, theirs = (each(arm, figure) for arm in ARMS)
        typical = median(1 - own / max(other, 1) for own, other in zip(ours, theirs, strict=True))
        pooled = 1 - sum(ours) / max(sum(theirs), 1)
        yield f"  {figure} saved: {pooled:.1%} pooled, {typical:.1%} for the median question"
    yield f"  needed no cells beyond the summary: {each('protocol', 'cells').count(0)}"
    mended = [ours for ours, theirs in zip(*(each(arm, "right") for arm in ARMS), strict=True) if theirs < 1]
    yield f"  not always right with the listing: {len(mended)}, of which the protocol always is: {mended.count(1)}"
