"""Run sheetlattice, or its tests, from a fresh clone. It needs only Python, and sets up `.venv` the first time.

python run.py summary examples/orders.xlsx
python run.py test
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the project with some extras, unless that was done since its requirements last changed."""
    stamp = HOME / f"installed{extras}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing sheetlattice{extras} into {HOME}", file=sys.stderr)
    venv.create(HOME, with_pip=not PYTHON.exists(), symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f"{ROOT}{extras}"]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("pip could not install sheetlattice; its message is above")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sheetlattice needs Python 3.11 or later")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([str(PYTHON), "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PYTHON), "-m", "sheetlattice", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
