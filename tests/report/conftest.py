import browser
import pytest


@pytest.fixture(scope="module")
def chromium():
    if not (browser.CHROMIUM and browser.DRIVER):
        pytest.skip("chromium and chromedriver are not both on PATH")
    with browser.start() as driver:
        yield driver


@pytest.fixture
def show(chromium, tmp_path):
    """Opens a page. A script's error, or anything that the page's policy blocks, fails the test."""

    def opened(html):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        browser.visit(chromium, path)
        return chromium

    yield opened
    assert [entry["message"] for entry in chromium.get_log("browser")] == []
