import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from books import book
from click.testing import CliRunner
from sheetlattice.app.cli import BadInput, main
from sheetlattice.app.commands import summary
from sheetlattice.app.output import replacing, write_file

ORDERS = Path(__file__).parents[2] / "examples" / "orders.xlsx"
PROGRAM = [sys.executable, "-m", "sheetlattice"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_summary_read_and_graph():
    assert "=D2*E2" in run("summary", ORDERS, "--notation", "a1", "--sheet", "Orders").stdout
    assert len(json.loads(run("summary", ORDERS, "--format", "json").stdout)["sheets"]) == 2
    assert "F212 500" in run("read", ORDERS, "Orders!F212").stdout
    assert run("graph", ORDERS, "--format", "dot").stdout.startswith("digraph")


@pytest.mark.parametrize("content", [None, b"", b"a,b\n1,2\n", ORDERS.read_bytes()[:3000]], ids=range(4))
def test_a_bad_file_gets_one_line_and_exit_2(tmp_path, content):
    path = tmp_path / "book.xlsx"
    if content is not None:
        path.write_bytes(content)
    result = run("summary", path)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("arguments", [("summary", ORDERS, "--sheet", "Nope"), ("read", ORDERS, "Nope!A1")])
def test_a_wrong_sheet_is_answered_with_the_right_ones(arguments):
    result = run(*arguments)
    assert result.exit_code == 2
    assert "'Orders', 'Prices'" in result.stderr


def test_ctrl_c_ends_quietly(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(summary, "open_book", interrupt)
    result = run("summary", ORDERS)
    assert (result.exit_code, result.output) == (130, "")


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*PROGRAM, "summary", ORDERS], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_output_is_the_same_whatever_the_encoding_and_hash_seed(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(book({"売上": {"A1": "Größe", "A2:A60": list("αβγ" * 20)[:59], "B2:B60": "=A2"}}))
    outputs = {
        subprocess.check_output(
            [*PROGRAM, "summary", path], env=os.environ | {"PYTHONIOENCODING": encoding, "PYTHONHASHSEED": seed}
        )
        for encoding, seed in (("ascii", "1"), ("cp1252", "2"))
    }
    assert len(outputs) == 1
    assert "売上" in outputs.pop().decode()


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    path = tmp_path / "out.txt"
    write_file(path, "old", inputs=[])
    with pytest.raises(KeyboardInterrupt), replacing(path, inputs=[]) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_an_input_is_not_written_over_under_another_name(tmp_path):
    source, link = tmp_path / "book.xlsx", tmp_path / "link.xlsx"
    source.write_text("precious")
    link.hardlink_to(source)
    for path, cause in ((link, "is an input"), (tmp_path, "not a regular file"), (tmp_path / "no" / "x", "cannot")):
        with pytest.raises(BadInput, match=cause):
            write_file(path, "new", inputs=[source])
    assert source.read_text() == "precious"
