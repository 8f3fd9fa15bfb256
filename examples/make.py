"""Write the example workbooks: `python examples/make.py [FOLDER]`.

XlsxWriter writes the cells but calculates nothing, so each workbook is written twice: once for `formulas` to
calculate, and once with those results saved in it, as Excel would leave them.
"""

import datetime
import random
import sys
import tempfile
from pathlib import Path

import xlsxwriter
from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter, range_boundaries

TITLE = {"bold": True, "font_size": 14}
HEADER = {"bold": True, "bottom": 1, "bg_color": "#DDE5F0"}
INPUT = {"font_color": "#0000FF"}
TOTAL = {"bold": True, "top": 1}
DATE = {"num_format": "yyyy-mm-dd"}
MONTH = {"num_format": "mmm yyyy"}
CENTS = {"num_format": "$#,##0.00"}
DOLLARS = {"num_format": "$#,##0"}
PERCENT = {"num_format": "0.0%"}


class Page:
    """One sheet in the making."""

    def __init__(self, workbook, name, results, first_width=14):
        self._workbook, self._results = workbook, results
        self._sheet = workbook.add_worksheet(name)
        self._sheet.set_column(0, 0, first_width)
        self._sheet.set_column(1, 20, 12)

    def put(self, reference, content, look=None):
        """A list is laid along the range, and a formula is filled over it from its first cell."""
        left, top, right, bottom = range_boundaries(reference)
        cells = [f"{get_column_letter(c)}{r}" for r in range(top, bottom + 1) for c in range(left, right + 1)]
        style = self._workbook.add_format(look) if look else None
        for cell, value in zip(cells, content if isinstance(content, list) else [content] * len(cells), strict=True):
            if isinstance(value, str) and value.startswith("="):
                formula = Translator(value, cells[0]).translate_formula(cell)
                self._sheet.write_formula(cell, formula, style, self._results.get((self._sheet.name.upper(), cell), 0))
            else:
                self._sheet.write(cell, value, style)


def orders(workbook, results):
    """A year of orders, priced from a lookup sheet. Someone typed 500 over the formula in F212."""
    chance = random.Random(7)
    goods = ("Kettle", "Toaster", "Blender", "Grinder", "Scale", "Mixer", "Juicer", "Griddle")
    products = [f"{good} {size}" for good in goods for size in ("S", "M", "L")]
    skus = [f"K-{number}" for number in range(101, 101 + len(products))]
    days = sorted(datetime.date(2024, 1, 2) + datetime.timedelta(chance.randrange(364)) for _ in range(300))

    page = Page(workbook, "Orders", results)
    page.put("A1:F1", ["Date", "Region", "Sku", "Qty", "Price", "Net"], HEADER)
    page.put("A2:A301", days, DATE)
    page.put("B2:B301", chance.choices(["North", "South", "East", "West"], k=300))
    page.put("C2:C301", chance.choices(skus, k=300))
    page.put("D2:D301", [chance.randint(1, 12) for _ in days])
    page.put("E2:E301", "=VLOOKUP(C2,Prices!$A$2:$C$25,3,FALSE)", CENTS)
    page.put("F2:F301", "=D2*E2", CENTS)
    page.put("F212", 500, CENTS)
    page.put("A302", "Total", TOTAL)
    page.put("F302", "=SUM(F2:F301)", CENTS | TOTAL)

    page = Page(workbook, "Prices", results)
    page.put("A1:C1", ["Sku", "Product", "Unit price"], HEADER)
    page.put("A2:A25", skus)
    page.put("B2:B25", products)
    page.put("C2:C25", [chance.randrange(1200, 9000, 10) / 100 for _ in skus], CENTS)


def loan(workbook, results):
    """A five-year loan: named inputs, and the repayment schedule that follows from them."""
    page = Page(workbook, "Loan", results, first_width=22)
    page.put("A1", "Equipment loan", TITLE)
    page.put("A3:A6", ["Principal", "Annual rate", "Term in months", "First payment"])
    page.put("B3", 48000, CENTS | INPUT)
    page.put("B4", 0.065, PERCENT | INPUT)
    page.put("B5", 60, INPUT)
    page.put("B6", datetime.date(2025, 2, 1), DATE | INPUT)
    page.put("A8:A10", ["Monthly payment", "Total interest", "Total paid"])
    page.put("B8", "=-PMT(Rate/12,Term,Principal)", CENTS)
    page.put("B9", "=SUM(Schedule!D2:D61)", CENTS)
    page.put("B10", "=Principal+B9", CENTS)
    for name, cell in {"Principal": 3, "Rate": 4, "Term": 5, "FirstPayment": 6, "Payment": 8}.items():
        workbook.define_name(name, f"=Loan!$B${cell}")

    page = Page(workbook, "Schedule", results)
    page.put("A1:F1", ["Period", "Due", "Opening", "Interest", "Repaid", "Closing"], HEADER)
    page.put("A2:A61", list(range(1, 61)))
    page.put("B2:B61", "=EDATE(FirstPayment,A2-1)", DATE)
    page.put("C2", "=Principal", CENTS)
    page.put("C3:C61", "=F2", CENTS)
    page.put("D2:D61", "=C2*Rate/12", CENTS)
    page.put("E2:E61", "=Payment-D2", CENTS)
    page.put("F2:F61", "=C2-E2", CENTS)


def budget(workbook, results):
    """A coffee roaster's year, month by month: assumptions, sales, costs and a summary."""

    def monthly(name, title, labels):
        page = Page(workbook, name, results, first_width=22)
        page.put("A1", title, TITLE)
        page.put("A3", "Month", HEADER)
        page.put("B3:M3", [datetime.date(2025, month, 1) for month in range(1, 13)], MONTH | HEADER)
        page.put("N3", "Year", HEADER)
        page.put(f"A4:A{3 + len(labels)}", labels)
        return page

    page = Page(workbook, "Assumptions", results, first_width=30)
    page.put("A1", "Budget 2025: assumptions", TITLE)
    page.put("A3:B3", ["Assumption", "Value"], HEADER)
    assumptions = [
        ("Bags sold in January", 4200, {}),
        ("Monthly growth", 0.03, PERCENT),
        ("Price per bag", 14.5, CENTS),
        ("Beans and packaging per bag", 6.2, CENTS),
        ("Monthly salary", 3900, DOLLARS),
        ("Monthly rent", 5200, DOLLARS),
        ("Tax rate", 0.21, PERCENT),
        ("Opening cash", 25000, DOLLARS),
    ]
    for row, (label, value, look) in enumerate(assumptions, 4):
        page.put(f"A{row}", label)
        page.put(f"B{row}", value, look | INPUT)

    page = monthly("Sales", "Sales", ["Bags sold", "Discount", "Revenue"])
    page.put("B4", "=Assumptions!$B$4")
    page.put("C4:M4", "=ROUND(B4*(1+Assumptions!$B$5),0)")
    page.put("B5:M5", [0.1, 0, 0, 0, 0, 0.05, 0.05, 0, 0, 0, 0.15, 0.1], PERCENT | INPUT)
    page.put("B6:M6", "=B4*Assumptions!$B$6*(1-B5)", DOLLARS)
    page.put("N4", "=SUM(B4:M4)")
    page.put("N6", "=SUM(B6:M6)", DOLLARS)

    page = monthly("Costs", "Costs", ["Staff", "Materials", "Salaries", "Rent", "Marketing"])
    page.put("B4:M4", [5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7], INPUT)
    page.put("B5:M5", "=Sales!B4*Assumptions!$B$7", DOLLARS)
    page.put("B6:M6", "=B4*Assumptions!$B$8", DOLLARS)
    page.put("B7:M7", "=Assumptions!$B$9", DOLLARS)
    page.put("B8:M8", [3000, 1500, 1500, 2000, 2000, 2500, 2500, 1500, 2000, 3000, 6000, 4500], DOLLARS | INPUT)
    page.put("N5:N8", "=SUM(B5:M5)", DOLLARS)
    page.put("A9", "Total costs", TOTAL)
    page.put("B9:N9", "=SUM(B5:B8)", DOLLARS | TOTAL)

    page = monthly("Summary", "Profit and cash", ["Revenue", "Costs", "Profit before tax", "Tax", "Net profit", "Cash"])
    page.put("B4:M4", "=Sales!B6", DOLLARS)
    page.put("B5:M5", "=Costs!B9", DOLLARS)
    page.put("B6:M6", "=B4-B5", DOLLARS)
    page.put("B7:M7", "=MAX(B6,0)*Assumptions!$B$10", DOLLARS)
    page.put("B8:M8", "=B6-B7", DOLLARS)
    page.put("N4:N8", "=SUM(B4:M4)", DOLLARS)
    page.put("B9", "=Assumptions!$B$11+B8", DOLLARS)
    page.put("C9:M9", "=B9+C8", DOLLARS)
    page.put("A11:A12", ["Net margin", "Lowest cash"])
    page.put("B11", "=N8/N4", PERCENT)
    page.put("B12", "=MIN(B9:M9)", DOLLARS)


EXAMPLES = (orders, loan, budget)


def write(example, path, results):
    with xlsxwriter.Workbook(path) as workbook:
        workbook.set_properties({"created": datetime.datetime(2025, 1, 1)})
        example(workbook, results)


def calculated(example):
    """The result of every formula, by its sheet's name in capitals and its address."""
    import formulas

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.xlsx")
        write(example, path, {})
        solution = formulas.ExcelModel().loads(str(path)).finish().calculate()
    places = {str(key).partition("]")[2].partition("'!")[::2]: found for key, found in solution.items()}
    return {place: found.value[0, 0] for place, found in places.items() if hasattr(found, "ranges")}


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent)
    for example in EXAMPLES:
        write(example, target / f"{example.__name__}.xlsx", calculated(example))
