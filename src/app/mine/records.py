"""The rows that one workbook adds to a study. This is the part that runs in a sandbox."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module

from ... import Analysis, WorkbookError, analyze
from ...analysis.program import Block
from ...analysis.structure import Table
from ...domains.pattern import Pattern
from ...formula import ast
from ...smells import Finding, all_rules
from ...smells.style.metrics import measure

Row = dict[str, str | float | None]
Records = dict[str, list[Row]]
"""By table of the schema, without the workbook's hash."""


def load_stages() -> None:
    """Import what an analysis would import on first use, so that no workbook's limits pay for it."""
    all_rules()
    import_module("sheetlattice.analysis.values")


def failure(status: str, cause: str) -> Records:
    return {"workbooks": [{"status": status, "cause": cause}]}


def describe(data: bytes) -> Records:
    try:
        return _records(analyze(data))
    except WorkbookError as error:
        return failure("unreadable", str(error))
    except MemoryError:
        return failure("memory", "the system has no more memory")
    except Exception as error:  # a fault of ours or of an added rule, which must not end a long run
        return failure("failed", f"{type(error).__name__}: {error}")


def _records(analysis: Analysis) -> Records:
    workbook, program = analysis.model.workbook, analysis.model.program
    blocks: defaultdict[Pattern, list[Block]] = defaultdict(list)
    for block in program.blocks:
        if block.pattern:
            blocks[block.pattern].append(block)
    totals: Row = {
        "status": "ok",
        "sheets": len(workbook.sheets),
        "hidden_sheets": sum(sheet.hidden for sheet in workbook.sheets),
        "defined_names": len(workbook.names),
        "cells": sum(map(len, workbook.sheets)),
        "formulas": sum(block.region.size for block in program.blocks),
        "patterns": len(blocks),
        "blocks": len(program.blocks),
    }
    return {
        "workbooks": [totals],
        "patterns": [_pattern(number, *found) for number, found in enumerate(blocks.items(), 1)],
        "calls": [row for number, pattern in enumerate(blocks, 1) for row in _calls(number, pattern)],
        "tables": list(map(_table, analysis.tables)),
        "findings": list(map(_finding, analysis.findings)),
    }


def _pattern(number: int, pattern: Pattern, blocks: list[Block]) -> Row:
    first, metrics = blocks[0].region.first, measure(pattern.tree) if pattern.tree else None
    return {
        "pattern": number,
        "r1c1": pattern.r1c1,
        "sheet": first.sheet,
        "address": first.a1,
        "formula": blocks[0].formula(first.top, first.left),
        "entry": pattern.entry.value,
        "parsed": pattern.tree is not None,
        "cells": sum(block.region.size for block in blocks),
        "blocks": len(blocks),
        "functions": " ".join(sorted(pattern.functions)),
        "operations": metrics.operations if metrics else None,
        "refs": metrics.references if metrics else None,
        "conditionals": metrics.conditionals if metrics else None,
        "depth": metrics.depth if metrics else None,
    }


def _calls(number: int, pattern: Pattern) -> Iterator[Row]:
    if pattern.tree and pattern.functions:
        names = Counter(node.name for node in ast.walk(pattern.tree) if isinstance(node, ast.Call))
        for name, calls in names.items():
            yield {"pattern": number, "name": name, "calls": calls}


def _table(table: Table) -> Row:
    return {
        "sheet": table.region.sheet,
        "address": table.region.a1,
        "name": table.name,
        "height": table.region.height,
        "width": table.region.width,
        "header_rows": table.header.height if table.header else 0,
        "total_rows": sum(total.height for total in table.totals),
        "axis": table.axis.value,
        "ranges": len(table.ranges),
        "formula_ranges": sum(found.formula is not None for found in table.ranges),
    }


def _finding(finding: Finding) -> Row:
    return {
        "sheet": finding.region.sheet,
        "address": finding.region.a1,
        "cells": finding.region.size,
        "rule": finding.rule,
        "category": finding.category.value,
        "severity": finding.severity.value,
        "metric": None if finding.metric is None else float(finding.metric),
        "risk": finding.risk and finding.risk.value,
        "message": finding.message,
        "fix": finding.fix,
    }
