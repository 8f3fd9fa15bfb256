import json
import math
from importlib.metadata import EntryPoint, EntryPoints
from pathlib import Path

import fill_colour
import pytest
import sign
from books import book
from click.testing import CliRunner
from fill_colour import FillColour
from sheetlattice import analyze
from sheetlattice.app.cli import main
from sheetlattice.domains.builtin import DomainError, Interval, Origin, Unit, installed_domains, load_domain
from sign import Sign

INPUTS = {"A1": [2, 3, -4, 0], "B1": ["x", True]}


def element(domain, formula, **options):
    analysis = analyze(book({"S": {**INPUTS, "D9": formula}}), domains=[domain], **options)
    return domain.show(analysis.value("D9")[domain])


@pytest.mark.parametrize(("module", "most"), [(sign, 40), (fill_colour, 25)])
def test_the_examples_are_short(module, most):
    assert len(Path(module.__file__).read_text().splitlines()) <= most


@pytest.mark.parametrize(
    ("formula", "signs"),
    [
        ("=A1-A3", "{+}"),
        ("=A1*A3", "{-, 0}"),
        ("=SUM(A1:B2)", "{+}"),
        ("=SUM(C1:C5)", "{0}"),
        ('=SUMIF(B1:B2,"x",A1:A2)', "{+, 0}"),
        ("=ABS(A3)", "{+}"),
        ("=B2+A7", "{+}"),
        ("=INDEX(A1:A2,A1)", "{+}"),
        ("=SQRT(A1)", "{+}"),
        ("=SIN(A1)", "{+, -, 0}"),
        ("=B1", "{}"),
    ],
)
def test_a_few_rules_answer_for_many_functions(formula, signs):
    assert element(Sign(), formula) == signs


def test_typed_inputs_and_assumptions():
    assert element(Sign(), "=A1+A2", inputs="typed") == "{+, -, 0}"
    assert element(Sign(), "=A1+A2", inputs="typed", assume={"A1:A2": (1, 9)}) == "{+}"


def test_a_rule_with_other_parameters_is_not_used():
    class OneArgument(Sign):
        def TRUNC(self, a):
            return a | {"0"}

    assert element(OneArgument(), "=TRUNC(A1)") == "{+, 0}"
    assert element(OneArgument(), "=TRUNC(A1,1)") == "{+, -, 0}"


def test_intervals_widen_in_a_long_recurrence():
    analysis = analyze(book({"S": {"A1": 5, "A2:A3000": "=A1+2"}}), domains=[Interval(), Sign()])
    value = analysis.value("A3000")
    assert 0 <= value[Interval].low <= 6003 <= value[Interval].high < math.inf
    assert value[Sign] == {"+"}
    assert element(Interval(), "=MAX(A1,A3)*A2") == "6 .. 6"


@pytest.mark.parametrize(
    ("formula", "origin"),
    [
        ("=1+2", "no input"),
        ("=A1*A3", "S!A1, S!A3"),
        ("=IF(B2,A1,A3)", "S!A1, S!B2"),
        ("=SUM(A:A)", "S!A1:A4"),
        ('=INDIRECT("A"&A2)', "S!A2:A3"),
        ("=MYMACRO()", "anywhere"),
    ],
)
def test_origin(formula, origin):
    assert element(Origin(), formula) == origin


def test_fill_colour_splits_a_range():
    data = book({"S": {"A1:A20": 1.5}}, styles={"A13:A20": {"bg_color": "yellow"}})
    assert [found.region.a1 for found in analyze(data).ranges] == ["A1:A20"]
    assert [found.region.a1 for found in analyze(data, domains=[FillColour()]).ranges] == ["A1:A12", "A13:A20"]


def test_the_included_domains_are_installed():
    assert {"interval", "origin", "unit"} <= set(installed_domains())
    assert isinstance(load_domain("unit"), Unit)


@pytest.fixture
def installed(monkeypatch):
    targets = {"sign": "sign:Sign", "gone": "no_such_module:X", "other": "builtins:dict"}
    points = EntryPoints(EntryPoint(name, value, "sheetlattice.domains") for name, value in targets.items())
    monkeypatch.setattr("importlib.metadata.entry_points", points.select)


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("name", "cause"), [("gone", "could not be"), ("other", "not a domain"), ("x", "installed are")]
)
def test_a_name_that_leads_to_no_domain(name, cause):
    with pytest.raises(DomainError, match=cause):
        load_domain(name)


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(book({"S": {"A1": [6, 3], "B1": "=A1/A2"}}))
    return lambda *words: CliRunner().invoke(main, ["value", str(path), *words])


@pytest.mark.usefixtures("installed")
def test_the_command_uses_an_installed_domain(run):
    assert run("B1", "--domain", "sign").stdout == "S!B1: number 2\n  sign: {+, 0}\n"


def test_the_command_gives_json(run):
    [found] = json.loads(run("B1", "--inputs", "typed", "--domain", "origin", "--format", "json").stdout)["values"]
    assert (found["kinds"], found["bounds"]) == (["#DIV/0!", "#NUM!", "number"], [None, None])
    assert {"kinds": ["#DIV/0!"], "cause": "the divisor can be zero or blank", "region": "S!B1"} in found["reasons"]
    assert found["domains"] == {"origin": "S!A1:A2"}


@pytest.mark.parametrize("words", [("B1", "--domain", "nothing"), ("Elsewhere!B1",)])
def test_the_command_refuses_bad_input(run, words):
    result = run(*words)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
