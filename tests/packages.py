"""Workbooks written as raw XML, for what no library would write, and a plain view of what was read from them."""

from books import filled, zipped
from sheetlattice.workbook import Entry, read_workbook

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET = "xl/worksheets/sheet1.xml"
STRINGS = "xl/sharedStrings.xml"


def relationships(*links):
    """Each link is (kind, target). They are numbered from rId1."""
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(links, 1)
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{items}</Relationships>'
    )


def parts(rows="", *, strings="", before="", after="", tabs="", settings="", links=()):
    """A workbook whose first sheet, S, has `rows` between `before` and `after`. More links count from rId3."""
    return {
        "_rels/.rels": relationships(("officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": relationships(
            ("worksheet", "worksheets/sheet1.xml"), ("sharedStrings", "sharedStrings.xml"), *links
        ),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
        f'<sheets><sheet name="S" sheetId="1" r:id="rId1"/>{tabs}</sheets>{settings}</workbook>',
        STRINGS: f'<sst xmlns="{MAIN}">{strings}</sst>',
        SHEET: f'<worksheet xmlns="{MAIN}">{before}<sheetData>{rows}</sheetData>{after}</worksheet>',
    }


def read_rows(rows="", **options):
    """Sheet S of such a workbook."""
    return read_workbook(zipped(parts(rows, **options)))["S"]


def _address(sheet, index):
    return sheet.extent.cell(sheet.name, int(sheet.rows[index]), int(sheet.columns[index])).a1


def values(sheet):
    """The saved value of each cell, by address."""
    return {_address(sheet, index): sheet.value(index) for index in range(len(sheet))}


def formulas(sheet):
    """The text of each cell's formula, by address. An array formula's is in braces."""
    found = {}
    for index, pointer in enumerate(sheet.formulas.tolist()):
        if pointer >= 0:
            text, row, column, entry, _ = sheet.sources[pointer]
            moved = int(sheet.rows[index]) - row, int(sheet.columns[index]) - column
            found[_address(sheet, index)] = filled(text, *moved) if entry is Entry.PLAIN else f"{{{text}}}"
    return found


def contents(workbook):
    """Values with their types, formulas and number formats, for comparing two readings."""
    return {
        sheet.name: (
            {address: repr(value) for address, value in values(sheet).items()},
            formulas(sheet),
            [workbook.styles[style].number_format for style in sheet.styles],
        )
        for sheet in workbook.sheets
    }
