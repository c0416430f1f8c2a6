"""Times as seconds since 1970, from numbers, from dates, and from dates written as text."""

import math
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from mfcore.arrays import Vector

_DATE = re.compile(
    r"(\d{1,4})[/.-](\d{1,2})[/.-](\d{1,4})"
    r"(?:,?[ T]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(AM|PM|SA|CH)?)?"
    r"(?:\s*(?:GMT|UTC)([+-]\d{1,2})?)?",
    re.IGNORECASE,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?Z?)?")
_DAY_AND_CLOCK = re.compile(r"(\d+[/.-]\d+[/.-]\d+),? (\d+:.*)")
_WITH_MONTH_NAMES = ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%y", "%d-%b-%Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p")
# 1973 to 2103, in seconds. No count of milliseconds that falls in these years is also in seconds.
_EARLIEST, _LATEST = 1e8, 4.2e9
_YEAR_10000 = 2.6e11  # up to here, seconds may be a date such as 9999-12-31 for "never"
_DAY = 86_400  # seconds
_EXCEL_1970 = 25_569  # Excel counts days from the end of 1899
_EXCEL_DAYS = 30_000, 60_000  # 1982 to 2064


def as_times(values: Any) -> Vector:
    """Each value in seconds, or an error if one is missing or could be either of two days."""
    readings = possible_times(values)
    if np.isnan(readings[0]).any():
        row = int(np.isnan(readings[0]).argmax())
        raise ValueError(
            f"Row {row} has the time {str(list(values)[row])!r}: "
            "a time must be a finite number or a date such as 2027-01-05."
        )
    if len(readings) > 1:
        raise ValueError("These dates could have the day or the month first. Write 2027-01-05.")
    return readings[0]


def possible_times(values: Any, dayfirst: bool | None = None) -> list[Vector]:
    """One reading of the whole column, or two if no date settles the order of day and month.

    A value that is no time reads as NaN.
    """
    cells = values if isinstance(values, list) else np.asarray(values)
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "M":
        return [(cells - np.datetime64(0, "s")) / np.timedelta64(1, "s")]
    try:
        numbers = np.array(cells, dtype=float)
        return [_in_seconds(np.where(np.isfinite(numbers), numbers, np.nan))]
    except (TypeError, ValueError):
        pass  # dates, then
    if all(map(_ISO.fullmatch, map(str, cells))):  # as databases write them: NumPy is far quicker
        with suppress(ValueError):
            return possible_times(np.array([str(cell).rstrip("Z") for cell in cells], "M8[us]"))
    orders = (True, False) if dayfirst is None else (dayfirst,)
    # Many lines share a day, and many a time of day, so each is read once.
    seconds, (days, clocks) = cache(_seconds), _days_and_clocks(cells)
    into_day = np.array([seconds(f"1970-01-01 {clock}", True) for clock in clocks])
    readings = [into_day + [seconds(day, order) for day in days] for order in orders]
    best, *others = sorted(readings, key=lambda reading: int(np.isnan(reading).sum()))
    if (best >= _EARLIEST).any():  # among dates, 46027 is no moment of 1970
        small = np.flatnonzero(best < _EARLIEST).tolist()
        best[[n for n in small if str(cells[n]).strip().replace(".", "", 1).isdecimal()]] = np.nan
    if others and not np.isnan(others[0]).any() and (others[0] != best).any():
        return [best, others[0]]
    return [best]


def _in_seconds(numbers: Vector) -> Vector:
    """Dates such as 20270105, and milli-, micro- or nanoseconds since 1970, in seconds.

    Any other numbers, such as places in an order, stay as they are.
    """
    known = numbers[numbers > 0]  # 0 often stands for "unknown"
    if not len(known):
        return numbers
    for shift in (1e6, 1e2, 1):  # the day alone, with minutes, or with seconds too
        if 1973e10 < known.min() * shift <= known.max() * shift < 2103e10:
            seconds = _from_digits(numbers * shift)
            if 2 * np.isfinite(seconds).sum() > len(known):  # few row numbers are real dates
                return np.where(numbers > 0, seconds, numbers)
    seconds = numbers
    while (seconds > _LATEST).any():
        seconds = np.where(seconds > _LATEST, seconds / 1000, seconds)
    is_sure = seconds[numbers > 0].min() >= _EARLIEST and known.max() > _YEAR_10000
    return seconds if is_sure else numbers


def _from_digits(numbers: Vector) -> Vector:
    """20270105103000 in seconds, with NaN where there is no such day."""
    days, clocks = np.divmod(np.nan_to_num(numbers).astype(np.int64), 10**6)
    distinct, places = np.unique(days, return_inverse=True)
    starts = [_seconds(f"{day[:4]}-{day[4:6]}-{day[6:]}", True) for day in map(str, distinct)]
    into_day = clocks // 10_000 * 3600 + clocks // 100 % 100 * 60 + clocks % 100
    return np.asarray(np.array(starts)[places] + into_day)


def from_excel_days(numbers: Vector) -> Vector | None:
    """What the numbers come to in seconds if they are Excel's days. None if they cannot be."""
    could_be = ((_EXCEL_DAYS[0] < numbers) & (numbers < _EXCEL_DAYS[1])).all()
    return np.round((numbers - _EXCEL_1970) * _DAY, 3) if could_be else None


def _days_and_clocks(cells: Any) -> tuple[list[Any], list[str]]:
    """Part "05/01/2027 10:30" in two. Any other cell stays whole, with the clock at 00:00."""
    days, clocks = [], []
    for cell in cells:
        match = _DAY_AND_CLOCK.fullmatch(str(cell))
        days.append(match[1] if match else cell)
        clocks.append(match[2] if match else "00:00")
    return days, clocks


def looks_like_time(cell: str) -> bool:
    """A date in any order, 20270105, or a count of seconds since 1970 that falls after 1973."""
    text = cell.strip()
    if re.match(r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}\b|(19|20)\d\d[01]\d[0-3]\d$", text):
        return True
    return _seconds(text, dayfirst=True) > _EARLIEST


def _seconds(cell: object, dayfirst: bool) -> float:
    text = str(cell).strip()
    try:
        moment = cell if isinstance(cell, date) else _written_date(text, dayfirst)
        if moment is None:
            return float(text) if math.isfinite(float(text)) else math.nan
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        return math.nan


def _written_date(text: str, dayfirst: bool) -> datetime | None:
    """None if it is not written as a date; a ValueError if there is no such date."""
    if match := _DATE.fullmatch(text):
        a, b, c, hour, minute, second, half, zone = match.groups()
        if len(a) == 4:
            year, month, day = int(a), int(b), int(c)
        else:
            day, month = (int(a), int(b)) if dayfirst else (int(b), int(a))
            year = datetime.strptime(c, "%y" if len(c) == 2 else "%Y").year
        hours = int(hour or 0)
        if half:
            hours = hours % 12 + (12 if half.upper() in ("PM", "CH") else 0)
        start = datetime(year, month, day, hours, int(minute or 0))
        return start + timedelta(hours=-int(zone or 0), seconds=float(second or 0))
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return datetime.fromisoformat(text)
    if not re.search("[A-Za-z]{3}", text):
        return None
    for pattern in map("".join, product(_WITH_MONTH_NAMES, _CLOCKS)):
        try:
            return datetime.strptime(text, pattern)
        except ValueError:
            continue
    return None
