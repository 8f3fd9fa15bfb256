"""The size of the report and the time to open it: `PYTHONPATH=tests python benchmarks/report.py [BOOK...]`.

The ledger and the checkerboard are always measured, and the run fails if either page passes 1 MB.
"""

import sys
import tempfile
import time
from pathlib import Path

import browser
import shapes
from sheetlattice import analyze
from sheetlattice.serialize.report import report_html

LARGEST_PAGE = 1_000_000
OPENINGS = 3

EVERY_SHEET = """
    return [...document.querySelectorAll("#sheets button")].map((button) => {
        const start = performance.now();
        button.click();
        document.body.offsetHeight;  // forces the layout
        return performance.now() - start;
    })"""


def measure(driver, path, name, source):
    start = time.process_time()
    size = path.write_bytes(report_html(analyze(source).model, name).encode())
    writing = time.process_time() - start
    openings, switches = [], []
    for _ in range(OPENINGS):
        driver.get("about:blank")
        start = time.perf_counter()
        browser.visit(driver, path)
        openings.append(time.perf_counter() - start)
        switches.append(driver.execute_script(EVERY_SHEET))
    slowest = max(map(min, zip(*switches, strict=True)))
    print(
        f"{name}: {size:,} bytes, {writing:.1f} s CPU, opens in {min(openings):.2f} s, slowest sheet {slowest:.0f} ms"
    )
    return size


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, browser.start() as chromium:
        page = Path(folder, "report.html")
        sizes = [measure(chromium, page, shape.__name__, shape()) for shape in (shapes.ledger, shapes.checkerboard)]
        for book in map(Path, sys.argv[1:]):
            measure(chromium, page, book.name, book)
    sys.exit(max(sizes) > LARGEST_PAGE)
