"""`sheetlattice value`: everything that some cells can hold."""

from __future__ import annotations

from pathlib import Path

import click

from ...domains.builtin import DomainError, load_domain
from ...serialize.values import values_json, values_text
from ..cli import BadInput
from ..options import book_argument, format_option, open_book
from ..output import print_json


@click.command()
@book_argument
@click.argument("ranges", metavar="RANGE...", nargs=-1, required=True)
@click.option(
    "--inputs",
    type=click.Choice(["saved", "typed"]),
    default="saved",
    show_default=True,
    help="Take the constants as they stand, or as any value of their kind.",
)
@click.option("--domain", "names", multiple=True, metavar="NAME", help="An installed domain, such as unit or origin.")
@format_option()
def command(book: Path, ranges: tuple[str, ...], inputs: str, names: tuple[str, ...], output_format: str) -> None:
    """Say what each RANGE can hold: kinds, bounds, and the reason for each possible error."""
    try:
        domains = {name: load_domain(name) for name in names}
    except DomainError as error:
        raise BadInput(str(error)) from None
    analysis = open_book(book, inputs=inputs, domains=list(domains.values()))
    values = {region: analysis.value(region) for region in map(analysis.model.region, ranges)}
    if output_format == "json":
        print_json(values_json(values, domains))
    else:
        click.echo(values_text(values, domains))
