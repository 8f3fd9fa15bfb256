"""A folder as a study: its rows, its failures, resuming, and the same job on a cluster."""

import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas
import pytest
import shapes
from books import book
from click.testing import CliRunner
from distributed import LocalCluster
from sheetlattice.app.cli import main
from sheetlattice.app.mine import Limits, mine, records, workers
from sheetlattice.app.mine.folder import Folder

TABLES = "study", "files", "workbooks", "patterns", "calls", "tables", "findings"
OTHERS = 40


def orders(title):
    cells = {
        "A1": [[title, "Qty", "Net"], *([f"item {n}", n] for n in range(1, 21))],
        "C2:C21": "=IF(B2>0,ROUND(B2,0)+ROUND(B2,1),0)",
        "C9": 500,
    }
    return book({"Orders": cells})


def query(study, text):
    with closing(sqlite3.connect(study)) as connection:
        return connection.execute(text).fetchall()


def rows(study):
    return {table: sorted(query(study, f"SELECT * FROM {table}"), key=repr) for table in TABLES}


def run(*arguments):
    return CliRunner().invoke(main, ["mine", *map(str, arguments)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("books")
    (root / "more").mkdir()
    for name in ("orders.xlsx", "more/it's a copy.XLSX"):
        (root / name).write_bytes(orders("Item"))
    for number in range(OTHERS):
        (root / f"more/{number}.xlsx").write_bytes(orders(f"Item {number}"))
    for name in ("broken.xlsx", "~$orders.xlsx", "notes.txt"):
        (root / name).write_text("no workbook")
    (root / "dangling.xlsx").symlink_to("nowhere")
    return root


@pytest.fixture(scope="module")
def study(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "study.sqlite"
    result = run(folder, "-o", path)
    assert result.stdout == "44 files, 42 new workbooks; the study has 41 ok, 1 unreadable, 1 unopened\n"
    return path


def of_orders(study, columns, table):
    return query(study, f"SELECT {columns} FROM {table} JOIN files USING (workbook) WHERE path = 'orders.xlsx'")


def test_the_rows_of_a_workbook(study):
    assert of_orders(study, "status, cells, formulas, patterns, blocks", "workbooks") == [("ok", 63, 19, 1, 2)]
    assert of_orders(study, "address, cells, functions", "patterns") == [("C2", 19, "IF ROUND")]
    assert of_orders(study, "operations, refs, conditionals, depth", "patterns") == [(5, 1, 1, 3)]
    assert sorted(of_orders(study, "name, calls", "calls")) == [("IF", 1), ("ROUND", 2)]
    assert of_orders(study, "address, header_rows", "tables") == [("A1:C21", 1)]
    assert ("C9", "constant-over-formula") in of_orders(study, "address, rule", "findings")
    assert query(study, "PRAGMA foreign_key_check") == []


def test_a_duplicate_is_one_workbook_with_two_paths(study):
    copies = query(study, "SELECT min(path), max(path) FROM files GROUP BY workbook HAVING count(*) > 1")
    assert copies == [("more/it's a copy.XLSX", "orders.xlsx")]


def test_a_failure_is_one_row_with_its_cause(study):
    ((path, cause),) = query(
        study, "SELECT path, w.cause FROM files JOIN workbooks w USING (workbook) WHERE status != 'ok'"
    )
    assert (path, cause.startswith("not a workbook")) == ("broken.xlsx", True)
    assert query(study, "SELECT path, cause > '' FROM files WHERE workbook IS NULL") == [("dangling.xlsx", 1)]


def test_a_fault_in_the_analysis_is_a_row(monkeypatch):
    monkeypatch.setattr(records, "analyze", lambda data: 1 / 0)
    assert records.describe(b"") == {
        "workbooks": [{"status": "failed", "cause": "ZeroDivisionError: division by zero"}]
    }


def test_a_workbook_past_a_limit_is_a_row_until_it_is_retried(tmp_path):
    (tmp_path / "long.xlsx").write_bytes(shapes.chain(3000))
    path = tmp_path / "study.sqlite"
    assert mine(tmp_path, path, limits=Limits(seconds=0.001)).statuses == {"timeout": 1}
    assert mine(tmp_path, path).statuses == {"timeout": 1}
    assert mine(tmp_path, path, limits=Limits(megabytes=1), retry=True).statuses == {"memory": 1}
    assert mine(tmp_path, path, retry=True).statuses == {"ok": 1}


def test_a_file_that_changes_after_hashing_is_not_stored_under_the_old_hash(tmp_path):
    (path := tmp_path / "a.xlsx").write_text("one")
    (found := Folder(tmp_path)).add(path)
    path.write_text("two")
    assert ([found.read(key) for key in found.contents], found.unopened) == (
        [None],
        {"a.xlsx": "changed during the run"},
    )


def test_a_second_run_adds_nothing(folder, study):
    before = rows(study)
    assert mine(folder, study).analysed == 0
    assert rows(study) == before


KILLED = """
import os, sys
from sheetlattice.app.mine import mine, study

def insert(self, verb, table, rows, insert=study.Study._insert):
    insert(self, verb, table, rows)
    if table == "findings" and len(self.workbooks()) == 11:
        print("midway", flush=True)
        sys.stdin.read()

study.Study._insert = insert
mine(*sys.argv[1:], jobs=1)
"""


def test_killed_inside_a_transaction_and_resumed_it_gives_the_same_rows(folder, study, tmp_path):
    path = tmp_path / "killed.sqlite"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", KILLED, folder, path], **pipes) as process:
        assert process.stdout.readline().strip() == b"midway"
        process.kill()
    assert mine(folder, path, jobs=1).analysed == 42 - 10
    assert rows(path) == rows(study)


def test_a_cluster_gives_the_same_rows(folder, study, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **options) as cluster:
        result = run(folder, "-o", tmp_path / "cluster.sqlite", "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 0, result.output
    assert rows(tmp_path / "cluster.sqlite") == rows(study)


def test_a_scheduler_that_does_not_answer(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        result = run(folder, "-o", tmp_path / "s.sqlite", "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert (result.exit_code, "cannot reach a Dask scheduler" in result.stderr) == (2, True)


def test_every_column_has_one_type_and_is_documented(study):
    page = (Path(__file__).parents[2] / "docs/mining.md").read_text(encoding="utf-8")
    for table in TABLES:
        section = re.search(rf"### `{table}`(.*?)\n##", page, re.DOTALL)[1]
        with closing(sqlite3.connect(study)) as connection:
            frame = pandas.read_sql(f"SELECT * FROM {table}", connection)
        assert len(frame)
        for _, column, declared, *_ in query(study, f"PRAGMA table_info({table})"):
            assert set(query(study, f"SELECT typeof({column}) FROM {table}")) <= {(declared.lower(),), ("null",)}
            assert f"`{column}`" in section or column == "workbook"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA application_id = 0", "is not a study"), ("UPDATE study SET schema_version = 0", "another version")],
)
def test_another_database_is_left_alone(folder, study, tmp_path, statement, cause):
    (path := tmp_path / "other.sqlite").write_bytes(study.read_bytes())
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)
    before, result = path.read_bytes(), run(folder, "-o", path)
    assert (result.exit_code, cause in result.stderr, path.read_bytes()) == (2, True, before)


@pytest.mark.parametrize(
    ("source", "output", "cause"),
    [
        ("missing", "s.sqlite", "is not a folder"),
        (".", "orders.xlsx", "a workbook's name"),
        (".", "notes.txt", "not a database"),
        (".", "missing/s.sqlite", "unable to open"),
    ],
)
def test_bad_input_is_one_line(folder, source, output, cause):
    result = run(folder / source, "-o", folder / output)
    assert (result.exit_code, result.stderr.count("\n"), cause in result.stderr) == (2, 1, True)
    assert (folder / "notes.txt").read_text() == "no workbook"
