"""The function table is well formed, and its page in the manual is current."""

from pathlib import Path

import pytest
from openpyxl.utils import FORMULAE
from sheetlattice.analysis.values.evaluator import Evaluator
from sheetlattice.domains.functions import RULES, Role, function, manual, rows


def test_every_row_can_give_something():
    assert [name for name in rows() if not (function(name).result.kinds or function(name).passes)] == []


def test_rows_are_sorted_and_none_is_written_twice():
    table = Path(manual.__file__).with_name("table.tsv").read_text("utf-8")
    assert [line.split("\t")[0] for line in table.splitlines()[1:]] == sorted(rows())


def test_every_function_that_openpyxl_lists_has_a_row():
    assert {name.replace(" ", "") for name in FORMULAE} - rows().keys() == set()


def test_every_rule_and_form_has_a_row():
    assert {name for name in (*RULES, *Evaluator.forms) if name.isupper()} <= rows().keys()


@pytest.mark.parametrize("name", ["SUMIFS", "COUNTIFS"])
def test_criteria_repeat_in_pairs(name):
    assert function(name).roles(6 + (name == "SUMIFS"))[-4:] == (Role.CELLS, Role.ANYTHING) * 2


def test_the_manual_is_current():
    page = Path(__file__).parents[2] / "docs" / "functions.md"
    assert page.read_text("utf-8") == manual.page(), "run: python -m sheetlattice.domains.functions.manual"


def test_the_manual_explains_every_role():
    assert [role for role in Role if f"| `{role.value}` |" not in manual.page().partition("| function |")[0]] == []
