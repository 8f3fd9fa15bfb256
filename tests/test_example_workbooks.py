from pathlib import Path

import make
import pytest
from sheetlattice import analyze


@pytest.mark.parametrize("example", make.EXAMPLES, ids=lambda example: example.__name__)
def test_the_committed_workbook_is_what_the_script_makes(example, tmp_path):
    make.write(example, tmp_path / "new.xlsx", make.calculated(example))
    new, old = analyze(tmp_path / "new.xlsx"), analyze(Path(make.__file__).with_name(f"{example.__name__}.xlsx"))
    for sheet in new.model.workbook.sheets:
        made, kept = new.cells(sheet.name), old.cells(sheet.name)
        assert [cell.formula for cell in kept] == [cell.formula for cell in made]
        assert [cell.value for cell in kept] == pytest.approx([cell.value for cell in made], abs=1e-6)
