"""Every formula of a workbook, from its JSON export alone and from the workbook itself."""

from sheetlattice import Region
from sheetlattice.formula import parse, to_a1


def rebuilt_formulas(exported):
    """A1 text by (sheet, row, column)."""
    formulas = {}
    for sheet in exported["sheets"]:
        for found in [*sheet["ranges"], *(found for table in sheet["tables"] for found in table["ranges"])]:
            own = {}
            for part in (found, *found["exceptions"]):
                own |= _filled(sheet["name"], part)
            formulas |= {place: text for place, text in own.items() if text}
    return formulas


def _filled(sheet, part):
    cells = [cell[:3] for cell in Region.from_a1(sheet, part["range"]).cells()]
    if part["pattern"] is None or part["error"]:
        return dict.fromkeys(cells, part["pattern"])
    tree = parse(part["pattern"], notation="r1c1")
    array = part["array"] and Region.from_a1(sheet, part["array"])
    return {cell: to_a1(tree, *(array or cell)[1:3]) for cell in cells}


def actual_formulas(analysis):
    return {
        (sheet.name, cell.row, cell.column): cell.formula
        for sheet in analysis.model.workbook.sheets
        for cell in analysis.cells(Region.whole(sheet.name))
        if cell.formula
    }
