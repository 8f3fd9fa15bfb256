"""`python -m sheetlattice`."""

from .app.cli import main

main(prog_name="sheetlattice")
