"""Small workbooks for tests, written as dictionaries.

    book({"Sheet1": {"A1": 1, "B1:B9": "=A1*2", "D1": [["a", "b"], [1, 2]]}})

A range with a formula is filled from its first cell, and with anything else repeats it. A list of rows is laid from
its corner; a flat list runs down a column, or along a range that is one row high. `None` leaves a cell empty. An
`ErrorValue` is an error constant, and a leading apostrophe makes text of what follows, as in Excel.

Every reference in the options is `"A1:B2"` on the first sheet, or `"Other!A1:B2"`.
"""

import datetime
import io
import re
import zipfile

import xlsxwriter
from sheetlattice.formula.errors import ErrorValue
from sheetlattice.formula.region import Region, column_letters, column_number
from xlsxwriter.worksheet import Worksheet

_TOKEN = re.compile(
    r"""
    "[^"]*" | '[^']*' | \[(?:'.|[^][']|\[(?:'.|[^]['])*\])*\]
    | (?<![\w.$]) (?P<reference>
        \$?[A-Z]{1,3}\$?\d+ | \$?[A-Z]{1,3}:\$?[A-Z]{1,3} | \$?\d+:\$?\d+
    ) (?![\w.(!\[])
    """,
    re.VERBOSE,
)


def filled(formula, down, right):
    """The formula as Excel writes it when it is copied that many rows down and columns right."""

    def coordinate(match):
        text = match[0]
        if text.startswith("$"):
            return text
        return str(int(text) + down) if text.isdigit() else column_letters(column_number(text) + right)

    return _TOKEN.sub(lambda m: re.sub(r"\$?([A-Z]+|\d+)", coordinate, m[0]) if m["reference"] else m[0], formula)


def _laid(region, content):
    """Each (row, column, value) that the content puts on the sheet."""
    if isinstance(content, list | tuple | range):
        if not any(isinstance(item, list | tuple) for item in content):
            content = [content] if region.height == 1 < region.width else [[item] for item in content]
        for row, values in enumerate(content, region.top):
            for column, value in enumerate(values, region.left):
                yield row, column, value
        return
    is_formula = isinstance(content, str) and content.startswith("=")
    for _, row, column, _, _ in region.cells():
        yield row, column, filled(content, row - region.top, column - region.left) if is_formula else content


class _ExactWorksheet(Worksheet):
    """Writes error constants and empty text results, which XlsxWriter has no call for."""

    def _xml_formula_element(self, formula, result, attributes=()):
        attributes = [pair for pair in attributes if pair[0] != "t"]
        if formula in {error.value for error in ErrorValue} and result == "constant":
            self._xml_start_tag("c", [*attributes, ("t", "e")])
            self._xml_data_element("v", formula)
        else:
            saved = self.results.get(dict(attributes)["r"])
            kind = {str: "str", bool: "b", ErrorValue: "e"}.get(type(saved), "n")
            self._xml_start_tag("c", [*attributes, ("t", kind)])
            self._xml_data_element("f", formula)
            if saved is not None:
                self._xml_data_element("v", str(int(saved) if kind == "b" else saved))
        self._xml_end_tag("c")


def book(
    sheets,
    *,
    names=None,
    formats=None,
    styles=None,
    hidden=(),
    arrays=None,
    spills=None,
    results=None,
    tables=None,
    merges=(),
    hidden_rows=(),
    hidden_columns=(),
    date1904=False,
    iterative=False,
):
    """The bytes of an xlsx file. Formulas are uncalculated unless `results` says otherwise.

    names: `{"Rate": "Sheet1!$B$1", "Sheet1!Local": "5"}`
    formats: number formats, `{"B2:B9": "0.0%"}`
    styles: XlsxWriter's format properties, `{"A1:C1": {"bold": True}}`
    hidden: names of sheets
    arrays, spills: Ctrl+Shift+Enter and dynamic array formulas, `{"C1:C3": "=A1:A3*2"}`
    results: saved results of formulas, laid out as cells are, `{"B1:B3": [2, 4, 6]}`
    tables: declared tables, `{"Sales": "A1:C9"}`, with the first row's text as their headers
    merges, hidden_rows, hidden_columns: references, such as `["A1:C1"]`, `["3:4"]` and `["B:B"]`
    """

    def place(reference):
        sheet, _, cells = reference.rpartition("!")
        return Region.from_a1(sheet.strip("'") or next(iter(sheets)), cells)

    def spread(contents):
        regions = [(place(reference), content) for reference, content in (contents or {}).items()]
        return [((region.sheet, r, c), value) for region, content in regions for r, c, value in _laid(region, content)]

    cells = dict(spread({f"{name}!{key}": value for name, sheet in sheets.items() for key, value in sheet.items()}))
    saved = dict(spread(results))
    looks = {key: {"num_format": "yyyy-mm-dd"} for key, value in cells.items() if isinstance(value, datetime.date)}
    for key, look in [*spread(styles), *((key, {"num_format": code}) for key, code in spread(formats))]:
        looks[key] = looks.get(key, {}) | look

    file = io.BytesIO()
    workbook = xlsxwriter.Workbook(file, {"in_memory": True, "date_1904": date1904})
    workbook.set_properties({"created": datetime.datetime(2024, 1, 1)})
    pages = {name: workbook.add_worksheet(name, _ExactWorksheet) for name in sheets}
    for name, page in pages.items():
        page.results = {f"{column_letters(c)}{r}": value for (sheet, r, c), value in saved.items() if sheet == name}

    def look(key):
        return workbook.add_format(looks[key]) if key in looks else None

    def corners(region):
        return region.top - 1, region.left - 1, region.bottom - 1, region.right - 1

    for region in map(place, merges):
        pages[region.sheet].merge_range(*corners(region), "")
    for name, reference in (tables or {}).items():
        region = place(reference)
        headers = [{"header": cells[region.sheet, region.top, c]} for c in range(region.left, region.right + 1)]
        pages[region.sheet].add_table(*corners(region), {"name": name, "columns": headers})
    for key in cells | looks:
        _write(pages[key[0]], key[1] - 1, key[2] - 1, cells.get(key), look(key))
    for formulas, method in ((arrays, "write_array_formula"), (spills, "write_dynamic_array_formula")):
        for reference, formula in (formulas or {}).items():
            region = place(reference)
            page, first = pages[region.sheet], region[:3]
            getattr(page, method)(*corners(region), formula, look(first), saved.get(first, 0))
            for key in (cell[:3] for cell in region.cells() if cell[:3] != first):
                _write(page, key[1] - 1, key[2] - 1, saved.get(key, 0), look(key))
    for region in map(place, hidden_rows):
        for row in range(region.top - 1, region.bottom):
            pages[region.sheet].set_row(row, options={"hidden": True})
    for region in map(place, hidden_columns):
        pages[region.sheet].set_column(region.left - 1, region.right - 1, options={"hidden": True})
    for name, text in (names or {}).items():
        workbook.define_name(name, "=" + text.removeprefix("="))
    next(page for name, page in pages.items() if name not in hidden).activate()
    for name in hidden:
        pages[name].hide()
    workbook.close()

    # XlsxWriter always asks for recalculation on load, which would make placeholders of results that are all 0.
    settings = (b"" if results else b' fullCalcOnLoad="1"') + (b' iterate="1"' if iterative else b"")
    return edited(file.getvalue(), "xl/workbook.xml", lambda xml: xml.replace(b' fullCalcOnLoad="1"', settings))


def _write(page, row, column, value, look):
    if isinstance(value, ErrorValue):
        page.write_formula(row, column, value.value, look, "constant")
    elif isinstance(value, str) and not value.startswith("="):
        page.write_string(row, column, value.removeprefix("'"), look)
    else:
        page.write(row, column, value, look)


def edited(data, part, change):
    """A copy of a package with `change` applied to the bytes of one part."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {part: change(parts[part])})


def zipped(parts):
    """A zip archive of `{name: bytes or text}`, the same bytes every time."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()
