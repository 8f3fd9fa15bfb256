"""`sheetlattice summary`: a workbook in few tokens."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.summary import DEFAULT_BUDGET, Notation
from ..options import book_argument, format_option, open_book
from ..output import print_json


@click.command()
@book_argument
@click.option("--sheet", "sheets", multiple=True, metavar="NAME", help="Only this sheet, hidden or not. Repeatable.")
@click.option(
    "--budget",
    type=click.IntRange(0),
    metavar="N",
    help=f"Most tokens of text.  [default: {DEFAULT_BUDGET}, more for many sheets]",
)
@click.option("--notation", type=click.Choice(["r1c1", "a1"], case_sensitive=False), default="r1c1", show_default=True)
@format_option()
def command(book: Path, sheets: tuple[str, ...], budget: int | None, notation: Notation, output_format: str) -> None:
    """Describe BOOK's tables, ranges and formulas, for a model or a person to read."""
    analysis = open_book(book)
    if output_format == "json":
        print_json(analysis.to_json(sheets or None))
    else:
        click.echo(analysis.summary(sheets or None, budget, notation=notation))
