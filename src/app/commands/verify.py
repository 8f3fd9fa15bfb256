"""`sheetlattice verify`: prove or refute the assertions of a spec."""

from __future__ import annotations

from pathlib import Path

import click

from ...serialize.verdicts import verification_json, verification_text
from ...verify.spec import SpecError, read_spec
from ..cli import BadInput
from ..options import book_argument, format_option, open_book
from ..output import print_json


@click.command()
@book_argument
@click.argument("spec", type=click.Path(path_type=Path, readable=False))
@format_option()
def command(book: Path, spec: Path, output_format: str) -> None:
    """Prove or refute each assertion of the TOML file SPEC, for all the inputs that it admits.

    Exits with 1 unless every assertion is proved.
    """
    try:
        wanted = read_spec(spec)
        verification = open_book(book).verify(wanted)
    except SpecError as error:
        raise BadInput(str(error)) from None
    if output_format == "json":
        print_json(verification_json(verification))
    else:
        click.echo(verification_text(verification))
    click.get_current_context().exit(0 if verification.proved else 1)
