"""`sheetlattice value`: everything that some cells can hold."""

from __future__ import annotations

from pathlib import Path

import click

from ...analysis.abstract import AbstractValue
from ...domains.builtin import DomainError, load_domain
from ...serialize.values import values_json, values_text
from ...verify.hidden import Discretion, asked_region, hidden_sheets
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
@click.option("--reveal", multiple=True, metavar="SHEET", help="A hidden sheet that bounds may come from.")
@format_option()
def command(
    book: Path,
    ranges: tuple[str, ...],
    inputs: str,
    names: tuple[str, ...],
    reveal: tuple[str, ...],
    output_format: str,
) -> None:
    """Say what each RANGE can hold: kinds, bounds, and the reason for each possible error."""
    try:
        domains = {name: load_domain(name) for name in names}
    except DomainError as error:
        raise BadInput(str(error)) from None
    analysis = open_book(book, inputs=inputs, domains=list(domains.values()))
    model = analysis.model
    regions = [asked_region(model, ref) for ref in ranges]
    discretion = Discretion(model, hidden_sheets(model, [*reveal, *(region.sheet for region in regions)]))
    values = {region: analysis.value(region) for region in regions}
    for region, value in values.items():
        if (told := discretion.told(value.core, [region])) != value.core:
            values[region] = AbstractValue(told)  # without the added domains, which could tell as much
    if output_format == "json":
        print_json(values_json(values, domains))
    else:
        click.echo(values_text(values, domains))
