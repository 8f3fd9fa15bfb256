"""The arguments and options that several commands take, and how a named workbook is opened."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from .. import Analysis, analyze
from . import progress

_Command = TypeVar("_Command", bound=Callable[..., Any])

BOOK = click.Path(path_type=Path, readable=False)
"""Unchecked, because the reader names what is wrong with a file better than a usage message does."""

OUTPUT = click.Path(path_type=Path, readable=False)

book_argument = click.argument("book", type=BOOK)


def format_option(*formats: str) -> Callable[[_Command], _Command]:
    """`--format`, passed on as `output_format`. The first is the default; with none given, `text` and `json`."""
    choices = formats or ("text", "json")
    return click.option("--format", "output_format", type=click.Choice(choices), default=choices[0], show_default=True)


def open_book(book: Path, **options: Any) -> Analysis:
    """`analyze`. If a person is watching, progress is shown from here to the end of the command."""
    context = click.get_current_context()
    if progress.__name__ not in context.meta:
        context.meta[progress.__name__] = context.with_resource(progress.shown()) if sys.stderr.isatty() else None
    status: progress.Status | None = context.meta[progress.__name__]
    return analyze(book, progress=status.reading if status else None, **options)
