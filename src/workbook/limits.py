"""The sizes past which a file is refused. Each is well above what people save, and bounds time and memory."""

from .errors import WorkbookError

INFLATED_BYTES = 4 << 30
"""All the XML that is read. A full sheet of 1,048,576 rows by 12 columns is about 0.6 GiB."""

FILE_BYTES = 1 << 30
"""A file that is held in memory because it comes from a pipe or needs converting."""

PART_BYTES = 256 << 20
PART_TAGS = 5_000_000
"""XML held as a tree: names, styles, a table, a sheet's layout. Badly bloated styles have half a million tags."""

ROW_BYTES = 32 << 20
"""One row or one shared string, which is scanned whole. A row of 16,384 long formulas is a few MiB."""

CELLS = 50_000_000
"""Non-empty cells, members of array formulas included: four full sheets of 12 columns, at 25 bytes a cell."""

BLOCKS = 2_000_000
"""Rectangles of one formula, and so also different formulas. Each costs some kilobytes; a large model has 12,000."""

CONVERSION_SECONDS = 300
"""LibreOffice's time for one file. A full xls sheet takes it well under a minute."""


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise WorkbookError(f"too large: {what} exceeds the limit of {limit >> 20:,} MiB")


def check_tags(part: str, count: int) -> None:
    if count > PART_TAGS:
        raise WorkbookError(f"too large: the part {part!r} exceeds the limit of {PART_TAGS:,} tags outside its cells")


def check_blocks(count: int) -> None:
    if count > BLOCKS:
        raise WorkbookError(f"too large: the workbook exceeds the limit of {BLOCKS:,} blocks of formulas")


def check_cells(count: int) -> None:
    if count > CELLS:
        raise WorkbookError(f"too large: the workbook exceeds the limit of {CELLS:,} cells")
