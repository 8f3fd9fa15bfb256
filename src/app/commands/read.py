"""`sheetlattice read`: just the cells that are wanted."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.listing import PAGE_CELLS
from ...verify.hidden import asked_region
from ..options import book_argument, format_option, open_book
from ..output import print_json


@click.command()
@book_argument
@click.argument("ranges", metavar="RANGE...", nargs=-1, required=True)
@click.option("--page", type=int, default=1, show_default=True)
@click.option("--page-cells", type=int, default=PAGE_CELLS, show_default=True, help="Non-empty cells on a page.")
@format_option()
def command(book: Path, ranges: tuple[str, ...], page: int, page_cells: int, output_format: str) -> None:
    """List the values and formulas of each RANGE: an address, a defined name, a table or a sheet."""
    analysis = open_book(book)
    listing = analysis.read(*(asked_region(analysis.model, ref) for ref in ranges), page=page, page_cells=page_cells)
    if output_format == "json":
        print_json(listing.to_json())
    else:
        click.echo(str(listing))
