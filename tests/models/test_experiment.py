"""The experiment's grading, its count of tokens and its transport through files."""

import json
import random
import shutil

import pytest
from books import book
from click.testing import CliRunner
from protocol import __main__ as cli
from protocol import cells, generated, grading
from protocol.calculating import right_formulas
from protocol.expected import Names, Number, OneOf
from protocol.questions import Question
from protocol.trials import Run
from scripted import says, scripted
from sheetlattice.app.ask import Conversation

RECORDS = [[f"item {n}", ["red", "blue"][n % 2], n * 7] for n in range(1, 201)]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    for module in (cells, grading):
        monkeypatch.setattr(module, "count_tokens", lambda _, text: len(text))
    (tmp_path / "a.xlsx").write_bytes(book({"S": {"A1": [["Name", "Colour", "Price"], *RECORDS]}}))
    return tmp_path


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (Number(1234.567), "**Answer:** $1,234.57", "1234.567, so\nAnswer: 1234.6789"),
        (Number(0.1175), "Answer: 11.75%", "Answer: 0"),
        (Names(frozenset("AB")), 'Answer: b; "A"', "Answer: A; B; C"),
        (OneOf(frozenset({"B7"})), "Answer: 'Q1'!$B$7", "Answer: A1, B7"),
    ],
)
def test_marking(wanted, right, wrong):
    assert wanted.accepts(right)
    assert not wanted.accepts(wrong)


def test_each_turn_pays_for_all_before_it(corpus):
    messages = [{"role": role, "content": "x" * 6} for role in ("user", "assistant", "tool", "assistant")]
    assert grading.spent_tokens(corpus, Conversation(messages, [{}])) == (2 + 20) + (2 + 40)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_formula_is_right_only_if_it_calculates(corpus):
    text, wanted = next(generated.write(cells.Book(corpus, "a.xlsx"), random.Random(0)))
    colour, function = "red" if "red" in text else "blue", "SUM" if "sum" in text else "AVERAGE"
    formulas = {"plain": f'={function}IF(B:B,"{colour}",C:C)', "array": f'={function}(IF(B2:B201="{colour}",C2:C201))'}
    formulas["short"] = f'={function}IF(B2:B99,"{colour}",C2:C99)'
    attempts = {key: (corpus / "a.xlsx", wanted, [("S!E2", formula)]) for key, formula in formulas.items()}
    assert right_formulas(attempts) == {"plain", "array"}


def test_a_run_through_files_and_through_an_endpoint(corpus):
    text, wanted = next(generated.lookup(cells.Book(corpus, "a.xlsx"), random.Random("1 lookup a.xlsx")))
    folder = corpus / "run"
    Run.create(folder, corpus, 1, [Question("q", "lookup", "a.xlsx", text, 20_000, 603)])

    def run(command, *arguments):
        result = CliRunner().invoke(cli.main, [command, str(folder), *arguments])
        assert result.exit_code == 0, result.output
        return result.output

    assert '"name":"query"' in run("next", "q.protocol.1")
    read = json.dumps({"calls": [{"name": "read", "arguments": {"ranges": ["S!A2:C2"]}}]})
    assert run("reply", "q.protocol.1", read).startswith('[tool]\nS!A2:C2\nA2 "item 1"')
    assert run("reply", "q.protocol.1", json.dumps({"answer": f"Answer: {wanted.value}"})) == "[done]\n"
    with scripted(says("Answer: -1")) as server:
        run("run", "--model", "m", "--endpoint", server.url, "--runs", "2")
    assert len(server.requests) == 3
    marks = [line.split()[:3] for line in run("grade").splitlines()[1:3]]
    assert marks == [["q", "protocol", "+-"], ["q", "listing", "--"]]
