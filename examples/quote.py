"""Write a loan quote, as first drafted and as mended: `python examples/quote.py [FOLDER]`.

`quote.toml` is its spec. The draft's payment formula fails on an interest-free loan.
"""

import sys
from functools import partial
from pathlib import Path

from make import CENTS, INPUT, PERCENT, TITLE, Page, calculated, write

DRAFT = "=Principal*B7/(1-(1+B7)^-Term)"
MENDED = "=IF(B7<0.000001,Principal/Term,Principal*B7/(1-(1+B7)^-Term))"


def quote(payment, workbook, results):
    page = Page(workbook, "Quote", results, first_width=22)
    page.put("A1", "Loan quote", TITLE)
    page.put(
        "A3:A10",
        [
            "Principal",
            "Annual rate",
            "Term in months",
            "Fee",
            "Monthly rate",
            "Monthly payment",
            "Total paid",
            "Total cost",
        ],
    )
    page.put("B3", 48000, CENTS | INPUT)
    page.put("B4", 0.065, PERCENT | INPUT)
    page.put("B5", 60, INPUT)
    page.put("B6", 250, CENTS | INPUT)
    page.put("B7", "=Rate/12")
    page.put("B8", payment, CENTS)
    page.put("B9", "=Payment*Term", CENTS)
    page.put("B10", "=B9+Fee", CENTS)
    for name, row in {"Principal": 3, "Rate": 4, "Term": 5, "Fee": 6, "Payment": 8, "TotalCost": 10}.items():
        workbook.define_name(name, f"=Quote!$B${row}")


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent)
    for name, payment in {"quote": DRAFT, "quote_mended": MENDED}.items():
        example = partial(quote, payment)
        write(example, target / f"{name}.xlsx", calculated(example))
