"""`sheetlattice diff`: what changed between two versions of a workbook."""

from __future__ import annotations

from pathlib import Path

import click

from ... import Analysis, WorkbookError, diff
from ...serialize.changes import MOST_CHANGES, diff_json, diff_text
from ..cli import BadInput
from ..options import BOOK, format_option, open_book
from ..output import print_json


@click.command()
@click.argument("old", type=BOOK)
@click.argument("new", type=BOOK)
@click.option("--allow", multiple=True, metavar="RANGE", help="Where edits were expected, in OLD. May be repeated.")
@click.option("--effects/--no-effects", default=True, help="List the outputs reached and the findings gained and lost.")
@click.option("--all", "everything", is_flag=True, help=f"List every change, not the first {MOST_CHANGES}.")
@format_option()
def command(old: Path, new: Path, allow: tuple[str, ...], effects: bool, everything: bool, output_format: str) -> None:
    """Say what changed from OLD to NEW.

    Exits with 1 if there is an edit outside the ranges given with --allow.
    """
    found = diff(_open("OLD", old), _open("NEW", new), allow=allow)
    if output_format == "json":
        print_json(diff_json(found, effects=effects))
    else:
        click.echo(diff_text(found, effects=effects, limit=None if everything else MOST_CHANGES))
    click.get_current_context().exit(1 if found.outside else 0)


def _open(side: str, book: Path) -> Analysis:
    try:
        return open_book(book)
    except WorkbookError as error:
        raise BadInput(f"{side}: {error}") from None
