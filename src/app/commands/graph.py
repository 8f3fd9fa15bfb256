"""`sheetlattice graph`: the dependency graph of blocks, for other tools."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.graphs import FORMATS
from ..options import book_argument, format_option, open_book


@click.command()
@book_argument
@click.option("--reveal", multiple=True, metavar="SHEET", help="A hidden sheet whose labels and formulas are wanted.")
@format_option(*FORMATS)
def command(book: Path, reveal: tuple[str, ...], output_format: str) -> None:
    """Export the graph of BOOK's blocks. An edge runs from what is read to the block that reads it."""
    click.echo(FORMATS[output_format](open_book(book).model, reveal))
