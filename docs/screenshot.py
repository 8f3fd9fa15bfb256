"""Remake docs/report.png: `PYTHONPATH=tests python docs/screenshot.py`. It needs Chromium and its driver."""

import io
import tempfile
from pathlib import Path

import browser
from PIL import Image
from selenium.webdriver import ActionChains
from sheetlattice import analyze
from sheetlattice.serialize.report import report_html

DOCS = Path(__file__).parent
BOOK = DOCS.parent / "examples" / "orders.xlsx"

with tempfile.TemporaryDirectory() as folder, browser.start(1060, 690) as driver:
    page = Path(folder, "report.html")
    page.write_text(report_html(analyze(BOOK).model, BOOK.name), encoding="utf-8")
    browser.visit(driver, page)
    net = driver.find_elements("css selector", "#plane .formula")[1]
    ActionChains(driver).click(net).perform()
    picture = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(DOCS / "report.png", optimize=True)
