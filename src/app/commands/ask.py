"""`sheetlattice ask`: put a question about a workbook to a language model."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path

import click

from ...serialize.display import one_line
from ...smells.wording import counted
from ..ask import MOST_TOKENS, MOST_TURNS, Answer, AskError, Endpoint, ask
from ..ask.endpoint import TIMEOUT
from ..cli import BadInput
from ..options import book_argument, format_option, open_book
from ..output import print_json

VERSION = 1


@click.command()
@book_argument
@click.argument("question")
@click.option("--model", envvar="SHEETLATTICE_MODEL", show_envvar=True, help="The model's name at the endpoint.")
@click.option(
    "--endpoint",
    envvar="SHEETLATTICE_ENDPOINT",
    show_envvar=True,
    metavar="URL",
    help="Such as http://localhost:8080/v1.",
)
@click.option(
    "--key-env", metavar="NAME", help="The environment variable that holds the key. With no endpoint, it is OpenAI's."
)
@click.option("--max-turns", type=click.IntRange(1), default=MOST_TURNS, show_default=True)
@click.option("--max-tokens", type=click.IntRange(1), default=MOST_TOKENS, show_default=True, help="Over all turns.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=TIMEOUT,
    show_default=True,
    help="Seconds a request.",
)
@format_option()
def command(
    book: Path,
    question: str,
    model: str | None,
    endpoint: str | None,
    key_env: str | None,
    max_turns: int,
    max_tokens: int,
    timeout: float,
    output_format: str,
) -> None:
    """Send a model QUESTION with a summary of BOOK, and then only the cells that it asks for.

    Exits with 1 if a cap is reached first, or if a formula in the answer fails its check.
    """
    if not model or not (endpoint or key_env):
        raise BadInput("give --model, and --endpoint URL or --key-env NAME; nothing is sent until then")
    key = os.environ.get(key_env, "").strip() if key_env else None
    if key == "":
        raise BadInput("the environment variable that --key-env names is not set; give its name, not the key")
    try:
        served = Endpoint(model, url=endpoint, key=key, timeout=timeout)
        answer = ask(open_book(book), question, served, max_turns=max_turns, max_tokens=max_tokens)
    except AskError as error:
        raise BadInput(str(error)) from None
    if output_format == "json":
        checks = [verdict._asdict() for verdict in answer.checks]
        print_json(
            {
                "version": VERSION,
                "answer": answer.text,
                "stopped": answer.stopped,
                "checks": checks,
                "usage": asdict(answer.usage),
            }
        )
    else:
        _print(answer)
    click.get_current_context().exit(0 if answer.ok else 1)


def _print(answer: Answer) -> None:
    if answer.text:
        click.echo("\n".join(map(one_line, answer.text.expandtabs().splitlines())))  # a model may write terminal codes
    for verdict in answer.checks:
        click.echo(f"\ncheck {'passed' if verdict.ok else 'FAILED'}: {verdict.report}")
    if answer.stopped:
        click.echo(answer.stopped, err=True)
    usage = answer.usage
    tokens = f"{'about ' * usage.estimated}{counted(usage.tokens_sent, 'token')}"
    sent = f"sent {tokens} and {counted(usage.cells, 'cell')} in {counted(usage.turns, 'turn')}"
    click.echo(f"{sent}; received {counted(usage.tokens_received, 'token')}", err=True)
