"""The workbooks that a client may reach, their cached analyses, and the tools bound to them."""

from __future__ import annotations

import hashlib
import os
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ... import Analysis, analyze
from ...serialize.display import quoted
from ...workbook import limits
from ..mine.folder import SUFFIXES
from ..tools import DIFF, TOOLS, Parameter, Reply, Tool, ToolError

MOST_BOOKS = 8
MOST_CELLS = 5_000_000
"""The cache holds so many analyses, and so many cells in them all. The newest stays whatever its size."""

MOST_LISTED = 100


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve(strict=True)
        self._cache: OrderedDict[Path, tuple[bytes, Analysis]] = OrderedDict()

    def books(self) -> Iterator[str]:
        """Paths from the root. Folders whose names start with a dot, and Excel's lock files, are passed over."""
        for parent, folders, files in os.walk(self.root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for path in (Path(parent, name) for name in sorted(files) if not name.startswith(("~$", "."))):
                if self._resolved(path):
                    yield path.relative_to(self.root).as_posix()

    def open(self, book: str) -> Analysis:
        """A change is told by the file's content, because a copy can keep both its size and its time."""
        path = self._resolved(self.root / book)
        if path is None:  # one message whatever the cause, so that it tells nothing of what lies outside
            raise ToolError(f"the folder has no workbook {book!r}; the books tool lists them")
        try:
            limits.check_size("the file", path.stat().st_size, limits.FILE_BYTES)
            content = path.read_bytes()
        except OSError as error:
            raise ToolError(f"cannot read {book!r}: {error.strerror}") from None
        digest = hashlib.sha256(content).digest()
        kept = self._cache.pop(path, None)
        analysis = kept[1] if kept and kept[0] == digest else analyze(content)
        self._cache[path] = digest, analysis
        while len(self._cache) > MOST_BOOKS or (len(self._cache) > 1 and self._cells() > MOST_CELLS):
            self._cache.popitem(last=False)
        return analysis

    def _resolved(self, path: Path) -> Path | None:
        """Where a path really leads, if that is a workbook inside the folder."""
        if path.drive != self.root.drive:  # on Windows, merely resolving a network path would connect to its host
            return None
        try:
            real = path.resolve(strict=True)
            return (
                real if real.is_relative_to(self.root) and real.suffix.lower() in SUFFIXES and real.is_file() else None
            )
        except (OSError, ValueError, RuntimeError):
            return None

    def _cells(self) -> int:
        return sum(len(sheet) for _, analysis in self._cache.values() for sheet in analysis.model.workbook.sheets)


def _books(folder: Folder, containing: str = "") -> Reply:
    found = list(islice((book for book in folder.books() if containing.casefold() in book.casefold()), MOST_LISTED + 1))
    lines = [*map(quoted, found[:MOST_LISTED]), *["more; narrow with containing"] * (len(found) > MOST_LISTED)]
    return Reply("\n".join(lines) or "no workbooks")


def _on_named_book(tool: Tool) -> Tool:
    def run(folder: Folder, book: str, **arguments: Any) -> Reply:
        if tool is DIFF:
            arguments["new"] = folder.open(arguments["new"])
        return tool.run(folder.open(book), **arguments)

    return replace(tool, parameters=(Parameter("book", required=True), *tool.parameters), run=run)


FOLDER_TOOLS = (
    Tool("books", "List the workbooks", (Parameter("containing"),), _books),
    *map(_on_named_book, (*TOOLS, DIFF)),
)
"""They work on a `Folder`."""
