"""Workbooks as openpyxl reads them, their plain listing, and its tokens. Nothing here uses sheetlattice."""

import datetime
import warnings
from contextlib import closing
from functools import cache, cached_property
from pathlib import Path
from unittest.mock import patch

import openpyxl
import tiktoken
from openpyxl.utils import get_column_letter
from tiktoken.load import load_tiktoken_bpe
from tiktoken_ext import openai_public

CELLS_A_LINE = 40


@cache
def _encoding(corpus):
    ranks = load_tiktoken_bpe(str(corpus / "o200k_base.tiktoken"))
    with patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):  # it would download them
        return tiktoken.Encoding(**openai_public.o200k_base())


def count_tokens(corpus, text):
    return len(_encoding(corpus).encode_ordinary(text))


def address(row, column):
    return f"{get_column_letter(column)}{row}"


def is_number(value):
    return type(value) in (int, float)


def load(path, **options):
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(path, keep_links=False, **options)


def read_cells(path, *, formulas=False):
    """By visible sheet and then by (row, column): each saved value, or each formula."""
    found = {}
    with closing(load(path, read_only=True, data_only=not formulas)) as book, warnings.catch_warnings(action="ignore"):
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()
                cells = (cell for row in sheet.iter_rows() for cell in row if cell.value is not None)
                found[sheet.title] = {
                    (cell.row, cell.column): getattr(cell.value, "text", cell.value)
                    for cell in cells
                    if not formulas or cell.data_type == "f"
                }
    return found


class Book:
    def __init__(self, corpus: Path, name: str):
        self.corpus, self.name, self.path = corpus, name, corpus / name

    @cached_property
    def values(self):
        return read_cells(self.path)

    @cached_property
    def formulas(self):
        found = read_cells(self.path, formulas=True)
        return {
            sheet: {at: text for at, text in cells.items() if isinstance(text, str)} for sheet, cells in found.items()
        }

    def places(self, sheet):
        return sorted(self.values[sheet].keys() | self.formulas[sheet].keys())

    @cached_property
    def size(self):
        return sum(len(self.places(sheet)) for sheet in self.values)

    @cached_property
    def listing(self):
        """Only the non-empty cells, with numbers to ten digits, so that the comparison is with a lean listing."""
        lines = []
        for sheet in self.values:
            rows = {}
            for at in self.places(sheet):
                said = filter(None, (self.formulas[sheet].get(at), _plain(self.values[sheet].get(at))))
                rows.setdefault(at[0], []).append(f"{address(*at)},{'→'.join(said)}")
            lines.append(f"Sheet {sheet}")
            lines += [
                "|".join(row[at : at + CELLS_A_LINE])
                for row in rows.values()
                for at in range(0, len(row), CELLS_A_LINE)
            ]
        return "\n".join(lines)

    @cached_property
    def tokens(self):
        return count_tokens(self.corpus, self.listing)


def _plain(value):
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else " ".join(str(value).split())
