"""`sheetlattice explain`: where a number comes from, or where it goes."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.explanations import explanation_json, explanation_text
from ...verify.explain import BUDGET, LEAST_BUDGET
from ..options import book_argument, format_option, open_book
from ..output import print_json


@click.command()
@book_argument
@click.argument("cell")
@click.option("--dependents", is_flag=True, help="Show what is calculated from CELL instead.")
@click.option("--budget", type=click.IntRange(LEAST_BUDGET), default=BUDGET, show_default=True, help="In tokens.")
@click.option("--all", "everything", is_flag=True, help="Give the whole tree, whatever its size.")
@format_option()
def command(book: Path, cell: str, dependents: bool, budget: int, everything: bool, output_format: str) -> None:
    """Show how CELL, a range or a defined name is calculated, down to the inputs."""
    found = open_book(book).explain(cell, dependents=dependents, budget=None if everything else budget)
    if output_format == "json":
        print_json(explanation_json(found))
    else:
        click.echo(explanation_text(found))
