"""The bytes of one entry of a zip archive.

`zipfile` reads the archive's directory. The entries are inflated here, because zlib-ng does that and their checksums
in less than half the time, and `zipfile` cannot be given another inflater.
"""

from __future__ import annotations

import struct
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, cast

from zlib_ng import zlib_ng

_BAD_STREAM = cast(type[Exception], zlib_ng.error)  # its stub calls the class an instance
FAULTS = (zipfile.BadZipFile, _BAD_STREAM, struct.error, NotImplementedError, OSError, ValueError, OverflowError)
"""What reading a damaged archive raises."""

_HEADER = struct.Struct("<4s22xHH")
"""What stands before an entry: a signature, and the lengths of the two fields that follow (APPNOTE.TXT, 4.3.7)."""
_SIGNATURE = b"PK\3\4"


def entry_chunks(file: IO[bytes], entry: zipfile.ZipInfo, size: int) -> Iterator[bytes]:
    """A stored or deflated entry, at most `size` bytes at a time and never more in all than it declares."""
    stored = _stored(file, entry, size)
    length = checksum = 0
    for chunk in _inflated(stored, size) if entry.compress_type == zipfile.ZIP_DEFLATED else stored:
        length, checksum = length + len(chunk), zlib_ng.crc32(chunk, checksum)
        if length >= entry.file_size and (length, checksum) != (entry.file_size, entry.CRC):
            break  # before the last chunk is given out, for whoever reads it may ask for no more
        yield chunk
    if length > entry.file_size or checksum != entry.CRC:
        raise zipfile.BadZipFile("the entry is not what the directory says")


def _stored(file: IO[bytes], entry: zipfile.ZipInfo, size: int) -> Iterator[bytes]:
    file.seek(entry.header_offset)
    signature, *fields = _HEADER.unpack(file.read(_HEADER.size))
    if signature != _SIGNATURE:
        raise zipfile.BadZipFile("the entry is not where the directory says")
    start = entry.header_offset + _HEADER.size + sum(fields)
    end = start + entry.compress_size
    for offset in range(start, end, size):
        file.seek(offset)  # another entry may have been read meanwhile
        if not (block := file.read(min(size, end - offset))):
            return
        yield block


def _inflated(blocks: Iterable[bytes], size: int) -> Iterator[bytes]:
    inflater = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS)
    for block in blocks:
        while not inflater.eof and (chunk := inflater.decompress(block, size)):
            yield chunk
            block = inflater.unconsumed_tail
