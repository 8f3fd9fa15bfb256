"""A small workbook that is built without a file, and prints as its formulas and inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..formula import ErrorValue, Region, Scalar, ast
from ..formula.printing import to_a1
from ..workbook import DefinedName, Entry, Sheet, Source, Style, Workbook
from ..workbook.sheet import BOOLEAN, CONSTANT, ERROR, ERRORS, NUMBER, TEXT, UNCALCULATED

SHEET = "S"


class Fill(NamedTuple):
    """A formula, written for the first cell of a region and filled over it, or entered there as one array."""

    region: Region
    formula: str
    entry: Entry = Entry.PLAIN


@dataclass(frozen=True, repr=False)
class Sketch:
    """One sheet. `inputs` and `styles` are by single cell, and no formula has a saved result."""

    inputs: Mapping[Region, Scalar]
    fills: tuple[Fill, ...] = ()
    styles: Mapping[Region, Style] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_formula(cls, formula: str, inputs: Sequence[Scalar], number_formats: Sequence[str] = ()) -> Sketch:
        """One formula in B1, and its inputs from A1 down."""
        cells = [Region.cell(SHEET, row, 1) for row in range(1, len(inputs) + 1)]
        styles = dict(zip(cells, map(Style, number_formats), strict=False))
        return cls(dict(zip(cells, inputs, strict=True)), (Fill(Region.cell(SHEET, 1, 2), formula),), styles)

    @property
    def formula_cells(self) -> list[Region]:
        return [cell for fill in self.fills for cell in fill.region.cells()]

    def workbook(self) -> Workbook:
        strings = list(dict.fromkeys(["", *(value for value in self.inputs.values() if isinstance(value, str))]))
        styles = list(dict.fromkeys([Style(), *self.styles.values()]))
        held = {cell: (*_stored(value, strings), CONSTANT) for cell, value in self.inputs.items()}
        for number, fill in enumerate(self.fills):
            held |= dict.fromkeys(fill.region.cells(), (UNCALCULATED, 0.0, number))
        records = sorted(
            (cell.left, cell.top, *content, styles.index(self.styles.get(cell, styles[0])))
            for cell, content in held.items()
        )
        columns, rows, kinds, numbers, formulas, looks = np.array(records, float).reshape(-1, 6).T
        sheet = Sheet(
            SHEET,
            rows.astype(np.int32),
            columns.astype(np.int32),
            kinds.astype(np.uint8),
            numbers.copy(),
            formulas.astype(np.int32),
            looks.astype(np.int32),
            strings,
            [
                Source(formula[1:], region.top, region.left, entry, None if entry is Entry.PLAIN else region)
                for region, formula, entry in self.fills
            ],
        )
        return Workbook([sheet], styles, [DefinedName(name, text) for name, text in self.names.items()])

    def __repr__(self) -> str:
        lines = [f"{r.a1} {text if entry is Entry.PLAIN else '{' + text + '}'}" for r, text, entry in self.fills]
        lines += [f"{name} is {text}" for name, text in self.names.items() if any(name in f[1] for f in self.fills)]
        lines += [f"{cell.a1} = {spelled(value)}{self._look(cell)}" for cell, value in self.inputs.items()]
        return "".join(f"\n  {line}" for line in lines)

    def _look(self, cell: Region) -> str:
        style, plain = self.styles.get(cell, Style()), Style()
        changed = [name for name in Style.__slots__ if getattr(style, name) != getattr(plain, name)]
        return "".join(f", {name} {getattr(style, name)}" for name in changed)


def spelled(value: Scalar) -> str:
    """As it is typed in a formula."""
    if isinstance(value, bool | ErrorValue):
        return str(value).upper()
    return to_a1(ast.Text(value) if isinstance(value, str) else ast.Number(value))[1:]


def _stored(value: Scalar, strings: list[str]) -> tuple[int, float]:
    if isinstance(value, str):
        return TEXT, strings.index(value)
    if isinstance(value, ErrorValue):
        return ERROR, ERRORS.index(value)
    return BOOLEAN if isinstance(value, bool) else NUMBER, float(value)
