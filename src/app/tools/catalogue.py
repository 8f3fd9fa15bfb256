"""The tools themselves. Each word of a definition is sent on every turn, so there are few."""

from __future__ import annotations

from collections.abc import Sequence

from ... import Analysis, Region, diff
from ...analysis.model import Model
from ...analysis.query import find, query
from ...analysis.query.selecting import MOST_ROWS
from ...serialize.changes import diff_text
from ...serialize.checks import check_text
from ...serialize.explanations import explanation_text
from ...serialize.listing import list_cells
from ...serialize.queries import found_text, result_text
from ...serialize.summary import Notation, summarize
from ...serialize.summary.budget import WAYS_TO_MORE
from ...verify.explain import explain
from .faults import faults, told
from .hidden import asked_region, discreet_check
from .tool import Parameter, Reply, Tool

NOTATION: Notation = "a1"
"""A model must answer in A1, and miscounts offsets when it translates."""

SUMMARY_TOKENS = 1500
"""Room for the whole summary of most sheets."""

EXPLAIN_TOKENS = 700
"""About twenty steps. Any of them can be explained in turn."""

PAGE_CELLS = 120
"""A model that wants to see a few rows asks for many more, and pays for them again on every later turn."""

MOST_ROWS_ASKED = 200
MOST_FINDINGS = 12
MOST_CHANGES = 40


def outline(model: Model, sheets: Sequence[str] | None, budget: int, table: Region | None = None) -> str:
    """A summary for a model, which has tools for getting more but no say over the budget."""
    return summarize(model, sheets, budget, NOTATION, table=table).removesuffix(f"; {WAYS_TO_MORE}")


def _summary(analysis: Analysis, range: str | None = None) -> Reply:
    model, sheets, table = analysis.model, None, None
    if range is not None:
        region = asked_region(analysis, range)
        sheets = [region.sheet]
        if region != Region.whole(region.sheet) and model.structure[region.sheet].tables_in(region):
            table = region
    return Reply(outline(model, sheets, SUMMARY_TOKENS, table))


def _read(analysis: Analysis, ranges: Sequence[str], page: int = 1) -> Reply:
    listing = list_cells(analysis.model, [asked_region(analysis, ref) for ref in ranges], page, PAGE_CELLS)
    return Reply(str(listing), listing.count)


def _find(analysis: Analysis, text: str, range: str | None = None) -> Reply:
    found = find(analysis.model, text, asked_region(analysis, range) if range else None)
    return Reply(found_text(analysis.model.workbook, found), len(found.hits))


def _query(
    analysis: Analysis,
    range: str,
    select: Sequence[str] = (),
    where: Sequence[str] = (),
    group: Sequence[str] = (),
    sort: str | None = None,
    limit: int = MOST_ROWS,
    all: bool = False,
) -> Reply:
    model, region, limit = analysis.model, asked_region(analysis, range), min(limit, MOST_ROWS_ASKED)
    result = query(model, region, select=select, where=where, group=group, sort=sort, limit=limit, every_row=all)
    return Reply(
        result_text(model.workbook, result) + "\nall=true keeps what was left out" * bool(result.left_out),
        sum(map(len, result.rows)),
    )


def _explain(analysis: Analysis, range: str, dependents: bool = False) -> Reply:
    explanation = explain(analysis.model, range, dependents, EXPLAIN_TOKENS)
    return Reply(explanation_text(explanation), sum(len(step.saved) for step in explanation.steps))


def _check(analysis: Analysis, range: str, formula: str) -> Reply:
    return Reply(check_text(discreet_check(analysis, range, formula)))


def _lint(analysis: Analysis, range: str | None = None) -> Reply:
    within = [asked_region(analysis, range)] if range else None
    found = faults(analysis.model, within)
    return told(found, within, MOST_FINDINGS) if found else Reply("no findings")


def _diff(analysis: Analysis, new: Analysis) -> Reply:
    return Reply(diff_text(diff(analysis, new), limit=MOST_CHANGES))


_RANGE, _ANY_RANGE = Parameter("range", required=True), Parameter("range")

SUMMARY = Tool("summary", "Outline a sheet or table", (_ANY_RANGE,), _summary)
READ = Tool("read", "Cell values and formulas", (Parameter("ranges", list, True), Parameter("page", int)), _read)
FIND = Tool("find", "Locate text or a value", (Parameter("text", required=True), _ANY_RANGE), _find)
QUERY = Tool(
    "query",
    "Filter/aggregate a table. select: B, sum(Net), avg min max median count distinct; where: Qty>=5, Name~part;"
    " sort: -Net; all: keep totals",
    (
        _RANGE,
        *(Parameter(name, list) for name in ("select", "where", "group")),
        Parameter("sort"),
        Parameter("limit", int),
        Parameter("all", bool),
    ),
    _query,
)
EXPLAIN = Tool("explain", "Trace a cell's formula to its inputs", (_RANGE, Parameter("dependents", bool)), _explain)
CHECK = Tool("check", "Test a formula as if filled over a range", (_RANGE, Parameter("formula", required=True)), _check)
LINT = Tool("lint", "Find faults", (_ANY_RANGE,), _lint)

TOOLS = (SUMMARY, READ, FIND, QUERY, EXPLAIN, CHECK, LINT)
"""Those that work on one `Analysis`."""

DIFF = Tool("diff", "What changed from book to new", (Parameter("new", required=True),), _diff)
"""Its `new` is a second `Analysis`, so whoever offers it must open the file that the model names."""


def tools_for(analysis: Analysis) -> tuple[Tool, ...]:
    """Those worth their tokens in a conversation about this workbook. There, a formula is checked unasked."""
    has_formulas = any(len(sheet.sources) for sheet in analysis.model.workbook.sheets)
    return (SUMMARY, READ, FIND, QUERY, *((EXPLAIN, LINT) if has_formulas else ()))
