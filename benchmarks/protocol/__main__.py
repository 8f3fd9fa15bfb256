"""The experiment's command line. From the project's root: `python -m benchmarks.protocol --help`."""

import os
import sys
from itertools import product
from pathlib import Path

import click
from sheetlattice.app.ask import AskError, Endpoint

from .by_file import one_turn, unseen
from .grading import outcomes, report
from .questions import draw
from .trials import ARMS, Run, Trial

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.group()
def main():
    """Compare the range-request protocol with a plain listing of the cells. An ID is QUESTION.ARM.RUN."""


@main.command()
@click.argument("corpus", type=FOLDER)
@click.argument("run_dir", type=click.Path(path_type=Path))
@click.option("--seed", default=1, show_default=True)
def prepare(corpus, run_dir, seed):
    """Draw the questions into a new folder, and list them."""
    if run_dir.exists() and any(run_dir.iterdir()):
        raise click.UsageError(f"{run_dir} is not empty")
    for question in Run.create(run_dir, corpus, seed, draw(corpus, seed)).questions.values():
        click.echo(f"{question.id:16} {question.kind:10} {question.listing_tokens:7} tokens  {question.book}")


@main.command()
@click.argument("run_dir", type=FOLDER)
@click.argument("questions", nargs=-1)
@click.option("--model", required=True)
@click.option("--endpoint")
@click.option("--key-env", help="The environment variable that holds the key.")
@click.option("--runs", default=3, show_default=True)
def run(run_dir, questions, model, endpoint, key_env, runs):
    """Put the questions, or all of them, to an endpoint under both arms. Finished trials are not repeated."""
    stored, failures = Run(run_dir), 0
    try:
        served = Endpoint(model, url=endpoint, key=os.environ.get(key_env or ""))
    except AskError as error:
        raise click.UsageError(str(error)) from None
    for question, arm, number in product(questions or stored.questions, ARMS, range(1, runs + 1)):
        trial = Trial(stored, f"{question}.{arm}.{number}")
        try:
            if not trial.done:
                trial.advance(served)
        except AskError as error:
            failures += 1
            click.echo(f"{trial.name}: {error}", err=True)
    sys.exit(bool(failures))


@main.command("next")
@click.argument("run_dir", type=FOLDER)
@click.argument("name", metavar="ID")
def show_next(run_dir, name):
    """Print what the model sees next."""
    trial = Trial(Run(run_dir), name)
    trial.save()
    click.echo(unseen(trial))


@main.command()
@click.argument("run_dir", type=FOLDER)
@click.argument("name", metavar="ID")
@click.argument("said", metavar="[JSON]", required=False)
def reply(run_dir, name, said):
    """Take the model's turn, from the argument or standard input, and print what it sees next."""
    trial = Trial(Run(run_dir), name)
    if trial.done:
        raise click.UsageError(f"{name} is finished")
    trial.advance(one_turn(said or sys.stdin.read()))
    click.echo(unseen(trial))


@main.command()
@click.argument("run_dir", type=FOLDER)
def grade(run_dir):
    """Mark the finished trials and print the figures."""
    click.echo(report(outcomes(Run(run_dir))))


if __name__ == "__main__":
    main()
