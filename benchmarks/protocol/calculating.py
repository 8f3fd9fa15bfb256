"""Writing an answer's formulas into a copy of the workbook, and having LibreOffice calculate it."""

import datetime
import math
import re
import subprocess
import tempfile
from pathlib import Path

from openpyxl.cell import MergedCell
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.formula import ArrayFormula

from .cells import address, is_number, load, read_cells

ENTRIES = ("plain", "array in each cell", "one array")
"""A formula is right if it is right in any of the ways that a person could enter it."""

_NEWER = re.compile(
    r"(?<![\w.\"])(IFS|SWITCH|TEXTJOIN|CONCAT|M(?:AX|IN)IFS|IFNA|DAYS|XOR|NUMBERVALUE|ISOWEEKNUM|ISFORMULA"
    r"|(?:RANK|STDEV|VAR|MODE|PERCENTILE|QUARTILE|CEILING|FLOOR)\.\w+)\("
)
"""Files spell these with a prefix."""


def calculated(books):
    """The values of each openpyxl workbook, from one run of LibreOffice. None where it wrote nothing."""
    with tempfile.TemporaryDirectory() as name:
        folder, paths = Path(name), []
        for book in books:
            paths.append(folder / f"{len(paths)}.xlsx")
            book.save(paths[-1])  # openpyxl drops every saved result
        if paths:
            profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *paths]
            subprocess.run(command, check=True, capture_output=True, timeout=60 * len(paths))
        return [read_cells(out) if (out := folder / "out" / path.name).exists() else None for path in paths]


def gives(values, sheet, results):
    return values is not None and all(_same(values[sheet].get(at), wanted) for at, wanted in results.items())


def _same(got, wanted):
    moments = datetime.date, datetime.time, datetime.timedelta
    got, wanted = (to_excel(v) if isinstance(v, moments) else "" if v is None else v for v in (got, wanted))
    if is_number(got) and is_number(wanted):
        return math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-9)
    return str(got).strip() == str(wanted).strip()


def written(path, home, scenario, proposals, entry):
    """The cells in question are emptied first, so that what stood there cannot pass for an answer."""
    book = load(path)
    for at, value in (dict.fromkeys(scenario.results) | scenario.changed).items():
        _put(book[home], at, value)
    for place, formula in proposals:
        name, _, cells = place.rpartition("!")
        name = name.removeprefix("'").removesuffix("'").replace("''", "'") or home
        if name not in book:
            continue
        left, top, right, bottom = range_boundaries(cells)
        text = _NEWER.sub(r"_xlfn.\1(", formula.removeprefix("{").removesuffix("}") if formula[0] == "{" else formula)
        if entry == "one array":
            _put(book[name], (top, left), ArrayFormula(cells.replace("$", ""), text))
            continue
        for row in range(top, min(bottom, max(scenario.results)[0] + book[name].max_row) + 1):
            for column in range(left, right + 1):
                try:
                    own = Translator(text, address(top, left)).translate_formula(address(row, column))
                except (TokenizerError, TranslatorError, IndexError):
                    own = "=NA()"
                _put(book[name], (row, column), own if entry == "plain" else ArrayFormula(address(row, column), own))
    return book


def _put(sheet, at, value):
    if not isinstance(cell := sheet.cell(*at), MergedCell):
        cell.value = value


def right_formulas(attempts):
    """Of `{key: (path, Calculates, proposals)}`, the keys whose formulas give the results in every scenario."""
    right = set()
    for entry in ENTRIES:
        trials = [
            (key, scenario)
            for key, (_, wanted, _) in attempts.items()
            if key not in right
            for scenario in wanted.scenarios
        ]
        books = (
            written(attempts[key][0], attempts[key][1].sheet, scenario, attempts[key][2], entry)
            for key, scenario in trials
        )
        outcomes = zip(trials, calculated(books), strict=True)
        failed = {
            key for (key, scenario), values in outcomes if not gives(values, attempts[key][1].sheet, scenario.results)
        }
        right |= attempts.keys() - failed
    return right
