"""The workbooks in a folder, each distinct content once."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = {".xlsx", ".xlsm", ".xltx", ".xltm", ".xlam", ".xlsb", ".xls", ".ods"}

_COMPANIONS = "~$", "._"
"""Excel's lock files and macOS's resource forks, which are named after a workbook and are not one."""


@dataclass
class Content:
    size: int
    paths: list[str] = field(default_factory=list)
    """From the folder, with forward slashes."""


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.contents: dict[str, Content] = {}
        """By SHA-256."""
        self.unopened: dict[str, str] = {}
        """The cause, by path, for files and subfolders."""

    def listing(self) -> Iterator[Path]:
        for parent, _, names in os.walk(self.root, onerror=lambda error: self._note(Path(error.filename), error)):
            paths = (Path(parent, name) for name in names if not name.startswith(_COMPANIONS))
            yield from (path for path in paths if path.suffix.lower() in SUFFIXES)

    def add(self, path: Path) -> None:
        try:
            if path.exists() and not path.is_file():
                raise OSError("not a regular file")
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
                self.contents.setdefault(digest, Content(file.tell())).paths.append(self._name(path))
        except OSError as error:
            self._note(path, error)

    def read(self, digest: str) -> bytes | None:
        """None, with the cause noted, where every file of this content has changed or gone since it was hashed."""
        paths = self.contents[digest].paths
        while paths:
            try:
                data = (self.root / paths[0]).read_bytes()
                if hashlib.sha256(data).hexdigest() != digest:
                    raise OSError("changed during the run")
                return data
            except OSError as error:
                self._note(self.root / paths.pop(0), error)
        return None

    def _note(self, path: Path, error: OSError) -> None:
        self.unopened[self._name(path)] = error.strerror or str(error)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()
