"""Sheets are inflated ahead on a second thread, which changes no result and is gone when the reading ends."""

import io
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from books import zipped
from packages import MAIN, parts, values
from sheetlattice.workbook import WorkbookError, package, read_workbook, reader
from sheetlattice.workbook.scan import lots

ROWS = 200

OUTLIVING = """
import sys, threading, sheetlattice

def work():
    threading.main_thread().join()
    print(sheetlattice.analyze(sys.argv[1]).summary())

threading.Thread(target=work).start()
"""


@pytest.fixture(autouse=True)
def small_lots(monkeypatch):
    for module in (package, reader, lots):
        monkeypatch.setattr(module, "CHUNK_BYTES", 500)


def workbook(*endings):
    """After the empty sheet S, a sheet for each ending. Sheet N counts up from 1,000 N."""
    numbers = range(1, len(endings) + 1)
    tabs = "".join(f'<sheet name="T{n}" sheetId="{n + 1}" r:id="rId{n + 2}"/>' for n in numbers)
    found = parts(tabs=tabs, links=[("worksheet", f"t{n}.xml") for n in numbers])
    for n, ending in enumerate(endings, 1):
        rows = "".join(f"<row><c><v>{1000 * n + row}</v></c></row>" for row in range(ROWS))
        found[f"xl/t{n}.xml"] = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}{ending}</sheetData></worksheet>'
    return zipped(found)


def test_a_sheet_is_read_again_while_the_next_is_under_way():
    threads = threading.enumerate()
    book = read_workbook(workbook("", "<!-- <row><c><v>1</v></c></row> -->", ""))
    for n in (1, 2, 3):
        assert values(book[f"T{n}"]) == {f"A{row + 1}": 1000 * n + row for row in range(ROWS)}
    assert threading.enumerate() == threads


def test_the_first_damaged_sheet_is_the_one_named():
    threads = threading.enumerate()
    with pytest.raises(WorkbookError, match=r"t2\.xml"):
        read_workbook(workbook("", "<row>", "<row>"))
    assert threading.enumerate() == threads


def test_a_fault_on_the_second_thread_reaches_the_caller():
    data = workbook("", "")
    checksum = zipfile.ZipFile(io.BytesIO(data)).getinfo("xl/t2.xml").CRC.to_bytes(4, "little")
    with pytest.raises(WorkbookError, match=r"t2\.xml' cannot be inflated"):
        read_workbook(data.replace(checksum, bytes(4)))


def test_a_thread_that_outlives_the_main_one_can_read():
    orders = Path(__file__).parents[2] / "examples" / "orders.xlsx"
    done = subprocess.run([sys.executable, "-c", OUTLIVING, orders], capture_output=True, text=True)
    assert (done.stderr, "sheet Orders" in done.stdout) == ("", True)
