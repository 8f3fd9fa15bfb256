"""Every library call and every tool, once each on one analysis. `speed.py` runs this in a fresh process.

    python benchmarks/calls.py BOOK NEWER CELL

Stages are lazy and shared, so each line gives what its call adds to those before it: its name, wall seconds, CPU
seconds, and the process's peak memory so far, as `getrusage` counts it.
"""

import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import sheetlattice
from sheetlattice.analysis.room import room
from sheetlattice.app.tools import DIFF, TOOLS, call
from sheetlattice.serialize.report import report_html

FORMULA = "=A1+1"


def calls(book: str, newer: str, cell: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each is run before the next is asked for."""
    opened: list[sheetlattice.Analysis] = []
    yield "analyze", lambda: opened.append(sheetlattice.analyze(book))
    (analysis,) = opened
    yield "ranges", lambda: analysis.ranges
    yield "summary", analysis.summary
    yield "value", lambda: analysis.value(cell)
    yield "lint", analysis.lint
    yield "graph", lambda: analysis.graph
    yield "to_json", analysis.to_json
    yield "read", lambda: str(analysis.read(sheetlattice.Region.whole(analysis.region(cell).sheet)))
    yield "cells", lambda: analysis.cells(cell)
    yield "label", lambda: analysis.label(cell)
    yield "find", lambda: analysis.find("total")
    table = max((table.region for table in analysis.tables), key=lambda region: region.size, default=None)
    if table:
        yield "query", lambda: str(analysis.query(table))
    yield "explain", lambda: str(analysis.explain(cell))
    first = analysis.region(cell)._replace(top=2, bottom=2)
    yield "explain, dependents", lambda: str(analysis.explain(first, dependents=True))
    yield "check", lambda: str(analysis.check(cell, FORMULA))
    yield "verify", lambda: str(analysis.verify({"assert": [{"cells": cell, "never_error": True}]}))
    yield "report_html", lambda: report_html(analysis.model, book)
    yield "diff", lambda: str(sheetlattice.diff(analysis, newer))

    arguments = {"read": {"ranges": [cell]}, "find": {"text": "total"}, "query": {"range": table and str(table)}}
    arguments |= {"explain": {"range": cell}, "check": {"range": cell, "formula": FORMULA}}
    for tool in TOOLS:
        if table or tool.name != "query":
            yield f"{tool.name} tool", partial(_answer, analysis, tool.name, arguments.get(tool.name, {}))
    yield "diff tool", room()(lambda: DIFF.run(analysis, new=sheetlattice.analyze(newer)))


def _answer(analysis: sheetlattice.Analysis, tool: str, arguments: dict[str, object]) -> None:
    """A refusal is quick, and must not pass for an answer."""
    if (reply := call(TOOLS, analysis, tool, arguments)).failed:
        raise RuntimeError(reply.text)


if __name__ == "__main__":
    for name, work in calls(*sys.argv[1:]):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(name, time.perf_counter() - wall, time.process_time() - cpu, peak, sep="\t", flush=True)
