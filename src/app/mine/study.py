"""The SQLite file. A workbook's rows go in as one transaction, so a run that is killed leaves only whole workbooks."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from ...smells import all_rules
from .records import Records, Row

SCHEMA_VERSION = 1

APPLICATION_ID = int.from_bytes(b"ShLt")
"""SQLite's mark for a file format, by which a study is told from a database that must be left alone."""

LOCK_SECONDS = 60
"""How long to wait for somebody who is querying the study while it grows."""


class StudyError(Exception):
    """A run cannot start or go on. The message names the cause."""


@contextmanager
def open_study(path: Path) -> Iterator[Study]:
    """A new study, or one to carry on with."""
    try:
        with closing(sqlite3.connect(path.absolute(), timeout=LOCK_SECONDS)) as connection:
            yield Study(connection, path)
    except sqlite3.IntegrityError as error:
        raise StudyError(f"cannot write {path}: is another run writing it too? ({error})") from None
    except sqlite3.Error as error:
        raise StudyError(f"cannot write {path}: {error}") from None


class Study:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        ours = SCHEMA_VERSION, version("sheetlattice"), " ".join(sorted(all_rules()))
        if self._number("PRAGMA page_count") == 0 and not path.stat().st_size:
            schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
            with connection:
                connection.executescript(f"BEGIN; PRAGMA application_id = {APPLICATION_ID}; {schema}")
                connection.execute("INSERT INTO study VALUES (?, ?, ?)", ours)
        if self._number("PRAGMA application_id") != APPLICATION_ID:
            raise StudyError(f"{path} exists and is not a study; choose another output")
        if connection.execute("SELECT * FROM study").fetchone() != ours:
            raise StudyError(f"{path} was made by another version, or with other rules; choose another output")

    def _number(self, query: str) -> int:
        return int(self._connection.execute(query).fetchone()[0])

    def workbooks(self) -> set[str]:
        return {workbook for (workbook,) in self._connection.execute("SELECT workbook FROM workbooks")}

    def statuses(self) -> dict[str, int]:
        """How many workbooks have each. A file that could not be opened counts as one."""
        counts = dict(self._connection.execute("SELECT status, count(*) FROM workbooks GROUP BY 1 ORDER BY 2 DESC, 1"))
        unopened = self._number("SELECT count(*) FROM files WHERE workbook IS NULL")
        return counts | ({"unopened": unopened} if unopened else {})

    def forget(self, retried: Iterable[str]) -> None:
        """Drop the rows of what is to be tried again: files that could not be opened, and these where they failed."""
        failed = self._connection.execute("SELECT workbook FROM workbooks WHERE status != 'ok'").fetchall()
        chosen = {(workbook,) for workbook in retried}.intersection(failed)
        with self._connection:
            self._connection.execute("DELETE FROM files WHERE workbook IS NULL")
            for table in ("files", "workbooks"):
                self._connection.executemany(f"DELETE FROM {table} WHERE workbook = ?", chosen)

    def add_files(self, rows: Iterable[Row]) -> None:
        with self._connection:
            self._insert("INSERT OR IGNORE", "files", list(rows))

    def add_workbook(self, workbook: str, size: int, paths: Iterable[str], records: Records) -> None:
        with self._connection:
            for table, rows in records.items():
                own: Row = {"workbook": workbook, "bytes": size} if table == "workbooks" else {"workbook": workbook}
                self._insert("INSERT", table, [own | row for row in rows])
            self._insert("INSERT", "files", [{"path": path, "workbook": workbook} for path in paths])

    def _insert(self, verb: str, table: str, rows: list[Row]) -> None:
        if rows:
            statement = f"{verb} INTO {table} ({', '.join(rows[0])}) VALUES ({', '.join('?' * len(rows[0]))})"
            self._connection.executemany(statement, [list(map(_storable, row.values())) for row in rows])


def _storable(value: str | float | None) -> str | float | None:
    """A file's name or a cell's text may hold half a surrogate pair, which UTF-8 cannot."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
