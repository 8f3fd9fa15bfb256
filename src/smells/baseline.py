"""Findings that a team has accepted, known again after rows are inserted or deleted.

A finding is known by marks that hold no row number: its rule, sheet and column, what the cell holds with the
references blanked, and the text that starts its row. Marks are hashes, so a baseline shows no cell's contents.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..analysis.model import Model
from ..formula import Region
from ..formula.printing import render
from ..workbook.sheet import CONSTANT, TEXT
from .finding import Finding
from .registry import SettingsError

VERSION = 1


class Accepted(NamedTuple):
    rule: str
    place: str
    """Where it was when accepted. It settles which of two findings with the same marks is the old one."""
    marks: tuple[str, ...]


@dataclass(frozen=True)
class Baseline:
    workbooks: Mapping[str, list[Accepted]] = field(default_factory=dict)
    """By a name for the workbook. The command line uses its path from the baseline's folder."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Baseline:
        try:
            data = json.loads(Path(path).read_bytes())
            if (version := data["sheetlattice_baseline"]) == VERSION:
                return cls({name: list(map(_entry, entries)) for name, entries in data["workbooks"].items()})
        except OSError as error:
            raise SettingsError(f"cannot read the baseline {path}: {error.strerror}") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise SettingsError(f"{path} is not a baseline") from error
        raise SettingsError(f"{path} is a baseline of version {version}, and this release reads version {VERSION}")

    def dumps(self) -> str:
        workbooks = {name: [entry._asdict() for entry in self.workbooks[name]] for name in sorted(self.workbooks)}
        return json.dumps({"sheetlattice_baseline": VERSION, "workbooks": workbooks}, indent=1) + "\n"

    def accepting(self, name: str, model: Model, findings: Iterable[Finding]) -> Baseline:
        """A baseline with these findings in place of the workbook's old ones."""
        accepted = [Accepted(found.rule, str(found.region), marks(model, found)) for found in findings]
        return Baseline({**self.workbooks, name: accepted})

    def new(self, name: str, model: Model, findings: list[Finding]) -> list[Finding]:
        """The findings that were not accepted."""
        accepted = self.workbooks.get(name, [])
        unused = Counter(mark for entry in accepted for mark in entry.marks)
        places = {(entry.rule, entry.place) for entry in accepted}
        known = set()
        for found in sorted(findings, key=lambda found: (found.rule, str(found.region)) not in places):
            # An inserted row cuts a filled formula in two, so its mark stands for any number of pieces.
            if _is_formula(model, found.region) and _mark(model, found, found.region.top, filled=True) in unused:
                known.add(found)
                continue
            own = Counter(marks(model, found))
            if all(unused[mark] >= count for mark, count in own.items()):
                unused.subtract(own)
                known.add(found)
        return [found for found in findings if found not in known]


def marks(model: Model, found: Finding) -> tuple[str, ...]:
    """One for a formula, and one for each row of constants."""
    region = found.region
    if _is_formula(model, region):
        return (_mark(model, found, region.top, filled=region.height > 1),)
    sheet = model.workbook[region.sheet]
    rows = sheet.rows[sheet.select(region._replace(right=region.left))].tolist() or [region.top]
    return tuple(_mark(model, found, row, filled=False) for row in rows)


def _entry(entry: Mapping[str, str]) -> Accepted:
    return Accepted(str(entry["rule"]), str(entry["place"]), tuple(map(str, entry["marks"])))


def _is_formula(model: Model, region: Region) -> bool:
    return bool(model.program.blocks_in(region.first))


def _mark(model: Model, found: Finding, row: int, *, filled: bool) -> str:
    name, _, left, _, right = found.region
    sheet, cell = model.workbook[name], Region.cell(name, row, left)
    content = repr(sheet.value_at(row, left))
    for block in model.program.blocks_in(cell):
        if pattern := block.pattern:
            content = render(pattern.tree, lambda _: "_") if pattern.tree else pattern.r1c1
    caption = None
    if not filled:
        cells = sheet.select(cell._replace(left=1))
        texts = sheet.numbers[cells][(sheet.kinds[cells] == TEXT) & (sheet.formulas[cells] == CONSTANT)]
        caption = sheet.strings[int(texts[0])] if len(texts) else ""
    return hashlib.sha256(json.dumps([found.rule, name, left, right, content, caption]).encode()).hexdigest()[:16]
