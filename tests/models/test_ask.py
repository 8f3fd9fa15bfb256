"""`ask` against a scripted endpoint."""

import json
from pathlib import Path

import pytest
from books import book
from click.testing import CliRunner
from scripted import SILENCE, calls, says, scripted
from sheetlattice import analyze
from sheetlattice.app.ask import AskError, Endpoint, ask, open_conversation
from sheetlattice.app.ask.proposals import proposals
from sheetlattice.app.cli import main
from sheetlattice.app.tools import TOOLS, call

PATH = Path(__file__).parents[2] / "examples/orders.xlsx"
ORDERS = analyze(PATH)
READ = calls("read", '{"ranges": ["Prices!A2:C2"]}')


def asked(*script, source=ORDERS, timeout=60, **caps):
    with scripted(*script) as server:
        return ask(source, "How much?", Endpoint("m", url=server.url, timeout=timeout), **caps), server.requests


def heard(request):
    return request["messages"][-1]["content"]


def command(server, *options):
    return CliRunner().invoke(main, ["ask", str(PATH), "How much?", "--model", "m", "--endpoint", server.url, *options])


def test_the_summary_goes_first_and_cells_on_request():
    usage = {"usage": {"prompt_tokens": 500, "completion_tokens": 20}}
    answer, (first, second) = asked((200, READ[1] | usage), says("44.1", **usage))
    assert "table A1:F302" in heard(first)
    assert [tool["function"]["name"] for tool in first["tools"]] == [
        "summary",
        "read",
        "find",
        "query",
        "explain",
        "lint",
    ]
    assert second["messages"][-1] == {
        "role": "tool",
        "tool_call_id": "c1",
        "content": 'Prices!A2:C2\nA2 "K-101","Kettle S",44.1',
    }
    assert (answer.text, answer.ok) == ("44.1", True)
    assert vars(answer.usage) == {
        "turns": 2,
        "tokens_sent": 1000,
        "tokens_received": 40,
        "estimated": False,
        "cells": 4,  # the three that were read, and the one that lint names
    }


def test_a_small_workbook_is_sent_whole_without_tools():
    answer, (request,) = asked(says("5"), source=book({"S": {"A1": [["a", 2], ["b", 3]]}}))
    assert "tools" not in request
    assert 'All cells:\nS!A1:B2\nA1 "a",2' in heard(request)
    assert (answer.usage.cells, answer.usage.estimated) == (4, True)


def test_the_opening_follows_the_question():
    opening = open_conversation(ORDERS, "Why is Orders!F212 round?")
    assert "; fix =D212*E212\nno others\nCited cells:\nOrders!F212\nF212 500" in opening.messages[1]["content"]
    assert (
        'found: "Kettle M" Prices!B3\n'
        in open_conversation(ORDERS, "What's 'Kettle M' in 'North'?").messages[1]["content"]
    )
    assert "Prices!C3\nC3 85.7" in open_conversation(ORDERS, '"Unit price" of "Kettle M"?').messages[1]["content"]
    assert "other sheets: Prices\nlint:\nwarning: F212 " in opening.messages[1]["content"]
    assert "sheet Prices" in open_conversation(ORDERS, "How many orders?").messages[1]["content"]


def test_a_sheet_is_not_named_by_a_longer_name_that_starts_like_it():
    analysis = analyze(book({"Costs": {"A1:A900": 1}, "Costs 2024": {"A1:A900": 2}}))
    opening = open_conversation(analysis, 'What is on sheet "Costs 2024"?').messages[1]["content"]
    assert opening.startswith("sheet 'Costs 2024'\n")
    assert "other sheets: Costs\n" in opening


def test_many_findings_are_counted_in_the_opening():
    overwritten = {f"B{row}": 7 for row in range(50, 850, 50)}
    analysis = analyze(book({"S": {"A1:A900": 3, "B1:B900": "=A1*2", **overwritten}}))
    opening = open_conversation(analysis, "What is wrong?").messages[1]["content"]
    assert "\nlint finds 16 constant-over-formula\n" in opening
    assert call(TOOLS, analysis, "lint", {}).text.endswith("\nothers: 4 constant-over-formula")


def test_the_opening_holds_nothing_of_a_hidden_sheet():
    analysis = analyze(book({"S": {"A1": 1}, "Pay": {"A1": "Zebulon"}}, hidden=["Pay"], names={"Who": "Pay!$A$1"}))
    opening = open_conversation(analysis, "Is 'zebulon' in Pay!A1?")
    assert "Zebulon" not in str(opening.messages)
    assert "found" not in opening.messages[1]["content"]
    assert opening.tools


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (calls("read", '{"ranges": ['), "not JSON"),
        (calls("delete", "{}"), "no tool 'delete'"),
        (calls(None, None), "no tool"),
        (calls("read", {"ranges": ["Prices!C2"]}), "44.1"),
        (says(None), "empty"),
    ],
)
def test_a_malformed_turn_is_answered(step, said):
    answer, (_, second) = asked(step, says("done"))
    assert said in heard(second)
    assert answer.text == "done"
    assert all(
        isinstance(json.loads(made["function"]["arguments"]), dict)
        for made in second["messages"][2].get("tool_calls", ())
    )


def test_rate_limits_and_time_outs_are_retried():
    answer, _ = asked((429, {"error": {"message": "slow down"}}), SILENCE, says("done"), timeout=1)
    assert (answer.text, answer.usage.turns) == ("done", 1)


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ((429, {"error": {"message": "slow down"}}), "answered 429: slow down"),
        ((401, {"error": {"message": "bad key sk-mine"}}), r"answered 401: bad key \[key\]"),
        ((307, ""), "answered 307"),
        ((200, "<html>\nhello"), "no chat completion: <html> hello"),
        ((200, {"choices": []}), "no chat completion"),
        (SILENCE, "did not answer in time"),
    ],
)
def test_a_failing_endpoint_is_named(step, said):
    with scripted(step) as server, pytest.raises(AskError, match=said):
        ask(
            ORDERS, "?", Endpoint("m", url=server.url, key="sk-mine", retries=0, timeout=0.2 if step == SILENCE else 60)
        )


def test_the_cap_on_turns():
    answer, requests = asked(READ, max_turns=3)
    assert (answer.text, answer.ok, len(requests), answer.usage.cells) == (None, False, 3, 7)
    assert "last turn" in heard(requests[-1])


def test_the_cap_on_tokens():
    answer, requests = asked(READ, max_tokens=5000)
    assert "5000 tokens" in answer.stopped
    assert 0 < answer.usage.tokens_sent + answer.usage.tokens_received <= 5000
    assert all(request["max_completion_tokens"] < 5000 for request in requests)
    assert asked(READ, max_tokens=50)[1] == []


def test_a_reply_that_was_cut_is_no_whole_answer():
    assert not asked(says("The total is 9", "length"))[0].ok


def test_a_faulty_formula_goes_back_to_the_model():
    answer, (_, second) = asked(says("Orders!G2:G301 =B2*D2"), says("Use\n`Orders!G2:G301 =F2*0.2`"))
    assert "#VALUE!" in heard(second)
    assert [(verdict.formula, verdict.ok) for verdict in answer.checks] == [("=F2*0.2", True)]


@pytest.mark.parametrize("text", ["Orders!G2:G301 =B2*D2", "=SUM(F2:F301)", "Orders!G2 =SUM(F2"])
def test_a_formula_that_the_model_stands_by_is_marked(text):
    with scripted(says(text)) as server:
        result = command(server)
    assert (result.exit_code, len(server.requests)) == (1, 2)
    assert "check FAILED" in result.stdout


def test_proposals_are_told_from_prose():
    text = "Net = Qty * Price\n=====\nF2 = 607.2\n```\n'My ''s'!A1:A2 =B1&\" x\"\n```\n- **S!C1**: `{=SUM(A1:A2)}`"
    assert proposals(text) == [("'My ''s'!A1:A2", '=B1&" x"'), ("S!C1", "{=SUM(A1:A2)}")]


def test_credentials_in_the_environment_go_nowhere_unless_named(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer ambient\nX-Key: ambient")
    monkeypatch.setenv("LOCAL_KEY", "local")
    with scripted(says("ok")) as server:
        assert command(server).exit_code == command(server, "--key-env", "LOCAL_KEY").exit_code == 0
    assert [headers.get("authorization") for headers in server.headers] == [None, "Bearer local"]
    assert "ambient" not in str(server.headers)


def test_nothing_is_sent_until_a_model_and_a_destination_are_named(monkeypatch):
    for name in ("SHEETLATTICE_MODEL", "SHEETLATTICE_ENDPOINT", "UNSET_KEY"):
        monkeypatch.delenv(name, raising=False)
    with scripted(says("ok")) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "ambient")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        there = ["--endpoint", server.url]
        for options in (["--model", "m"], there, ["--model", "m", *there, "--key-env", "UNSET_KEY"]):
            assert CliRunner().invoke(main, ["ask", str(PATH), "?", *options]).exit_code == 2
        with pytest.raises(AskError, match="nothing is sent"):
            Endpoint("m")
    assert server.requests == []


def test_the_command_reports_what_was_sent():
    with scripted(READ, says("It is \x1b[2J44.1")) as server:
        result = command(server)
        as_json = json.loads(command(server, "--format", "json").stdout)
    assert result.stdout == "It is \\x1b[2J44.1\n"
    assert "4 cells in 2 turns" in result.stderr
    assert (as_json["version"], as_json["usage"]["turns"]) == (1, 1)
