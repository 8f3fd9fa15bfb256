"""The `sheetlattice` command: it finds the subcommands, and turns what goes wrong into one line and an exit code."""

from __future__ import annotations

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from .. import AddressError, FormulaError, WorkbookError
from ..__main__ import INTERRUPTED
from ..serialize.display import one_line
from . import commands

PIPE_CLOSED = 141
"""What shells report for SIGPIPE. Click would exit with 1, which here means "something was found"."""


class BadInput(click.ClickException):
    """Ends a command with one line on standard error and exit code 2."""

    exit_code = 2

    def format_message(self) -> str:
        return one_line(self.message)


class _Commands(click.Group):
    """Imports a command only when it is used, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        _prepare_streams()
        atexit.register(gc.freeze)  # or Python frees a large analysis object by object, for a tenth of the whole time
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            sys.stdout = io.StringIO()  # or Python would flush the closed pipe on exit, and complain
            ctx.exit(PIPE_CLOSED)
        except (WorkbookError, AddressError, FormulaError) as error:
            raise BadInput(str(error)) from None
        except RecursionError:
            raise BadInput("the input is nested too deeply to analyse") from None
        except MemoryError:
            pass  # the traceback holds all that was built, so the message waits until it is let go
        except OSError as error:
            raise BadInput(f"{error.filename or 'output'}: {error.strerror or error}") from None
        raise BadInput("out of memory: the workbook is too large for what this process may use")


def _prepare_streams() -> None:
    """Files and pipes get UTF-8 whatever the locale. A console keeps its encoding, and escapes what it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sheetlattice")
def main() -> None:
    """Summarise, lint and check spreadsheets.

    Results go to standard output and errors to standard error. Exit code 2 is bad input or usage.
    """
