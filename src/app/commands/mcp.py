"""`sheetlattice mcp`: serve the tools to an MCP client."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path

import click

from ..cli import BadInput


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Let an MCP client read the workbooks in FOLDER, over standard input and output."""
    if find_spec("mcp") is None:
        raise BadInput("the server needs the mcp package: pip install 'sheetlattice[mcp]'")
    from ..server.stdio import serve

    serve(folder)
