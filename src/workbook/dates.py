"""Excel's two date systems, and the ISO 8601 text that strict files store in place of serial numbers."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

_DURATION = re.compile(r"P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
_TIME = re.compile(r"T?(\d+):(\d+)(?::(\d+(?:\.\d+)?))?Z?")
_DAY = timedelta(days=1)

LEAP_DAY = 60
"""The serial of 29 February 1900, a day that never was but that Excel counts."""


def epoch(date1904: bool) -> datetime:
    """What serial numbers count from, except for those up to `LEAP_DAY` in the 1900 system."""
    return datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)


def moment_of(serial: float, date1904: bool) -> datetime:
    """To the second. The calendar has no `LEAP_DAY`, so that comes out as 28 February."""
    early = serial < LEAP_DAY and not date1904
    return epoch(date1904) + timedelta(early, round(serial * _DAY.total_seconds()))


def iso_serial(text: str, date1904: bool) -> float | None:
    """The serial number of a date, time or duration, or None if the text is none of them."""
    try:
        if span := _DURATION.fullmatch(text) or _TIME.fullmatch(text):
            *days, hours, minutes, seconds = (float(part or 0) for part in span.groups())
            return timedelta(sum(days), seconds, minutes=minutes, hours=hours) / _DAY
        if text.startswith("1900-02-29"):
            return LEAP_DAY + (iso_serial(text[10:], date1904) or 0)
        moment = datetime.fromisoformat(text).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
    serial = (moment - epoch(date1904)) / _DAY
    return serial - 1 if 1 <= serial < LEAP_DAY + 1 and not date1904 else serial
