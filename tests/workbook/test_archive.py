"""An entry of a zip archive comes out as it went in, in bounded chunks, or is found to be damaged."""

import io
import random
import zipfile

import pytest
from sheetlattice.workbook.archive import FAULTS, entry_chunks

CONTENTS = {"empty": b"", "repetitive": b"<c/>" * 5000, "random": random.Random(0).randbytes(5000)}
METHODS = pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])


def archived(method):
    file = io.BytesIO(b"a self-extractor")
    with zipfile.ZipFile(file, "a", method) as archive:
        for name, content in CONTENTS.items():
            with archive.open(name, "w", force_zip64=True) as entry:  # which puts an extra field before the data
                entry.write(content)
    return file, zipfile.ZipFile(file)


@METHODS
@pytest.mark.parametrize("size", [1, 100, 5000, 1 << 20])
@pytest.mark.parametrize("name", CONTENTS)
def test_an_entry_is_read_whole_while_others_are_read(method, size, name):
    file, archive = archived(method)
    chunks = []
    for chunk in entry_chunks(file, archive.getinfo(name), size):
        chunks.append(chunk)
        file.seek(0)
    assert b"".join(chunks) == CONTENTS[name]
    assert all(0 < len(chunk) <= size for chunk in chunks)


@METHODS
@pytest.mark.parametrize(
    ("field", "change"),
    [("CRC", 1), ("file_size", -15_000), ("compress_size", -20), ("header_offset", 1), ("header_offset", 1 << 20)],
)
def test_an_entry_that_belies_the_directory_is_a_fault(method, field, change):
    file, archive = archived(method)
    entry = archive.getinfo("repetitive")
    setattr(entry, field, getattr(entry, field) + change)
    given = bytearray()
    with pytest.raises(FAULTS):
        for chunk in entry_chunks(file, entry, 1000):
            given += chunk
    assert len(given) <= entry.file_size
