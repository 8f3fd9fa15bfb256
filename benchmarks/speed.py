"""Time and peak memory of every command, library call and tool, beside three peers, as Markdown.

    python benchmarks/speed.py                                  # every job, on each shape at a tenth of its size
    python benchmarks/speed.py ledger:100000 FOLDER --jobs summary lint peers
    python benchmarks/speed.py shapes extremes --growth --jobs calls

An input is a shape of `shapes.py`, SHAPE:SIZE, `shapes`, `extremes`, a workbook, or a folder of workbooks. Each command
and each peer is one fresh process, start-up included. The calls share one: see `calls.py`. It needs Linux or macOS.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

COMMANDS = {
    "summary": ["{book}"],
    "lint": ["{book}"],
    "read": ["{book}", "{cell}"],
    "graph": ["{book}"],
    "value": ["{book}", "{cell}"],
    "explain": ["{book}", "{cell}"],
    "check": ["{book}", "{cell}", "=A1+1"],
    "verify": ["{book}", "{folder}/spec.toml"],
    "diff": ["{book}", "{newer}"],
    "report": ["{book}", "-o", "{folder}/report.html"],
    "mine": ["{book.parent}", "-o", "{folder}/study.sqlite", "-j", "1"],
}
"""`ask` waits on a model and `mcp` on a client. What they compute is the tools, which are among the calls."""

PEERS = {
    "formualizer": "formualizer.load_workbook(sys.argv[1]).evaluate_all()",
    "openpyxl": "openpyxl.load_workbook(sys.argv[1])",
    "markitdown": "markitdown.MarkItDown().convert(sys.argv[1])",
}
GROUPS = {"commands": [*COMMANDS], "peers": [*PEERS]}
JOBS = [*COMMANDS, *PEERS, "calls"]

GROWTH, MOST_GROWTH = 10, 12
"""Ten times the input may take twelve times the time and memory."""

LEAST_SECONDS = 0.1
"""A shorter time is mostly noise, and growth is measured from this."""

PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
"""Bytes in one unit of `ru_maxrss`."""


class Input(NamedTuple):
    name: str
    size: int | None
    """Of a shape. With none, the name is a workbook's path."""

    def __str__(self) -> str:
        return f"{self.name} {self.size:,}" if self.size else Path(self.name).name


class Cost(NamedTuple):
    seconds: float
    peak: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak * PEAK_UNIT / 1e6:,.0f} MB"


Column = dict[str, Cost | str]
"""By job, its cost or why it has none."""


def apart(function: Callable[..., T], *arguments: object) -> T:
    """A child's peak memory is never below its parent's, so this process imports and builds nothing large."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def inputs(words: Sequence[str], scale: float) -> list[Input]:
    from shapes import EXTREMES, SHAPES

    known, groups = SHAPES | EXTREMES, {"shapes": SHAPES, "extremes": EXTREMES}
    found = []
    for word in (member for group in words for member in groups.get(group, [group])):
        name, _, size = word.partition(":")
        if name in known:
            found.append(Input(name, int(size or known[name][1] * scale)))
        elif Path(word).exists():
            books = sorted(Path(word).glob("*.xls[xm]")) if Path(word).is_dir() else [word]
            found += [Input(str(book), None) for book in books]
        else:
            sys.exit(f"{word} is no file, no folder and none of: {', '.join([*groups, *known])}")
    return found


def prepare(source: Input, folder: Path, jobs: Sequence[str]) -> dict[str, object]:
    """The workbook, a newer version and a spec. Jobs ask about the last formula of the sheet with the most cells.

    A shape's newer version is 1% smaller. A real workbook is compared with itself.
    """
    from shapes import EXTREMES, SHAPES
    from sheetlattice import Region
    from sheetlattice.workbook import read_workbook

    book = newer = folder / "books" / "book.xlsx"
    book.parent.mkdir()
    if source.size:
        generate, _ = (SHAPES | EXTREMES)[source.name]
        book.write_bytes(generate(source.size))
        if {"diff", "calls"} & {*jobs}:
            (newer := folder / "newer.xlsx").write_bytes(generate(source.size * 99 // 100))
    else:
        shutil.copy(source.name, book)
    sheet = max((sheet for sheet in read_workbook(book).sheets if not sheet.hidden), key=len)
    last = len(sheet) - 1 - (sheet.formulas[::-1] >= 0).argmax()
    cell = str(Region.cell(sheet.name, int(sheet.rows[last]), int(sheet.columns[last])))
    (folder / "spec.toml").write_text(f"version = 1\n[[assert]]\ncells = {json.dumps(cell)}\nnever_error = true\n")
    return {"book": book, "newer": newer, "cell": cell, "folder": folder}


def run(arguments: Sequence[object], options: argparse.Namespace, log: Path | None = None) -> Cost | str:
    """One Python process. The commands exit with 1 when they find something; a crash does too, but says so."""
    with open(log or os.devnull, "wb") as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=errors)
        alarm = threading.Timer(options.timeout, process.kill)
        alarm.daemon = True
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        alarm.cancel()
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
    if wall >= options.timeout:
        return f"over {options.timeout} s"
    if process.returncode not in (0, 1) or "Traceback" in complaint:
        print(complaint[-1000:], file=sys.stderr)
        return "failed"
    return Cost(usage.ru_utime + usage.ru_stime if options.cpu else wall, usage.ru_maxrss)


def measure(source: Input, options: argparse.Namespace) -> Iterator[tuple[str, Cost | str]]:
    with tempfile.TemporaryDirectory() as folder:
        given = apart(prepare, source, Path(folder), options.jobs)
        for job in options.jobs:
            print(f"{source}: {job}", file=sys.stderr)
            if job in COMMANDS:
                yield job, run(["-m", "sheetlattice", job, *(word.format(**given) for word in COMMANDS[job])], options)
            elif job in PEERS:
                script = f"import sys, {job}; {PEERS[job]}"
                yield job, run(["-c", script, given["book"]], options) if find_spec(job) else "not installed"
            else:
                program, log = Path(__file__).with_name("calls.py"), Path(folder, "calls.tsv")
                whole = run([program, given["book"], given["newer"], given["cell"]], options, log)
                for name, wall, cpu, peak in (line.split("\t") for line in log.read_text().splitlines()):
                    yield f"call: {name}", Cost(float(cpu if options.cpu else wall), int(peak))
                yield "all the calls", whole


def growth(small: Cost | str | None, large: Cost | str) -> str:
    """In bold where it is too much, or cannot be told."""
    if not (isinstance(small, Cost) and isinstance(large, Cost)):
        return f"**{large if isinstance(large, str) else small}**"
    ratios = large.seconds / max(small.seconds, LEAST_SECONDS), large.peak / small.peak
    text = "{:.1f}x, {:.1f}x".format(*ratios)
    return f"**{text}**" if max(ratios) > MOST_GROWTH else text


def print_table(columns: dict[Input, Column]) -> None:
    print("| job |", " | ".join(map(str, columns)), "|")
    print("| --- |" + " ---: |" * len(columns))
    for job in dict.fromkeys(job for column in sorted(columns.values(), key=len, reverse=True) for job in column):
        print(f"| {job} |", " | ".join(str(column.get(job, "")) for column in columns.values()), "|")


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", default=["shapes"], metavar="INPUT")
    parser.add_argument("--jobs", nargs="+", choices=[*GROUPS, *JOBS], default=JOBS)
    parser.add_argument("--scale", type=float, default=0.1, help="of each shape's usual size (default: 0.1)")
    parser.add_argument("--growth", action="store_true", help="give time and memory over those at a tenth of the size")
    parser.add_argument("--cpu", action="store_true", help="give CPU time, which is steadier on a busy machine")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for one process (default: 120)")
    options = parser.parse_args()
    options.jobs = list(dict.fromkeys(job for word in options.jobs for job in GROUPS.get(word, [word])))
    sources = apart(inputs, options.inputs, options.scale)
    if options.growth and not all(source.size for source in sources):
        parser.error("--growth takes shapes alone")

    columns = {source: dict(measure(source, options)) for source in sources}
    if options.growth:
        for source, large in columns.items():
            small = dict(measure(source._replace(size=source.size // GROWTH), options))
            columns[source] = {job: growth(small.get(job), cost) for job, cost in large.items()}
    print_table(columns)
    ours = [str(cell) for column in columns.values() for job, cell in column.items() if job not in PEERS]
    return any(cell.startswith(("**", "failed", "over")) for cell in ours)


if __name__ == "__main__":
    sys.exit(main())
