"""`analyze`, and the `Analysis` that it returns."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from .analysis.abstract import AbstractValue
from .analysis.model import Model
from .analysis.structure import Range, Table
from .formula import Region
from .workbook import read_workbook
from .workbook.sheet import Cell


def analyze(source: Any, **options: Any) -> Analysis:
    return Analysis(Model(read_workbook(source), **options))


def diff(old: Any, new: Any, **options: Any) -> Any:
    from .verify.diff import compare

    return compare(
        *(side.model if isinstance(side, Analysis) else analyze(side).model for side in (old, new)), **options
    )


class Analysis:
    """What is known of one workbook. Each part is worked out when first asked for."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def ranges(self) -> list[Range]:
        """Homogeneous ranges and single cells. Each non-empty cell is in exactly one."""
        return self.model.ranges

    @property
    def tables(self) -> list[Table]:
        return self.model.tables

    @property
    def graph(self) -> Any:
        return self.model.graph

    def cells(self, ref: str | Region) -> list[Cell]:
        """The non-empty cells, in reading order."""
        return self.model.cells(self.model.region(ref))

    def value(self, ref: str | Region) -> AbstractValue:
        """Everything that a cell, or any cell of a range, can hold."""
        model, region = self.model, self.model.region(ref)
        return AbstractValue(model.values.of(region), model.domains, lambda: model.described_values.of(region))

    def label(self, ref: str | Region) -> str | None:
        """What the headers call a cell or range."""
        return self.model.labels.of(self.model.region(ref))

    def summary(self, sheets: Any = None, budget: Any = None, **options: Any) -> str:
        from .serialize.summary import summarize

        return summarize(self.model, sheets=sheets, budget=budget, **options)

    def read(self, *refs: str | Region, **options: Any) -> Any:
        from .serialize.listing import list_cells
        from .verify.calc import calc_available, computed_values

        computed = (lambda region: computed_values(self.model, region)) if calc_available() else None
        return list_cells(self.model, [self.model.region(ref) for ref in refs], computed=computed, **options)

    def to_json(self, sheets: Any = None) -> Any:
        from .serialize.export import export

        return export(self.model, sheets)

    @cached_property
    def findings(self) -> Any:
        return self.lint()

    def lint(self, *settings: Any) -> Any:
        from .smells import lint

        return lint(self.model, *settings)
