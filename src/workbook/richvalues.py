"""Newer errors such as `#SPILL!`, which a file saves as `#VALUE!` with a `vm` that leads to the real one."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from ..formula.errors import ErrorValue
from .markup import integer
from .package import Package

# By `errorType`, which is one less than what ERROR.TYPE returns.
_ERRORS = {
    "4": ErrorValue.NAME,
    "8": ErrorValue.SPILL,
    "9": ErrorValue.CONNECT,
    "10": ErrorValue.BLOCKED,
    "11": ErrorValue.UNKNOWN,
    "12": ErrorValue.FIELD,
    "13": ErrorValue.CALC,
    "14": ErrorValue.BUSY,
    "17": ErrorValue.BUSY,
    "18": ErrorValue.EXTERNAL,
    "19": ErrorValue.TIMEOUT,
}


def rich_errors(package: Package, parts: Mapping[str, str]) -> dict[int, ErrorValue]:
    """The error for each `vm` that stands for one. `parts` are the workbook's, by kind."""
    kinds = "sheetMetadata", "rdRichValue", "rdRichValueStructure"
    if not all(kind in parts for kind in kinds):
        return {}
    metadata, values, structures = (package.tree(parts[kind]) for kind in kinds)
    blocks = metadata.findall("{*}futureMetadata[@name='XLRICHVALUE']/{*}bk")
    records = values.findall("{*}rv")
    keys = [[key.get("n") for key in structure] for structure in structures]
    errors = {}
    for number, entry in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk"), 1):
        with suppress(LookupError):
            record = records[integer(blocks[integer(entry.find("{*}rc"), "v")].find(".//{*}rvb"), "i")]
            fields = dict(zip(keys[integer(record, "s")], (field.text or "" for field in record), strict=False))
            errors[number] = _ERRORS.get(fields["errorType"], ErrorValue.VALUE)
    return errors
