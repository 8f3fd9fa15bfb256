"""What is on a hidden sheet stays out of an answer that did not ask for the sheet."""

import pytest
from books import book
from click.testing import CliRunner
from sheetlattice.app.cli import main

VAULT = {"A1": [["Zebulon", "Pay"], ["a", 7351], ["b", 7359], ["c", 7355]], "D1": "=ZEBULON(7352)"}
OPEN = {"A1": "c", "B1": "=VLOOKUP(A1,Vault!A2:B4,2,FALSE)", "B2": "=B1+0", "B3": "=Vault!D1"}


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(book({"Open": OPEN, "Vault": VAULT}, hidden=["Vault"], names={"Top": "Vault!$B$3"}))
    return lambda command, *rest: CliRunner().invoke(main, [command, str(path), *rest], catch_exceptions=False)


def reveals(result):
    return "735" in result.output or "zebulon" in result.output.lower()


@pytest.mark.parametrize(
    "words",
    [
        *(f"graph --format {name}" for name in ("json", "dot", "graphml")),
        "explain B2",
        "explain B2 --format json",
        "check C1 =Top",
        "check C1 =B2",
        'check C1 =IF(A1="Vault!",0,Top)',
        "value B1 B2",
        "value B3",
        "value B2 --domain interval",
    ],
)
def test_it_is_left_out(run, words):
    result = run(*words.split())
    assert result.exit_code == 0
    assert not reveals(result)


@pytest.mark.parametrize("command", ["read", "value"])
def test_a_defined_name_does_not_ask_for_its_sheet(run, command):
    result = run(command, "Top")
    assert result.exit_code == 2
    assert "Vault!B3" in result.output


@pytest.mark.parametrize(
    "words",
    ["graph --reveal vault", "check C1 =Vault!B2", "value B2 --reveal Vault", "value Vault!B3", "read Vault!Top"],
)
def test_it_is_given_when_asked_for(run, words):
    assert reveals(run(*words.split()))
