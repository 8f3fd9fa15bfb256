"""The zip archive of an Office file: its parts, and the relationships that lead from one to another."""

from __future__ import annotations

import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from threading import Lock
from typing import IO, NamedTuple, TypeVar
from urllib.parse import unquote

from . import limits
from .errors import WorkbookError
from .markup import Element, parse

Argument = TypeVar("Argument")
Result = TypeVar("Result")

CHUNK_BYTES = 1 << 20
"""How much is inflated at a time: enough to hide the cost of a NumPy call, little enough to stay in the cache."""

TREE_CHUNK_BYTES = 1 << 16
"""Small, so that a tree that is wanted only up to some element stops soon after it."""

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, OverflowError)
_ENCRYPTED_FLAG = 1

ENCRYPTED = "the file is encrypted: save a copy without the password"


class Relationship(NamedTuple):
    kind: str
    """The last word of its type, which is the same in transitional and strict files."""
    part: str


class Package:
    """Part names are compared without regard to case or the direction of slashes."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._archive = zipfile.ZipFile(file)
        except _ZIP_FAULTS:
            raise WorkbookError("the file is truncated or damaged: its zip directory cannot be read") from None
        self._parts = {_normal(info.filename): info for info in self._archive.infolist()}
        self._inflated = 0
        self._lock = Lock()  # in some versions, `zipfile` loses its place if one thread opens an entry as another reads

    def __contains__(self, part: str) -> bool:
        return part in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    @cached_property
    def main(self) -> str:
        """The part that the others hang from."""
        stated = [link.part for link in self.relationships().values() if link.kind == "officeDocument"]
        if not stated and "xl/workbook.xml" not in self:
            raise WorkbookError("not a workbook: it is a zip archive of something else")
        return stated[0] if stated else "xl/workbook.xml"

    def size(self, part: str) -> int:
        if part not in self._parts:
            raise WorkbookError(f"the file is damaged: its part {part!r} is missing")
        return self._parts[part].file_size

    def reserve(self, parts: Iterable[str]) -> None:
        """Count parts against the limit before reading them. `zipfile` never inflates past a declared size."""
        self._inflated += sum(map(self.size, parts))
        limits.check_size("the inflated workbook", self._inflated, limits.INFLATED_BYTES)

    def chunks(self, part: str, size: int | None = None) -> Iterator[bytes]:
        """The bytes of a part that has been reserved."""
        info = self._parts[part]
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise WorkbookError(ENCRYPTED)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise WorkbookError(f"the part {part!r} is compressed by a method that workbooks do not use")
        try:
            with self._alone(self._archive.open, info) as stream:
                while chunk := self._alone(stream.read, size or CHUNK_BYTES):
                    yield chunk
        except _ZIP_FAULTS:
            raise WorkbookError(f"the file is truncated or damaged: its part {part!r} cannot be inflated") from None

    def _alone(self, call: Callable[[Argument], Result], argument: Argument) -> Result:
        with self._lock:
            return call(argument)

    def read(self, part: str) -> bytes:
        limits.check_size(f"the part {part!r}", self.size(part), limits.PART_BYTES)
        return b"".join(self.chunks(part))

    def tree(self, part: str, until: str | None = None) -> Element:
        self.reserve([part])
        return parse(self.chunks(part, TREE_CHUNK_BYTES), part, until)

    def relationships(self, part: str = "") -> dict[str, Relationship]:
        """Where a part leads inside the package, by relationship id. The empty name is the package itself."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self:
            return {}
        return {
            link.get("Id", ""): Relationship(
                link.get("Type", "").rpartition("/")[2], self._resolve(folder, link.get("Target", ""))
            )
            for link in self.tree(listing).iterchildren("{*}Relationship")
            if link.get("TargetMode") != "External"
        }

    def _resolve(self, folder: str, target: str) -> str:
        target = target.replace("\\", "/")
        part = _normal(posixpath.join(folder, target))
        return _normal(target) if part not in self and _normal(target) in self else part


def _normal(name: str) -> str:
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
