"""From whatever the caller passed to an xlsx package. The format is told from the content: an extension can lie."""

from __future__ import annotations

import io
import os
import struct
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, TYPE_CHECKING, TypeAlias, cast

from . import limits
from .errors import WorkbookError
from .package import ENCRYPTED, Package

if TYPE_CHECKING:
    import openpyxl

WorkbookSource: TypeAlias = "str | os.PathLike[str] | bytes | IO[bytes] | openpyxl.Workbook"

_ZIP = b"PK"
_OPEN_DOCUMENT_SHEET = b"application/vnd.oasis.opendocument.spreadsheet"

# The header of a compound file. It lists the first 109 sectors of the allocation table, which cover 7 MB.
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_HEADER_BYTES = 512
_SECTOR_SHIFT = 30
_TABLE_SECTORS = "<76x109i"
_FREE = b"\xff\0"


@contextmanager
def open_package(source: WorkbookSource) -> Iterator[Package]:
    with ExitStack() as stack:
        try:
            package = _package(_file(source, stack))
        except OSError as error:
            raise WorkbookError(f"cannot read the file: {error.strerror or error}") from None
        yield package


def _file(source: WorkbookSource, stack: ExitStack) -> IO[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if "openpyxl" in sys.modules and isinstance(source, sys.modules["openpyxl"].Workbook):
        return _saved(source)
    if isinstance(source, str | os.PathLike):
        try:
            source = stack.enter_context(open(source, "rb"))  # noqa: SIM115
        except FileNotFoundError:
            raise WorkbookError(f"no such file: {os.fspath(cast(str, source))!r}") from None
        except ValueError as error:
            raise WorkbookError(f"not a path: {error}") from None
    if isinstance(source, io.TextIOBase):
        raise WorkbookError('the file is open as text: open it with mode "rb"')
    if not hasattr(source, "read"):
        raise WorkbookError(f"expected a path, bytes, a file or an openpyxl workbook, not {type(source).__name__}")
    file = cast(IO[bytes], source)
    if getattr(file, "closed", False):
        raise WorkbookError("the file is closed")
    return file if hasattr(file, "seekable") and file.seekable() else io.BytesIO(_whole(file))


def _whole(file: IO[bytes]) -> bytes:
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        limits.check_size("the file", len(data), limits.FILE_BYTES)
    return bytes(data)


def _saved(workbook: openpyxl.Workbook) -> IO[bytes]:
    """`Workbook.save` would change its argument: it stamps the time, and closes the files of images."""
    from openpyxl.writer.excel import ExcelWriter

    class Writer(ExcelWriter):
        def _write_images(self) -> None:
            pass

    if workbook.read_only or workbook.write_only:
        raise WorkbookError("a read-only or write-only openpyxl workbook cannot be read: pass its file")
    file = io.BytesIO()
    try:
        with zipfile.ZipFile(file, "w") as archive:
            Writer(workbook, archive).write_data()
    except (ValueError, TypeError, IndexError) as error:
        raise WorkbookError(f"openpyxl cannot save this workbook: {error}") from None
    return file


def _package(file: IO[bytes]) -> Package:
    file.seek(0)
    start = file.read(len(_COMPOUND_FILE))
    if not start:
        raise WorkbookError("the file is empty")
    if start == _COMPOUND_FILE:
        return _converted(file, _compound_format(file))
    if not start.startswith(_ZIP):
        raise WorkbookError("not a workbook: the content is not xlsx, xlsm, xlsb, xls or ods (is it CSV, HTML or XML?)")
    package = Package(file)
    if "mimetype" in package and package.read("mimetype").startswith(_OPEN_DOCUMENT_SHEET):
        if "meta-inf/manifest.xml" in package and b"encryption-data" in package.read("meta-inf/manifest.xml"):
            raise WorkbookError(ENCRYPTED)
        package.reserve(package)
        return _converted(file, "ods")
    if package.main.endswith(".bin"):
        package.reserve(package)
        return _converted(file, "xlsb")
    return package


def _compound_format(file: IO[bytes]) -> str:
    """An xls file, an encrypted xlsx file and a Word file are all compound files, with differently named streams."""
    file.seek(0)
    data = _whole(file)

    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in data

    if _is_cut_short(data):
        raise WorkbookError("the file is truncated: it ends before its last sector")
    if has_stream("EncryptedPackage"):
        raise WorkbookError(ENCRYPTED)
    if not any(map(has_stream, ("Workbook", "WORKBOOK", "workbook", "Book", "BOOK"))):
        raise WorkbookError("not a workbook: it is another kind of Office file")
    return "xls"


def _is_cut_short(data: bytes) -> bool:
    """Whether a compound file's allocation table uses sectors past its end. LibreOffice would read what is left."""
    if len(data) < _HEADER_BYTES:
        return True
    size = 4096 if data[_SECTOR_SHIFT] == 12 else 512
    sectors = (len(data) - 1) // size  # after the header; the last may be short
    for page, sector in enumerate(struct.unpack_from(_TABLE_SECTORS, data)):
        if sector >= 0:
            entries = data[(sector + 1) * size : (sector + 2) * size]
            if sector >= sectors or entries[max(4 * sectors - page * size, 0) :].strip(_FREE):
                return True
    return False


def _converted(file: IO[bytes], extension: str) -> Package:
    from .convert import to_xlsx  # subprocess and tempfile are slow to import, and few files need them

    file.seek(0)
    return Package(io.BytesIO(to_xlsx(_whole(file), extension)))
