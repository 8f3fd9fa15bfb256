"""`analyze`, `diff`, and the `Analysis` facade.

Each method imports what it alone needs, so that a summary does not wait for the linter, networkx or jinja2 to load.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from .analysis.abstract import AbstractValue
from .analysis.admitted import Assumption, Mode
from .analysis.model import Model
from .analysis.room import room
from .analysis.structure import Range, Table
from .domains.kit import Domain
from .formula import Region
from .serialize.listing import PAGE_CELLS, Listing, list_cells
from .serialize.summary import Notation, summarize
from .serialize.tokens import TokenCounter
from .workbook import Cell, Progress, WorkbookSource, read_workbook

if TYPE_CHECKING:
    import networkx as nx

    from .analysis.graph import Node
    from .analysis.query import Found, Result
    from .serialize.results import Checked, Diff, Explanation, Verification
    from .smells import Finding, Settings
    from .verify.spec.reading import SpecSource

Ref = str | Region
"""A1 text such as `'My sheet'!A1:C9`, a defined name, a table reference, a sheet's name, or a `Region`."""


@room()
def analyze(
    source: WorkbookSource,
    *,
    inputs: Mode = "saved",
    assume: Mapping[Any, Assumption] | None = None,
    domains: Sequence[Domain] = (),
    progress: Progress | None = None,
) -> Analysis:
    """Read a path, bytes, a binary file or an openpyxl workbook. Raises `WorkbookError` if that cannot be done.

    `inputs` and `assume` say which values of the constants `Analysis.value` answers for. `domains` are instances of
    the kit's base classes. `progress` is told the share that has been read, and the sheet's name.
    """
    return Analysis(Model(read_workbook(source, progress=progress), inputs=inputs, assume=assume, domains=domains))


def diff(old: WorkbookSource | Analysis, new: WorkbookSource | Analysis, *, allow: Sequence[Ref] = ()) -> Diff:
    """What changed from one version to the next. `allow` is where edits were expected, in the old coordinates."""
    from .serialize.results import Diff

    before, after = (side if isinstance(side, Analysis) else analyze(side) for side in (old, new))
    return Diff(before.model, after.model, allow)


class Analysis:
    """What is known of one workbook. Each part is worked out when it is first asked for."""

    def __init__(self, model: Model) -> None:
        self.model = model
        """What rules and serialisers receive."""

    @property
    def ranges(self) -> list[Range]:
        """Homogeneous ranges and single cells. Each non-empty cell is in exactly one."""
        return self.model.ranges

    @property
    def tables(self) -> list[Table]:
        return self.model.tables

    @property
    def graph(self) -> nx.DiGraph[Node]:
        """Blocks, by their regions. An edge runs from what is read to the block that reads it."""
        return self.model.graph

    @cached_property
    def findings(self) -> list[Finding]:
        """What the linter finds with its default settings."""
        return self.lint()

    def region(self, ref: Ref) -> Region:
        """The cells that a reference means. Raises `AddressError`, as every method that takes one does."""
        return self.model.region(ref)

    def summary(
        self,
        sheets: Sequence[str] | None = None,
        budget: int | None = None,
        *,
        notation: Notation = "r1c1",
        count_tokens: TokenCounter | None = None,
        table: Ref | None = None,
    ) -> str:
        """The workbook, some sheets or one table, in at most `budget` tokens. Hidden sheets are told only by name."""
        return summarize(
            self.model, sheets, budget, notation, count_tokens, None if table is None else self.region(table)
        )

    def to_json(self, sheets: Sequence[str] | None = None) -> dict[str, Any]:
        """All that the summary knows, hidden sheets included."""
        from .serialize.export import export

        return export(self.model, sheets)

    @room()
    def cells(self, ref: Ref) -> list[Cell]:
        """The non-empty cells, in reading order."""
        return self.model.cells(self.region(ref))

    @room()
    def read(self, *refs: Ref, page: int = 1, page_cells: int = PAGE_CELLS) -> Listing:
        """One page of some ranges. With the extra `calc`, results that were not saved are computed, and marked."""
        return list_cells(
            self.model, [self.region(ref) for ref in refs], page, page_cells, partial(_computed, self.model)
        )

    def label(self, ref: Ref) -> str | None:
        """What the headers call a cell or range."""
        return self.model.labels.of(self.region(ref))

    def value(self, ref: Ref) -> AbstractValue:
        """Everything that a cell, or any cell of a range, can hold."""
        model, region = self.model, self.model.region(ref)
        return AbstractValue(model.values.of(region), model.domains, lambda: model.described_values.of(region))

    def find(self, wanted: str | float, within: Ref | None = None) -> Found:
        """The cells that hold a text, a number or an ISO date. Without `within`, on the visible sheets."""
        from .analysis.query import find

        return find(self.model, wanted, within)

    def query(self, table: Ref, **options: Any) -> Result:
        """Filter and aggregate a table by its column names, with `select`, `where`, `group`, `sort` and `limit`."""
        from .analysis.query import query

        return query(self.model, table, **options)

    @room(lasting=True)
    def lint(self, settings: Settings | None = None) -> list[Finding]:
        from .smells import lint

        return lint(self.model, settings)

    @room()
    def explain(self, ref: Ref, *, dependents: bool = False, **options: Any) -> Explanation:
        """What some cells are calculated from, or what is calculated from them, within `budget` tokens."""
        from .serialize.results import Explanation, printable
        from .verify.explain import explain

        return printable(Explanation, explain(self.model, ref, dependents, **options))

    @room()
    def check(self, ref: Ref, formula: str, *, entry: str = "plain", settings: Settings | None = None) -> Checked:
        """What a formula would do if it were filled over a range. Nothing is written."""
        from .serialize.results import Checked, printable
        from .verify.check import check

        return printable(Checked, check(self.model, ref, formula, entry=entry, settings=settings))

    @room()
    def verify(self, spec: SpecSource) -> Verification:
        """Prove or refute the assertions of a TOML file, a mapping or a `Spec`."""
        from .serialize.results import Verification, printable
        from .verify.spec import verify

        return printable(Verification, verify(self.model, spec))

    def _repr_html_(self) -> str:
        from .serialize.report import map_html

        return map_html(self.model)


def _computed(model: Model, region: Region) -> Mapping[Region, Any]:
    from .verify.calc import calc_available, computed_values

    return computed_values(model, region) if calc_available() else {}
