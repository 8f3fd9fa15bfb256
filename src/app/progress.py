"""What a person at a terminal sees during long work: a bar while a file is read, and then a spinner."""

from __future__ import annotations

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import TextIO

import click

PATIENCE = 1.0
"""Seconds before anything is drawn. Quicker work does not even import rich."""

BAR_WIDTH = 30


@dataclass(slots=True)
class Status:
    """The work writes to it, and the display reads it on a thread of its own."""

    share_read: float = 0.0

    def reading(self, share: float, _sheet: str) -> None:
        self.share_read = share


@contextmanager
def shown() -> Iterator[Status]:
    """Draw on standard error. What the work prints is held back until the display is gone, or the two would mix."""
    status, results, errors = Status(), io.StringIO(), io.StringIO()
    try:
        with ExitStack() as stack:
            timer = threading.Timer(PATIENCE, _draw, (status, sys.stderr, stack))
            timer.start()
            try:
                with redirect_stdout(results), redirect_stderr(errors):
                    yield status
            finally:
                timer.cancel()
                timer.join()
    finally:
        click.echo(results.getvalue(), nl=False)
        click.echo(errors.getvalue(), nl=False, err=True)


def _draw(status: Status, terminal: TextIO, stack: ExitStack) -> None:
    from rich.columns import Columns
    from rich.console import Console, RenderableType
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.spinner import Spinner

    spinner = Spinner("line", "Analysing")

    def picture() -> RenderableType:
        share = status.share_read
        return Columns(["Reading", ProgressBar(1, share, BAR_WIDTH), f"{share:.0%}"]) if share < 1 else spinner

    console = Console(file=terminal)
    live = Live(get_renderable=picture, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    stack.enter_context(live).refresh()
