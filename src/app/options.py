"""The arguments and options that several commands take, and how a named workbook is opened."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from .. import Analysis, analyze

_Command = TypeVar("_Command", bound=Callable[..., Any])

BOOK = click.Path(path_type=Path, readable=False)
"""Unchecked, because the reader names what is wrong with a file better than a usage message does."""

OUTPUT = click.Path(path_type=Path, readable=False)

LARGE_FILE = 2_000_000
"""Bytes. A smaller workbook is read before a progress bar could be seen."""

book_argument = click.argument("book", type=BOOK)


def format_option(*formats: str) -> Callable[[_Command], _Command]:
    """`--format`, passed on as `output_format`. The first is the default; with none given, `text` and `json`."""
    choices = formats or ("text", "json")
    return click.option("--format", "output_format", type=click.Choice(choices), default=choices[0], show_default=True)


def open_book(book: Path, **options: Any) -> Analysis:
    """`analyze`, with a progress bar if the file is large and a person is watching."""
    if not (sys.stderr.isatty() and book.is_file() and book.stat().st_size > LARGE_FILE):
        return analyze(book, **options)
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=1)
        return analyze(book, progress=lambda share, _: bar.update(task, completed=share), **options)
