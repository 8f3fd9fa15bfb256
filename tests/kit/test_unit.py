import pytest
from books import book
from sheetlattice import analyze
from sheetlattice.domains.builtin import Unit, conflicts, may_clash
from sheetlattice.domains.builtin.unit_names import stated_unit

EUR, USD, DAY = "[$€-407]#,##0.00", '"$"#,##0.00', "yyyy-mm-dd"
INPUTS = {"A1": EUR, "A2": EUR, "A3": USD, "A4": DAY, "A5": DAY, "A6": "h:mm", "A7": "0%", "A8": "General"}


def unit(formula, **formats):
    cells = {**dict.fromkeys(INPUTS, 45000), "E20": formula, "G22": "=E20*A7"}
    return analyze(book({"S": cells}, formats=INPUTS | formats), domains=[Unit()])


@pytest.mark.parametrize(
    ("formula", "clash"),
    [
        ("=A1+A3", ("$", "EUR")),
        ("=A3-A1*(1+A7)", ("$", "EUR")),
        ("=SUM(A1:A3)", ("$", "EUR")),
        ("=MAX(A1,A3)", ("$", "EUR")),
        ("=ROUND(A1+A8+A3,2)", ("$", "EUR")),
        ("=IF(A8>0,A1+A3,0)", ("$", "EUR")),
        ("=A4+A5", ("date", "date")),
        ("=A4+TODAY()", ("date", "date")),
        ("=A4+A1", ("EUR", "date")),
    ],
)
def test_a_clash_says_what_and_where(formula, clash):
    analysis = unit(formula)
    for cell in ("E20", "G22"):
        [found] = conflicts(analysis.value(cell)[Unit])
        assert (found.left, found.right, found.region.a1) == (*clash, "E20")


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("=A1+A2", "EUR"),
        ("=A1*A7-A2", "EUR"),
        ("=A1+5", "EUR?"),
        ("=A4-A5", "plain number"),
        ("=A4+30", "date"),
        ("=A4+A6", "date"),
        ("=A4+A8", "date?"),
        ("=A4+A5-A4", "date"),
        ("=(A4+A5)/2", "unknown"),
        ("=A4-A8+A5", "date?"),
        ("=MAX(A4:A5)", "date"),
        ("=A1*A8+A3", "$?"),
        ("=A1*1.08+A3", "$?"),
        ("=A1/A2*A3", "$"),
        ("=IF(A1>A3,A1,A2)", "EUR"),
    ],
)
def test_sound_work_is_quiet(formula, shown):
    element = unit(formula).value("E20")[Unit]
    assert (Unit().show(element), may_clash(element)) == (shown, [])


def test_a_formula_states_its_own_unit():
    assert Unit().show(unit("=A1*A8", E20=USD).value("E20")[Unit]) == "$?"


def test_headers_seed_units():
    rows = [["Item", "Qty", "Price (EUR)", "Fee (USD)", "Net", "Total"], *([f"item {n}", n, 2.5, 3] for n in (1, 2, 3))]
    analysis = analyze(book({"S": {"A1": rows, "E2:E4": "=B2*C2", "F2:F4": "=E2+D2"}}), domains=[Unit()])
    assert Unit().show(analysis.value("E2:E4")[Unit]) == "EUR"
    assert Unit().show(analysis.value("F2:F4")[Unit]) == "EUR mixed with USD at S!F2:F4"


def test_one_stray_format_in_a_long_sum():
    data = book({"S": {"A1:A500": 5, "C1": "=SUM(A:A)"}}, formats={"A1:A500": EUR, "A300": USD})
    assert conflicts(analyze(data, domains=[Unit()]).value("C1")[Unit])


@pytest.mark.parametrize(
    ("number_format", "label", "name"),
    [
        ("General", "Sales (€m)", "EUR"),
        (USD, "Sales in CAD", "CAD"),
        (USD, "Sales in EUR", None),
        ("General", "EUR/USD", None),
        ("General", "USD rate", None),
        ("General", "EUROPE", None),
        ("0%", "Growth, USD", "plain number"),
        ("General", "Weight (kg)", "kg"),
        ("[h]:mm", None, "plain number"),
    ],
)
def test_stated_units(number_format, label, name):
    assert stated_unit(number_format, label) == name
