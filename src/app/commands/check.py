"""`sheetlattice check`: what a formula would do, before it is written."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.checks import check_json, check_text
from ...verify.check import ENTRIES
from ..options import book_argument, format_option, open_book
from ..output import print_json


@click.command(context_settings={"ignore_unknown_options": True})  # a formula without its = may start with a minus
@book_argument
@click.argument("cells", metavar="RANGE")
@click.argument("formula")
@click.option(
    "--entry",
    type=click.Choice(list(ENTRIES)),
    default="plain",
    show_default=True,
    help="As libraries store a formula, as one Ctrl+Shift+Enter formula, or as today's Excel takes a typed one.",
)
@format_option()
def command(book: Path, cells: str, formula: str, entry: str, output_format: str) -> None:
    """Analyse FORMULA as if it were filled over RANGE from its first cell. BOOK is not changed.

    Exits with 1 on a warning or an error.
    """
    checked = open_book(book).check(cells, formula, entry=entry)
    if output_format == "json":
        print_json(check_json(checked))
    else:
        click.echo(check_text(checked))
    click.get_current_context().exit(0 if checked.ok else 1)
