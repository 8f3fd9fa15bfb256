"""The program as a whole process: on a terminal, short of memory, interrupted, and on other machines."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from books import zipped
from click.testing import CliRunner
from packages import parts
from sheetlattice.app.cli import main
from sheetlattice.app.commands import summary

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's terminals, caps and core masks")

WAITING = """
from sheetlattice import Analysis
from sheetlattice.app import cli, progress
progress.PATIENCE, summarise = 0, Analysis.summary
Analysis.summary = lambda *arguments, **options: input() or summarise(*arguments, **options)
cli.main()
"""

INTERRUPTED_IMPORT = """
import runpy, signal, sys
sys.addaudithook(lambda event, given: event == "import" and given[0] == "numpy" and signal.raise_signal(signal.SIGINT))
runpy.run_module("sheetlattice", run_name="__main__")
"""

CAPPED = """
import psutil, resource
from sheetlattice.app.cli import main
room = psutil.Process().memory_info().vms + (200 << 20)
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
main()
"""

EVERY_COMMAND = """
import os, sys
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
from sheetlattice.app.cli import main
for book in ("budget.xlsx", "loan.xlsx", "orders.xlsx"):
    for command in (["summary"], ["summary", "--format=json"], ["lint", "--select=style,risk,type,consistency"],
                    ["graph"], ["diff", "budget.xlsx"], ["report", "-o", sys.argv[2]]):
        main([*command, book], standalone_mode=False)
    sys.stdout.buffer.write(open(sys.argv[2], "rb").read())
for command in (["explain", "TotalCost"], ["value", "TotalCost", "--domain=origin"], ["verify", "quote.toml"]):
    main([command[0], "quote.xlsx", *command[1:]], standalone_mode=False)
"""


def test_an_interrupt_during_the_imports_is_quiet():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IMPORT, "--help"], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.parametrize("interrupted", [False, True])
def test_long_work_shows_on_a_terminal_and_stays_out_of_the_results(interrupted):
    screen, terminal = os.openpty()
    arguments = ["summary", str(EXAMPLES / "orders.xlsx")]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    process = subprocess.Popen(
        [sys.executable, "-c", WAITING, *arguments], env=os.environ | {"TERM": "xterm"}, **streams
    )
    os.close(terminal)
    shown = b""
    while b"Analysing" not in shown:
        shown += os.read(screen, 1000)
    if interrupted:
        process.send_signal(signal.SIGINT)
    results, _ = process.communicate(b"\n")
    with contextlib.suppress(OSError):
        while True:
            shown += os.read(screen, 1000)
    os.close(screen)
    expected = (130, "") if interrupted else (0, CliRunner().invoke(main, arguments).stdout)
    assert (process.returncode, results.decode()) == expected
    assert b"Traceback" not in shown
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"Analysing"), "the cursor is shown again"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ('<row><c><f t="array" ref="A1:XFD1048576">1</f></c></row>', "limit of 50,000,000 cells"),
        ("<row>{many}</row>", "one row or text"),
        ('<row><c><f t="array" ref="A1:AN1048576">1</f></c></row>', "out of memory"),
    ],
    ids=["cells", "row", "within the limits"],
)
def test_under_a_cap_on_memory_and_time_the_refusal_is_one_line(tmp_path, rows, words):
    (path := tmp_path / "book.xlsx").write_bytes(zipped(parts(rows.format(many="<c/>" * 10_000_000))))
    result = subprocess.run([sys.executable, "-c", CAPPED, "summary", path], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert words in result.stderr


def test_running_out_of_stack_is_one_line(monkeypatch):
    def endless(book):
        endless(book)

    monkeypatch.setattr(summary, "open_book", endless)
    result = CliRunner().invoke(main, ["summary", "book.xlsx"])
    assert (result.exit_code, result.output) == (2, "Error: the input is nested too deeply to analyse\n")


def test_output_is_the_same_whatever_the_hash_seed_locale_and_cores(tmp_path):
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", EVERY_COMMAND, cores, tmp_path / "report.html"],
            cwd=EXAMPLES,
            env=os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": locale, "PYTHONUTF8": "0", "TZ": zone},
        )
        for cores, seed, locale, zone in (("1", "1", "C", "UTC"), ("64", "2", "C.UTF-8", "NZ-13"))
    )
    assert b"sheet Orders" in first
    assert first == second
