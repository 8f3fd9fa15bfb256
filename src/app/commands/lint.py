"""`sheetlattice lint`: the findings of some workbooks."""

from __future__ import annotations

import os
from copy import copy
from dataclasses import replace
from pathlib import Path

import click

from ... import WorkbookError
from ...serialize.display import one_line
from ...serialize.findings import findings_json, findings_text
from ...serialize.findings_sarif import findings_sarif
from ...smells import Baseline, Finding, Settings, SettingsError
from ..cli import BadInput
from ..options import BOOK, OUTPUT, format_option, open_book
from ..output import print_json, write_file


@click.command()
@click.argument("books", type=BOOK, nargs=-1, required=True)
@click.option("--select", multiple=True, metavar="RULES", help="Rules or categories to run, in place of the settings'.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Rules or categories to leave out as well.")
@click.option("--info", is_flag=True, help="List the findings of severity info too. --select implies it.")
@click.option("--config", type=OUTPUT, help="The file of settings, in place of the nearest pyproject.toml.")
@click.option("--baseline", type=OUTPUT, help="A file of accepted findings, which are not reported.")
@click.option("--accept", is_flag=True, help="Write the present findings to the baseline.")
@click.option("--reveal", multiple=True, metavar="SHEET", help="A hidden sheet whose contents messages may give.")
@format_option("text", "json", "sarif")
def command(
    books: tuple[Path, ...],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    info: bool,
    config: Path | None,
    baseline: Path | None,
    accept: bool,
    reveal: tuple[str, ...],
    output_format: str,
) -> None:
    """Find formula smells in BOOKS.

    Exits with 1 on a warning or an error, and with 2 if a workbook cannot be read.
    """
    try:
        settings = Settings.load(config) if config else Settings.find()
        if select:
            settings = replace(settings, select=_words(select), ignore=())
        settings = replace(settings, ignore=(*settings.ignore, *_words(ignore)), reveal=reveal)
        path = baseline or settings.baseline
        if accept and not path:
            raise BadInput("--accept needs --baseline FILE, or `baseline` in the settings")
        accepted = Baseline.load(path) if path and (path.exists() or not accept) else Baseline()
    except SettingsError as error:
        raise BadInput(str(error)) from None

    results: dict[str, list[Finding]] = {}
    failures: dict[str, str] = {}
    known = 0
    for book in dict.fromkeys(books):
        try:
            analysis = open_book(book)
        except WorkbookError as error:
            failures[str(book)] = str(error)
            click.echo(one_line(f"Error: {error}" if str(book) in str(error) else f"Error: {book}: {error}"), err=True)
            continue
        findings = results[str(book)] = analysis.lint(settings)
        if path:
            name = Path(os.path.relpath(book.resolve(), path.resolve().parent)).as_posix()
            if accept:
                accepted = accepted.accepting(name, analysis.model, findings)
            results[str(book)] = accepted.new(name, analysis.model, findings)
            known += len(findings) - len(results[str(book)])
        if len(books) > 1:
            results[str(book)] = list(map(copy, results[str(book)]))  # a copy lets go of its workbook
    if accept and path:
        write_file(path, accepted.dumps(), inputs=books)

    if output_format == "sarif":
        print_json(findings_sarif(results, settings.known, failures))
    elif output_format == "json":
        print_json(findings_json(results))
    elif results:
        click.echo(findings_text(results, info=info or bool(select), accepted=known))
    failed = any(found.severity.fails for findings in results.values() for found in findings)
    click.get_current_context().exit(2 if failures else int(failed))


def _words(options: tuple[str, ...]) -> list[str]:
    return [word.strip() for option in options for word in option.split(",")]
