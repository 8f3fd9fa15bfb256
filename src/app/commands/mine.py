"""`sheetlattice mine`: a folder of workbooks as a database."""

from __future__ import annotations

from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ...smells import SettingsError
from ...smells.wording import counted
from ..cli import BadInput
from ..mine import Limits, StudyError, mine
from ..options import OUTPUT

_DEFAULTS = Limits()
_A_WEEK = 7 * 86_400


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, readable=False))
@click.option("-o", "--output", type=OUTPUT, required=True, help="The SQLite file to make, or to carry on with.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), help="Workbooks at once.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster, such as tcp://127.0.0.1:8786.")
@click.option(
    "--timeout",
    type=click.IntRange(1, _A_WEEK),
    default=_DEFAULTS.seconds,
    show_default=True,
    help="Seconds for one workbook.",
)
@click.option(
    "--memory", type=click.IntRange(min=1), default=_DEFAULTS.megabytes, show_default=True, help="MB for one workbook."
)
@click.option("--retry", is_flag=True, help="Try again the workbooks that failed in an earlier run.")
def command(
    folder: Path, output: Path, jobs: int | None, scheduler: str | None, timeout: int, memory: int, retry: bool
) -> None:
    """Analyse every workbook under FOLDER into an SQLite study.

    Run it again to resume. A workbook that fails is a row with its cause, and the exit code is still 0.
    """
    if jobs and scheduler:
        raise BadInput("--jobs is for this machine; on a cluster, each worker thread takes one workbook")
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            outcome = mine(
                folder,
                output,
                jobs=jobs,
                scheduler=scheduler,
                limits=Limits(timeout, memory),
                retry=retry,
                track=lambda items, step, count: progress.track(items, count, description=step),
            )
    except (StudyError, SettingsError) as error:
        raise BadInput(str(error)) from None
    statuses = ", ".join(f"{count:,} {status}" for status, count in outcome.statuses.items())
    click.echo(
        f"{counted(outcome.files, 'file')}, {counted(outcome.analysed, 'new workbook')}; the study has {statuses}"
    )
