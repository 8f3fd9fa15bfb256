"""The page in Chromium, used as a reader uses it."""

import browser
import pytest
import shapes
from books import book
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait
from sheetlattice import analyze
from sheetlattice.serialize.report import map_html, report_html

SALES = {
    "Sales": {
        "A1:C1": ["Item", "Qty", "Net"],
        "A2:A9": list("abcdefgh"),
        "B2:B9": list(range(1, 9)),
        "C2:C9": "=B2*Rates!$B$1",
        "A10": "Total",
        "C10": "=SUM(C2:C9)",
    },
    "Rates": {"A1": "Price", "B1": 2.5},
}


def page(workbook, **options):
    return report_html(analyze(workbook).model, **options)


def find(driver, selector):
    return driver.find_element("css selector", selector)


def texts(driver, selector):
    return driver.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
    )


def click_on(driver, selector):
    """Wherever it is, whatever lies on top of it."""
    ActionChains(driver, duration=0).click(find(driver, selector)).perform()


def press(driver, *keys):
    ActionChains(driver).send_keys(*keys).perform()
    return texts(driver, "#details p")[0].partition(" ")[0]


def in_sight(driver, selector):
    script = """const [a, b] = [arguments[0], "#scroller"].map(s => document.querySelector(s).getBoundingClientRect());
        return a.top >= b.top && a.bottom <= b.bottom && a.left >= b.left && a.right <= b.right"""
    return driver.execute_script(script, selector)


def test_a_selected_block_is_described_and_its_links_lead_on(show):
    driver = show(page(book(SALES)))
    click_on(driver, "#plane .formula")
    assert texts(driver, "#details h2, #details .source") == ["Net", "=B2*Rates!$B$1"]
    assert texts(driver, "#details .value")[0].startswith("number 2.5 .. 20")
    assert texts(driver, "#details .place") == ["B2:B9", "Rates!B1", "C10"]
    assert [len(texts(driver, f"#plane .{kind}")) for kind in ("selected", "precedent", "dependent", "table")] == [
        1
    ] * 4
    driver.find_elements("css selector", "#details .entry")[1].click()
    assert texts(driver, "#sheet-name, #details .place") == ["Rates", "Sales!C2:C9"]
    assert press(driver, "b") == "Sales!C2:C9"


def test_the_keys_walk_the_blocks_and_the_sheets(show):
    driver = show(page(book(SALES, results={"C2:C10": 7})))
    click_on(driver, "#plane .formula")
    walked = [press(driver, key) for key in (Keys.LEFT, Keys.RIGHT, Keys.DOWN, Keys.DOWN, Keys.UP)]
    assert walked == ["Sales!B2:B9", "Sales!C2:C9", "Sales!C10", "Sales!C10", "Sales!C2:C9"]
    assert "7" in texts(driver, "#plane .caption")
    press(driver, "f", Keys.ESCAPE)
    assert texts(driver, "#plane .formula, #plane .selected") == ["=B2*Rates!$B$1", "=SUM(C2:C9)"]
    press(driver, "]")
    assert texts(driver, "#sheet-name") == ["Rates"]


def test_one_overwritten_cell_in_a_long_ledger_is_in_sight_at_once(show):
    driver, row = show(page(shapes.ledger(3_000))), shapes.overwritten_row(3_000)
    assert in_sight(driver, "#plane .mark.warning")
    assert {"1", str(row), "3001"} <= set(texts(driver, "#rows .heading"))
    find(driver, "#finding-list .entry").click()
    assert texts(driver, ".heading.within") == ["J", str(row)]
    assert f"Fix: =G{row}*I{row}*(1-H{row})" in find(driver, "#details").text


def test_a_long_map_draws_only_what_is_in_sight_and_goes_to_a_finding(show):
    cells = {f"A{row}": f"=1+{row}" for row in range(1, 400)} | {"A1": "=#REF!+1", "A400": "=Missing+2"}
    driver = show(page(book({"S": cells, "Short": {"A1": 1}})))
    assert len(texts(driver, "#plane .tile")) < 60
    assert press(driver, "p") == "S!A400"
    assert in_sight(driver, "#plane .selected")
    click_on(driver, "#overview")
    WebDriverWait(driver, 10, 0.02).until(lambda _: "200" in texts(driver, "#rows .heading"))
    press(driver, "]")
    assert not find(driver, "#overview").is_displayed()


def test_the_flow_leads_to_the_sheets(show):
    driver = show(page(book(SALES)))
    find(driver, "#open-flow").click()
    assert texts(driver, "#flow .arc.back") == ["Sales reads Rates in 1 block"]
    find(driver, "#flow .node.inputs").click()
    assert find(driver, "#sheet-name").text == "Rates"


def test_the_workbooks_text_stays_text(show):
    name, title = "<b>&amp;{{ 1 }}", "</title></script><u>{{ 7 }}"
    cells = ["</script><u>a</u>", "<!--", "<img src=x>", "&lt;\"'"]
    formula = '="</script><u>"&A2'
    driver = show(page(book({name: {"A1": cells, "B1": "<u>b</u>", "B2:B4": formula}}), title=title))
    assert (driver.title, *texts(driver, "h1, #sheet-name")) == (title, title, name)
    assert set(cells) <= set(texts(driver, ".caption"))
    click_on(driver, "#plane .formula")
    assert texts(driver, "#details .source") == [formula]
    find(driver, "#open-flow").click()
    assert texts(driver, "#flow text") == [name]
    assert texts(driver, "u, img, b:not(.badge)") == []


def test_the_policy_lets_no_other_script_run(show):
    driver = show(page(book(SALES)).replace("</body>", "<script>document.title = 'ran'</script></body>"))
    assert driver.title == "Workbook"
    (refusal,) = driver.get_log("browser")
    assert "Content Security Policy" in refusal["message"]


def test_a_hidden_sheet_says_why_it_is_bare(show):
    driver = show(page(book(SALES, hidden=["Rates"])))
    press(driver, "]", Keys.DOWN)
    assert texts(driver, "#plane .withheld")
    assert texts(driver, "#plane .caption, #details .value") == []
    assert "This sheet is hidden" in find(driver, "#details").text


@pytest.mark.parametrize("cells", [{}, {"XFD1048576": "=SUM(A:A)"}, {"A1": "=1+"}], ids=["empty", "corner", "unparsed"])
def test_odd_sheets_are_drawn(show, cells):
    driver = show(page(book({"S": cells})))
    press(driver, Keys.DOWN, Keys.RIGHT, "n", "b", "[", Keys.DOWN)
    assert texts(driver, "#details .source") == list(cells.values())


def test_maps_in_one_notebook_keep_to_themselves(show):
    maps = "".join(map_html(analyze(book(sheets)).model) for sheets in (SALES, {"Other": {"A1": 1}}))
    driver = show(f'<!doctype html><body aria-busy="false"><header>Notes</header>{maps}')
    assert texts(driver, "[id], style, script") == []
    for frame, name in enumerate(("Sales", "Other")):
        driver.switch_to.frame(frame)
        browser.wait_until_drawn(driver)
        assert texts(driver, "#sheet-name") == [name]
        driver.switch_to.default_content()
