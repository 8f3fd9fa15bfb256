"""Workbooks of any size, in the shapes that are hardest on an analyser.

Each function takes a size and returns the bytes of an xlsx file, the same every time. The XML is written directly,
spelt as XlsxWriter and Excel spell it, because XlsxWriter writes no shared formulas and needs minutes for a full sheet.

    python benchmarks/shapes.py ledger ledger.xlsx --size 100000
"""

import argparse
import io
import random
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from sheetlattice.formula.region import MAX_COLUMN, MAX_ROW, column_letters

FORMATS = ("General", "yyyy-mm-dd", '"$"#,##0.00', "0%")
GENERAL, DATE, MONEY, PERCENT, BOLD = range(len(FORMATS) + 1)

FIRST_DAY = 45292
"""1 January 2024."""


class Formula(NamedTuple):
    text: str
    result: float | str
    shared: tuple[int, str] | None = None
    """The group's number and range. The first cell of the range holds the text."""


class Styled(NamedTuple):
    content: float | str | Formula
    style: int


Row = Iterable[float | str | bool | Formula | Styled | None] | bytes
"""Cells from column A on, or the XML of a whole row."""


def overwritten_row(rows: int) -> int:
    """Where the ledger has a constant in column J, in place of a formula."""
    return rows * 31 // 50 + 2


def ledger(rows: int = 100_000, *, shared: bool = False, calculated: bool = True) -> bytes:
    """Orders in 12 columns. I to L are a lookup, a product, an IF and a running sum; one product is overwritten.

    Unless `calculated`, every result is XlsxWriter's placeholder 0.
    """
    chance = random.Random(1)
    prices = {f"K-{number}": round(chance.uniform(2, 90), 2) for number in range(1, 201)}
    skus, regions, channels = list(prices), ("North", "South", "East", "West"), ("Web", "Shop", "Phone")

    def formula(column: str, row: int, text: str, result: float | str) -> Formula:
        return Formula(text, result, (ord(column) - ord("I"), f"{column}2:{column}{rows + 1}") if shared else None)

    def orders() -> Iterator[Row]:
        yield _header("Order Date Region Customer Channel Sku Qty Discount Price Net Size Running")
        running = 0.0
        for row in range(2, rows + 2):
            sku, quantity, discount = chance.choice(skus), chance.randint(1, 50), chance.choice((0, 0.05, 0.1, 0.15))
            is_overwritten = row == overwritten_row(rows)
            net = 500 if is_overwritten else quantity * prices[sku] * (1 - discount)
            running += net
            yield (
                100_000 + row - 1,
                Styled(FIRST_DAY + (row - 2) * 366 // rows, DATE),
                chance.choice(regions),
                f"Customer {chance.randint(1, 2000)}",
                chance.choice(channels),
                sku,
                quantity,
                Styled(discount, PERCENT),
                Styled(formula("I", row, f"VLOOKUP(F{row},Prices!$A$2:$B$201,2,FALSE)", prices[sku]), MONEY),
                Styled(net if is_overwritten else formula("J", row, f"G{row}*I{row}*(1-H{row})", net), MONEY),
                formula("K", row, f'IF(J{row}>1000,"large","small")', "large" if net > 1000 else "small"),
                Styled(formula("L", row, f"SUM($J$2:J{row})", running), MONEY),
            )

    price_list = [_header("Sku Price"), *((sku, Styled(price, MONEY)) for sku, price in prices.items())]
    return xlsx({"Orders": orders(), "Prices": price_list}, calculated=calculated)


def monthly_model(months: int = 600) -> bytes:
    """A wide model: for each of 40 products, units that grow, revenue, cost, and an opening and closing balance."""

    def lines() -> Iterator[Row]:
        letters = [column_letters(column) for column in range(2, min(months + 2, MAX_COLUMN) + 1)]
        steps = list(pairwise(letters))
        yield *_header("Line Rate"), *(Styled(FIRST_DAY + round(30.4375 * month), DATE) for month in range(len(steps)))
        for product in range(1, 41):
            top, price = 5 * product - 3, 10 + product
            units, revenue, cost, opening, closing = [], [], [], [], []
            sold, balance = 100.0, 0.0
            for month, (before, now) in enumerate(steps):
                sold *= 1.001 if month else 1
                units.append(Formula(f"{before}{top}*(1+$B{top})", sold) if month else sold)
                revenue.append(Formula(f"{now}{top}*$B{top + 1}", sold * price))
                cost.append(Formula(f"{now}{top + 1}*$B{top + 2}", sold * price * 0.6))
                opening.append(Formula(f"{before}{top + 4}", balance) if month else balance)
                balance = balance + sold * price - sold * price * 0.6
                closing.append(Formula(f"{now}{top + 3}+{now}{top + 1}-{now}{top + 2}", balance))
            yield f"Product {product} units", Styled(0.001, PERCENT), *units
            yield f"Product {product} revenue", Styled(price, MONEY), *revenue
            yield f"Product {product} cost", Styled(0.6, PERCENT), *cost
            yield f"Product {product} opening", None, *opening
            yield f"Product {product} closing", None, *closing

    return xlsx({"Model": lines()})


def distinct_formulas(count: int = 50_000) -> bytes:
    """No two formulas alike."""
    rows = ((row, Formula(f"A{row}*{row + 1}+{row % 97}", row * (row + 1) + row % 97)) for row in range(1, count + 1))
    return xlsx({"Distinct": rows})


def text_heavy(rows: int = 50_000) -> bytes:
    """Six columns of sentences, nearly all different."""
    chance = random.Random(2)
    words = ["".join(chance.choices("aeioubcdfglmnprsté", k=chance.randint(2, 9))) for _ in range(5000)]

    def tickets() -> Iterator[Row]:
        yield _header("Ticket Author Subject Description Reply Notes")
        for row in range(rows):
            yield f"T-{row}", *(" ".join(chance.choices(words, k=length)) for length in (2, 5, 25, 15, 8))

    return xlsx({"Tickets": tickets()})


def small_sheets(count: int = 500) -> bytes:
    """Many sheets, each a table of 20 rows with a product and a total."""
    chance = random.Random(3)

    def branch() -> Iterator[Row]:
        yield _header("Item Qty Price Amount")
        total = 0
        for row in range(2, 22):
            quantity, price = chance.randint(1, 50), chance.randint(2, 90)
            total += quantity * price
            yield f"Item {row - 1}", quantity, Styled(price, MONEY), Formula(f"B{row}*C{row}", quantity * price)
        yield Styled("Total", BOLD), None, None, Formula("SUM(D2:D21)", total)

    return xlsx({f"Branch {number}": branch() for number in range(1, count + 1)})


def checkerboard(rows: int = 20_000) -> bytes:
    """Ten columns in which no cell has the type of its neighbour, and one of formulas that read them."""

    def line(row: int) -> Row:
        cells = [row + column if (row + column) % 2 else f"x{column}" for column in range(10)]
        return *cells, Formula(f"SUM(A{row}:J{row})", sum(cell for cell in cells if isinstance(cell, int)))

    return xlsx({"Board": map(line, range(1, rows + 1))})


def chain(blocks: int = 100_000) -> bytes:
    """Each cell reads the one above, by two formulas in turn, so that every cell is a block of its own."""
    links = ([Formula(f"A{row}+2", 3) if row % 2 else Formula(f"A{row}-2", 1)] for row in range(1, blocks + 1))
    return xlsx({"Chain": [[1], *links]})


def far_corner(rows: int = MAX_ROW) -> bytes:
    """A small table, a lone cell far down the last column, and a formula that reads all that lies between."""
    corner = f'<row r="{rows}"><c r="XFD{rows}"><v>7</v></c></row>'.encode()
    table = [_header("Item Qty"), ("Ash", 5), ("Elm", 3), ("All", Formula(f"SUM(B2:B3,C1:XFD{rows})", 15))]
    return xlsx({"Corner": [*table, corner]})


def styled_rows(rows: int = 1_000_000) -> bytes:
    """A small table above rows that have a format and nothing else."""
    table = [_header("Item Qty"), ("Ash", 5), ("Elm", 3), ("All", Formula("SUM(B2:B3)", 8))]
    empty = (
        f'<row r="{row}" s="{BOLD}" customFormat="1"><c r="A{row}" s="{DATE}"/><c r="B{row}" s="{MONEY}"/></row>'
        for row in range(len(table) + 1, rows + 1)
    )
    return xlsx({"Styled": [*table, *map(str.encode, empty)]})


def column_array(rows: int = MAX_ROW) -> bytes:
    """One array formula that reads a whole column and fills the next."""
    array = f'<c r="B1"><f t="array" ref="B1:B{rows}">A:A*2</f><v>2</v></c>'
    return xlsx({"Array": [f'<row r="1"><c r="A1"><v>1</v></c>{array}</row>'.encode(), [2, 4], [3, 6]]})


def long_ranges(count: int = 50_000) -> bytes:
    """Each formula sums a long range that no other does."""
    chance = random.Random(4)

    def line(row: int) -> Row:
        top, bottom = chance.randint(1, count // 3), chance.randint(2 * count // 3, count)
        return row, Formula(f"SUM(A{top}:A{bottom})", (top + bottom) * (bottom - top + 1) // 2)

    return xlsx({"Sums": map(line, range(1, count + 1))})


def many_names(count: int = 10_000) -> bytes:
    """Each row has a name for its input, a name that refers to that name, and a formula that uses the second."""
    rows = range(1, count + 1)
    names = {f"Rate_{row}": f"Named!$B${row}" for row in rows} | {f"Twice_{row}": f"Rate_{row}*2" for row in rows}
    return xlsx({"Named": ((f"Rate {row}", row, Formula(f"Twice_{row}+1", 2 * row + 1)) for row in rows)}, names=names)


def many_merges(count: int = 10_000) -> bytes:
    """Small tables down one sheet, each under a merged title and with a merged label."""

    def lines() -> Iterator[Row]:
        for top in range(1, 5 * (count // 2), 5):
            yield [Styled(f"Site {top // 5 + 1}", BOLD)]
            yield _header("Group Qty Double")
            yield "Stock", top, Formula(f"B{top + 2}*2", 2 * top)
            yield None, top + 1, Formula(f"B{top + 3}*2", 2 * top + 2)
            yield ()

    merges = [ref for top in range(1, 5 * (count // 2), 5) for ref in (f"A{top}:C{top}", f"A{top + 2}:A{top + 3}")]
    return xlsx({"Merged": lines()}, merges=merges)


SHAPES: dict[str, tuple[Callable[[int], bytes], int]] = {
    "ledger": (ledger, 100_000),
    "ledger-shared": (partial(ledger, shared=True), 100_000),
    "ledger-uncalculated": (partial(ledger, calculated=False), 100_000),
    "monthly-model": (monthly_model, 600),
    "distinct-formulas": (distinct_formulas, 50_000),
    "text-heavy": (text_heavy, 50_000),
    "small-sheets": (small_sheets, 500),
    "checkerboard": (checkerboard, 20_000),
    "chain": (chain, 100_000),
}
"""Each generator with its usual size."""

EXTREMES: dict[str, tuple[Callable[[int], bytes], int]] = {
    "far-corner": (far_corner, MAX_ROW),
    "styled-rows": (styled_rows, 1_000_000),
    "column-array": (column_array, MAX_ROW),
    "long-ranges": (long_ranges, 50_000),
    "many-sheets": (small_sheets, 5_000),
    "many-names": (many_names, 10_000),
    "many-merges": (many_merges, 10_000),
}
"""What Excel allows and few people do."""

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'


def xlsx(
    sheets: Mapping[str, Iterable[Row]],
    *,
    calculated: bool = True,
    names: Mapping[str, str] | None = None,
    merges: Iterable[str] = (),
) -> bytes:
    """A workbook of the rows of each sheet, written as they come. Every sheet gets the merges."""
    merged = _listed("mergeCells", (f'<mergeCell ref="{ref}"/>' for ref in merges))
    defined = _listed(
        "definedNames", (f'<definedName name="{n}">{escape(text)}</definedName>' for n, text in (names or {}).items())
    )
    file = io.BytesIO()
    strings: dict[str, int] = {}
    parts = {f"worksheets/sheet{number}.xml": "worksheet" for number in range(1, len(sheets) + 1)}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:

        def write(name: str, opening: str, items: Iterable[str], closing: str) -> None:
            with archive.open(name, "w") as part:
                part.write((_PROLOGUE + opening).encode())
                remaining = iter(items)
                while lot := "".join(islice(remaining, 1000)):
                    part.write(lot.encode())
                part.write(closing.encode())

        def relate(name: str, targets: Mapping[str, str]) -> None:
            links = (
                f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{target}"/>'
                for number, (target, kind) in enumerate(targets.items(), 1)
            )
            write(name, f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">', links, "</Relationships>")

        for name, rows in zip(parts, sheets.values(), strict=True):
            lines = (_row(number, row, strings, calculated) for number, row in enumerate(rows, 1))
            write(f"xl/{name}", f"<worksheet {_MAIN}><sheetData>", lines, f"</sheetData>{merged}</worksheet>")
        write("xl/sharedStrings.xml", f"<sst {_MAIN}>", (f"<si><t>{escape(s)}</t></si>" for s in strings), "</sst>")
        write("xl/styles.xml", f"<styleSheet {_MAIN}>", _styles(), "</styleSheet>")
        tabs = (f'<sheet name={quoteattr(name)} sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(sheets, 1))
        calculation = f'<calcPr calcId="124519" fullCalcOnLoad="{int(not calculated)}"/>'
        write(
            "xl/workbook.xml",
            f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>',
            tabs,
            f"</sheets>{defined}{calculation}</workbook>",
        )
        parts |= {"sharedStrings.xml": "sharedStrings", "styles.xml": "styles"}
        relate("xl/_rels/workbook.xml.rels", parts)
        relate("_rels/.rels", {"xl/workbook.xml": "officeDocument"})
        write(
            "[Content_Types].xml", f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">', _types(parts), "</Types>"
        )
    return file.getvalue()


def _listed(tag: str, items: Iterable[str]) -> str:
    return f"<{tag}>{content}</{tag}>" if (content := "".join(items)) else ""


def _header(titles: str) -> list[Styled]:
    return [Styled(title, BOLD) for title in titles.split()]


def _row(number: int, row: Row, strings: dict[str, int], calculated: bool) -> str:
    if isinstance(row, bytes):
        return row.decode()
    cells = []
    for column, cell in enumerate(row, 1):
        content, style = cell if isinstance(cell, Styled) else (cell, GENERAL)
        address = f"{column_letters(column)}{number}"
        start = f'<c r="{address}" s="{style}"' if style else f'<c r="{address}"'
        if isinstance(content, Formula):
            result = content.result if calculated else 0
            kind = ' t="str"' if isinstance(result, str) else ""
            cells.append(f"{start}{kind}>{_formula(content, address)}<v>{escape(str(result))}</v></c>")
        elif isinstance(content, str):
            cells.append(f'{start} t="s"><v>{strings.setdefault(content, len(strings))}</v></c>')
        elif isinstance(content, bool):
            cells.append(f'{start} t="b"><v>{content:d}</v></c>')
        elif content is not None:
            cells.append(f"{start}><v>{content}</v></c>")
    return f'<row r="{number}" spans="1:{len(cells)}">{"".join(cells)}</row>'


def _formula(formula: Formula, address: str) -> str:
    if formula.shared is None:
        return f"<f>{escape(formula.text)}</f>"
    group, extent = formula.shared
    if extent.startswith(f"{address}:"):
        return f'<f t="shared" ref="{extent}" si="{group}">{escape(formula.text)}</f>'
    return f'<f t="shared" si="{group}"/>'


def _styles() -> Iterator[str]:
    codes = (f'<numFmt numFmtId="{164 + n}" formatCode={quoteattr(code)}/>' for n, code in enumerate(FORMATS))
    yield f"<numFmts>{''.join(codes)}</numFmts>"
    yield '<fonts><font><sz val="11"/></font><font><b/><sz val="11"/></font></fonts>'
    yield '<fills><fill><patternFill patternType="none"/></fill></fills><borders><border/></borders>'
    yield '<cellStyleXfs><xf numFmtId="0" fontId="0"/></cellStyleXfs><cellXfs>'
    yield from (f'<xf numFmtId="{164 + n}" fontId="0" xfId="0"/>' for n in range(len(FORMATS)))
    yield '<xf numFmtId="0" fontId="1" xfId="0"/></cellXfs>'
    yield '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'


def _types(parts: Mapping[str, str]) -> Iterator[str]:
    yield '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    for name, kind in {**parts, "workbook.xml": "sheet.main"}.items():
        content_type = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
        yield f'<Override PartName="/xl/{name}" ContentType="{content_type}"/>'


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a benchmark workbook.")
    parser.add_argument("shape", choices=SHAPES | EXTREMES)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", type=int)
    arguments = parser.parse_args()
    generate, usual_size = (SHAPES | EXTREMES)[arguments.shape]
    arguments.output.write_bytes(generate(arguments.size or usual_size))
