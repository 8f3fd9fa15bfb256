"""Rules for dates and times. Each is told whether serial numbers count from 1904."""

from __future__ import annotations

import math
from datetime import date, datetime, timedelta
from functools import partial

from ....workbook.dates import epoch
from ... import interval
from ... import kinds as k
from ... import value as v
from ...cells import Cells
from ...coercion import spelled
from ...interval import Interval
from ...value import Value
from ..table import rule
from .results import ONE, among, inside, risk, wholes

LAST_DAY = 2957003
"""The end of the year 9999 counted from 1904, and so a date in both systems."""

FIRST_SURE_DAY = 61
"""Before this, the 1900 system is a day out, because it has a 29 February."""

LARGEST_PART = 32767
"""DATE and TIME take their arguments as 16-bit numbers."""

_HALF_SECOND = 1e-5  # a time this near to midnight is rounded to the next day
_WEEK_STARTS = (1, 2, *range(11, 18))


def _are_dates(*serials: Interval) -> bool:
    return all(inside(serial, 0, LAST_DAY) for serial in serials)


def _calendar(date1904: bool, serial: Interval) -> tuple[date, date]:
    """The first and last day that some valid serial numbers can be."""
    first, last = math.floor(serial.low), min(math.floor(serial.high + _HALF_SECOND), LAST_DAY)
    last += last < FIRST_SURE_DAY
    return epoch(date1904) + timedelta(first), epoch(date1904) + timedelta(last)


def _start_of(date1904: bool, month: float) -> float:
    """The serial number on which a month starts, the months being counted from the year 0."""
    year, month = divmod(int(month), 12)
    if not 1900 <= year <= 9999:
        return math.copysign(math.inf, year - 1900)
    return (datetime(year, month + 1, 1) - epoch(date1904)).days


def _serials(low: float, high: float) -> Value | None:
    return wholes(low, high) if low >= FIRST_SURE_DAY and high <= LAST_DAY else None


@rule("DATE", dated=True)
def _date(date1904: bool, year: Interval, month: Interval, day: Interval) -> Value | None:
    year, month, day = map(interval.truncated, (year, month, day))
    if not inside(year, 1900, 9999) or max(month.magnitude, day.magnitude) >= LARGEST_PART:
        return None
    first = _start_of(date1904, year.low * 12 + month.low - 1 - (month.low <= 0))  # a negative fraction may round down
    last = _start_of(date1904, year.high * 12 + month.high - 1)
    return _serials(first + day.low - 1 - (day.low <= 0), last + day.high - 1) if first >= FIRST_SURE_DAY else None


@rule("EDATE", "EOMONTH", dated=True)
def _months_later(date1904: bool, start: Interval, months: Interval) -> Value | None:
    if not inside(start, FIRST_SURE_DAY, LAST_DAY):
        return None
    first, last = (day.year * 12 + day.month - 1 for day in _calendar(date1904, start))
    low, high = first + math.floor(months.low), last + interval.truncated(months).high
    return _serials(_start_of(date1904, low), _start_of(date1904, high + 1) - 1)


@rule("YEAR", dated=True)
def _year(date1904: bool, serial: Interval) -> Value | None:
    if not _are_dates(serial):
        return None
    first, last = _calendar(date1904, serial)
    return wholes(max(first.year, 1900), max(last.year, 1900))


@rule("MONTH", dated=True)
def _month(date1904: bool, serial: Interval) -> Value | None:
    if not _are_dates(serial):
        return None
    first, last = _calendar(date1904, serial)
    return (
        wholes(first.month, last.month) if first.year == last.year and serial.low >= FIRST_SURE_DAY else wholes(1, 12)
    )


@rule("DAY")
def _day(serial: Interval) -> Value | None:
    """Serial 0 is 0 January."""
    return wholes(serial.low >= 1, 31) if _are_dates(serial) else None


def _part(low: int, high: int, serial: Interval) -> Value | None:
    return wholes(low, high) if _are_dates(serial) else None


rule("HOUR")(partial(_part, 0, 23))
rule("MINUTE", "SECOND")(partial(_part, 0, 59))
rule("ISOWEEKNUM")(partial(_part, 1, 53))


@rule("WEEKDAY")
def _weekday(serial: Interval, numbering: Interval = ONE) -> Value | None:
    if among(numbering, _WEEK_STARTS):
        return _part(1, 7, serial)
    return _part(0, 6 if among(numbering, [3]) else 7, serial) if among(numbering, (3, *_WEEK_STARTS)) else None


@rule("WEEKNUM")
def _week_number(serial: Interval, numbering: Interval = ONE) -> Value | None:
    return _part(0, 54, serial) if among(numbering, (21, *_WEEK_STARTS)) else None


@rule("TIME")
def _time(*parts: Interval) -> Value | None:
    return v.number(interval.between(0.0, 1.0)) if all(inside(part, 0, LARGEST_PART) for part in parts) else None


def _farthest(start: Interval, end: Interval) -> int:
    """Days between two dates, at most, counting both."""
    return math.ceil(max(end.high - start.low, start.high - end.low)) + 2


@rule("DAYS")
def _days(end: Interval, start: Interval) -> Value | None:
    if not _are_dates(start, end):
        return None
    return wholes(math.floor(end.low) - math.ceil(start.high), math.ceil(end.high) - math.floor(start.low))


@rule("DAYS360")
def _days360(start: Interval, end: Interval, _european: Value = v.FALSE) -> Value | None:
    reach = _farthest(start, end) + 3 if _are_dates(start, end) else None  # February is filled out to 30 days
    return None if reach is None else wholes(-reach, reach)


@rule("YEARFRAC")
def _year_fraction(start: Interval, end: Interval, basis: Interval = interval.ZERO) -> Value | None:
    if not (_are_dates(start, end) and inside(basis, 0, 4)):
        return None
    return v.number(interval.between(0.0, (_farthest(start, end) + 3) / 360))


@rule("DATEDIF")
def _difference(start: Interval, end: Interval, unit: Value) -> Value | None:
    """The units that leave out years or months are known to give wrong answers, some of them negative."""
    units = spelled(unit)
    if not _are_dates(start, end) or units is None or not {text.lower() for text in units} <= _DAYS_IN.keys():
        return None
    days = [_DAYS_IN[text.lower()] for text in units]
    counts = (wholes(0, _farthest(start, end) // length) if length else wholes(-366, 366) for length in days)
    return v.join(v.join_all(counts), risk(start.high > end.low, k.NUM, "the start may be after the end"))


_DAYS_IN = {"y": 365, "m": 28, "d": 1, "ym": 0, "yd": 0, "md": 0}


def _plain(holidays: Cells | None) -> bool:
    value = holidays.value if holidays else v.BLANK
    return not value.kinds & (k.TEXT | k.BOOLEAN) and (value.number is None or _are_dates(value.number))


@rule("NETWORKDAYS")
def _working_days(start: Interval, end: Interval, holidays: Cells | None = None) -> Value | None:
    if not (_are_dates(start, end) and _plain(holidays)):
        return None
    return wholes(0 if start.high <= end.low else -_farthest(start, end), _farthest(start, end))


@rule("WORKDAY")
def _working_day(start: Interval, days: Interval, holidays: Cells | None = None) -> Value | None:
    """Each working day, and each holiday, moves the date by at most three days."""
    if not (_are_dates(start) and _plain(holidays)) or days.magnitude > LAST_DAY:
        return None
    reach = 3 * (math.ceil(days.magnitude) + (holidays.how_many(k.NUMBER).most if holidays else 0))
    return _serials(math.floor(start.low) - reach * (days.low < 0), math.ceil(start.high) + reach * (days.high > 0))
