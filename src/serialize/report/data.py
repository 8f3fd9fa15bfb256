"""All that the page knows, as JSON. Whatever is kept from its readers is left out here, and never merely not drawn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...analysis.abstract import AbstractValue
from ...analysis.addressing import sheet_named
from ...analysis.model import Model
from ...analysis.program import Block
from ...analysis.room import room
from ...formula import Region
from ...smells import Finding, Settings, lint
from ...verify.hidden import Discretion, hidden_sheets
from ...workbook.sheet import CONSTANT, Sheet
from ..display import one_line, quoted, show_sheet
from .captions import LONGEST_CAPTION, captions
from .folding import COLUMNS_IN_SIGHT, ROWS_IN_SIGHT, fold
from .tiles import Tile, choose_hues, find_tiles

MOST_CAPTIONS = 150_000
MOST_CAPTIONS_A_SHEET = 10_000
"""Cell values that a page and a map hold, at about five bytes each."""

Json = dict[str, Any]


@room()
def report_data(model: Model, reveal: Iterable[str] = (), settings: Settings | None = None) -> Json:
    """A box is `[top, left, bottom, right]`, and a sheet is given by its place in `sheets`."""
    revealed = [sheet_named(model.program, name) for name in reveal]
    findings = lint(model, replace(settings or Settings(), reveal=revealed))
    writer = _Writer(model, hidden_sheets(model, revealed))
    marked: dict[str, list[Region]] = {sheet.name: [] for sheet in model.workbook.sheets}
    for finding in findings:
        if finding.severity.fails:
            marked[finding.region.sheet].append(finding.region)
    return {
        "sheets": [writer.sheet(sheet, marked[sheet.name]) for sheet in model.workbook.sheets],
        "findings": list(map(writer.finding, findings)),
        "flows": [[*pair, count] for pair, count in sorted(writer.flows.items())],
    }


class _Writer:
    def __init__(self, model: Model, withheld: frozenset[str]) -> None:
        self._model, self._withheld = model, withheld
        sheets = model.workbook.sheets
        self._tabs = {sheet.name: place for place, sheet in enumerate(sheets)}
        self._captions = min(MOST_CAPTIONS_A_SHEET, MOST_CAPTIONS // max(len(sheets), 1))
        self._discretion = Discretion(model, withheld)
        self.flows: Counter[tuple[int, int]] = Counter()
        """For a sheet and another, how many blocks of the second read the first."""

    def sheet(self, sheet: Sheet, marked: list[Region]) -> Json:
        model, withheld = self._model, sheet.name in self._withheld
        structure = model.structure[sheet.name]
        tiles, hues = find_tiles(structure), choose_hues(model.program, structure.grid.blocks)
        # Blanks in a list are drawn inside its folds, or a sparse column would unfold the whole sheet.
        boxes = [*(tile.region for tile in tiles if tile.type), *(table.region for table in structure.tables), *marked]
        _, _, _, bottom, right = sheet.extent or Region.cell(sheet.name, 1, 1)
        rows = fold((edge for box in boxes for edge in (box.top, box.bottom + 1)), bottom, ROWS_IN_SIGHT)
        columns = fold((edge for box in boxes for edge in (box.left, box.right + 1)), right, COLUMNS_IN_SIGHT)
        return {
            "name": one_line(sheet.name),
            "prefix": show_sheet(sheet.name) + "!",
            "hidden": sheet.hidden,
            "withheld": withheld,
            "cells": len(sheet),
            "formulas": int((sheet.formulas != CONSTANT).sum()),
            "patterns": len(hues),
            "rows": rows,
            "columns": columns,
            "tables": [{"box": t.region[1:], "header": t.header and t.header[1:]} for t in structure.tables],
            "tiles": [self._tile(tile) | ({"hue": hues[tile.block.pattern]} if tile.block else {}) for tile in tiles],
            "captions": [] if withheld else captions(model.workbook, sheet, rows, columns, self._captions),
        }

    def finding(self, finding: Finding) -> Json:
        return {
            "sheet": self._tabs[finding.region.sheet],
            "box": finding.region[1:],
            "rule": finding.rule,
            "severity": finding.severity,
            "message": one_line(finding.message),
            "fix": finding.fix and one_line(finding.fix),
        }

    def _tile(self, tile: Tile) -> Json:
        region, cell_type, block = tile
        found: Json = {"box": region[1:], "type": cell_type or "blank"} | (self._links(block) if block else {})
        if region.sheet in self._withheld:
            return found | {"type": "withheld"}
        found["label"] = one_line(self._model.labels.of(region) or "")
        if block and block.pattern:
            found["formula"] = "\n".join(map(one_line, (block.formula(region.top, region.left) or "").splitlines()))
            found["pattern"] = block.pattern.number
            found["array"] = block.spans
        value = AbstractValue(self._model.values.of(region))
        if self._discretion.is_fed(region):
            return found | {"value": " or ".join(sorted(value.kinds, reverse=True)), "guarded": True}
        texts = [quoted(text, LONGEST_CAPTION) for text in sorted(value.texts or ())] if "text" in value.kinds else []
        return found | {"value": str(value), "texts": texts, "reasons": [one_line(str(why)) for why in value.reasons]}

    def _links(self, block: Block) -> Json:
        links, home = self._model.links, self._tabs[block.region.sheet]
        reads = list(dict.fromkeys((self._tabs[link.image.sheet], link.image[1:]) for link in links.of(block)))
        self.flows.update({(source, home) for source, _ in reads if source != home})
        return {"reads": reads, "anywhere": links.reads_anywhere(block)}
