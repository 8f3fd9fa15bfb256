"""An analysis that is dropped is freed at once, so a program can work through any number of workbooks."""

import gc
import weakref
from pathlib import Path

import pytest
import sheetlattice

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.mark.parametrize("name", ["orders", "loan", "budget"])
def test_the_stages_make_no_reference_cycles(name):
    def work(analysis, other):
        assert analysis.summary() and analysis.value(analysis.ranges[-1].region).kinds
        assert all(finding.message for finding in analysis.findings)
        assert analysis.to_json()["sheets"]
        changes = sheetlattice.diff(analysis, other)
        assert changes.changes and str(changes)
        return weakref.ref(analysis.model.workbook)

    def opened():
        return [sheetlattice.analyze(EXAMPLES / f"{each}.xlsx") for each in ("quote", name)]

    work(*reversed(opened()))  # imports make cycles of their own
    analyses = opened()
    gc.collect()
    gc.disable()
    try:
        workbook = work(analyses.pop(), analyses.pop())
        assert workbook() is None
        assert gc.collect() == 0
    finally:
        gc.enable()
