"""The summary from end to end: a chapter for each sheet, then inputs, outputs and names."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ...analysis.addressing import AddressError, sheet_named
from ...analysis.model import Model
from ...analysis.room import room
from ...formula import Region
from ..display import show_sheet
from ..tokens import TokenCounter, estimate_tokens
from .budget import Chapter, Detail, Piece, Section, fit
from .flow import Flow
from .names import name_pieces
from .page import Notation, Page
from .sheets import SheetText

DEFAULT_BUDGET = 8000
"""Tokens. It holds the whole summary of nearly any one sheet."""

SHEET_BUDGET = 350
MOST_DEFAULT_BUDGET = 30_000
"""With many sheets the default grows, to an outline of each, but stays a small part of a model's context."""

MOST_ORIGINALS = 8
"""How many earlier sheets with the same outline a sheet is compared with."""


@room(lasting=True)
def summarize(
    model: Model,
    sheets: Sequence[str] | None = None,
    budget: int | None = None,
    notation: Notation = "r1c1",
    count_tokens: TokenCounter | None = None,
    table: Region | None = None,
) -> str:
    """The workbook, some of its sheets, or the tables that meet a region. A hidden sheet is told only if named."""
    if notation not in ("r1c1", "a1"):
        raise ValueError(f"notation is 'r1c1' or 'a1', not {notation!r}")
    if budget is not None and budget < 0:
        raise ValueError(f"the budget is a number of tokens, not {budget}")
    named = [table.sheet] if table else [sheets] if isinstance(sheets, str) else sheets
    asked = None if named is None else {sheet_named(model.program, name) for name in named}
    chosen = [sheet for sheet in model.workbook.sheets if asked is None or sheet.name in asked]
    pages = {sheet.name: Page(model, sheet, notation) for sheet in chosen if asked or not sheet.hidden}
    flow = Flow(model, pages)
    chapters: list[Chapter] = []
    if model.workbook.manual and any(sheet.sources for sheet in chosen):
        chapters.append([_line("calculation is manual, so results may be stale", Detail.TABLES)])
    layouts: dict[Hashable, list[SheetText]] = {}
    for sheet in chosen:
        if sheet.name not in pages:
            chapters.append([_line(f"sheet {show_sheet(sheet.name)} hidden; ask for it by name")])
            continue
        text = SheetText(pages[sheet.name], flow)
        if table:
            if not model.structure[table.sheet].tables_in(table):
                raise AddressError(f"there is no table at {table}; summarise its sheet, or read the range")
            chapters.append(text.tables_in(table))
            continue
        alike = layouts.setdefault(text.outline, [])
        original = next((other for other in alike if text.is_like(other)), None)
        chapters.append(text.like(original) if original else text.chapter())
        alike += [] if original or len(alike) >= MOST_ORIGINALS else [text]
    if not table:
        shared = Section(Detail.NAMES, lambda: name_pieces(model, pages, every=asked is None))
        chapters += [*flow.ends(), [shared]]
    if not chosen:
        chapters.append([_line("no sheet was asked for" if model.workbook.sheets else "no worksheets")])
    if budget is None:
        budget = min(max(DEFAULT_BUDGET, SHEET_BUDGET * len(pages)), MOST_DEFAULT_BUDGET)
    return fit(chapters, budget, count_tokens or estimate_tokens)


def _line(text: str, detail: Detail = Detail.SHEETS) -> Piece:
    return Piece(detail, lambda: f"\n{text}")
