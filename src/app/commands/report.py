"""`sheetlattice report`: a page that shows a workbook."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.report import report_html
from ...smells import Settings, SettingsError
from ..cli import BadInput
from ..options import OUTPUT, book_argument, open_book
from ..output import write_file


@click.command()
@book_argument
@click.option("-o", "--output", type=OUTPUT, required=True, help="The HTML file to write.")
@click.option("--title", help="The page's heading, in place of the name of BOOK.")
@click.option("--reveal", multiple=True, metavar="SHEET", help="A hidden sheet whose contents the page may hold.")
@click.option("--config", type=OUTPUT, help="The file of lint settings, in place of the nearest pyproject.toml.")
def command(book: Path, output: Path, title: str | None, reveal: tuple[str, ...], config: Path | None) -> None:
    """Draw BOOK as one HTML page that works offline.

    It has a map of each sheet, the flow between the sheets, and the findings.
    """
    try:
        settings = Settings.load(config) if config else Settings.find()
    except SettingsError as error:
        raise BadInput(str(error)) from None
    page = report_html(open_book(book).model, title or book.name, reveal=reveal, settings=settings)
    write_file(output, page, inputs=[book, config] if config else [book])
