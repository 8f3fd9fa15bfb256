"""Where the `sheetlattice` command and `python -m sheetlattice` start."""

import sys

INTERRUPTED = 130
"""What shells report for SIGINT."""


def run() -> None:
    """The imports take long enough for Ctrl-C to fall in them."""
    try:
        from .app.cli import main

        main(prog_name="sheetlattice")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    run()
