"""Where a command's results go: standard output, or a file that is written whole or not at all."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from .cli import BadInput


def print_json(data: object) -> None:
    """In ASCII, which every console can show. NaN and infinity are not JSON, and raise."""
    click.echo(json.dumps(data, allow_nan=False))


def write_file(path: Path, content: str | bytes, *, inputs: Iterable[Path]) -> None:
    """Write text as UTF-8, whole or not at all, and never over one of the inputs."""
    with replacing(path, inputs=inputs) as draft:
        draft.write_bytes(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path, *, inputs: Iterable[Path]) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    if path.exists():
        if not path.is_file():
            raise BadInput(f"cannot write {path}: it is not a regular file")
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise BadInput(f"cannot write {path}: it is an input")
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".sheetlattice-") as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror or error}") from None
