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
        return [np.where(np.isfinite(numbers), numbers, np.nan)]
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
    if others and not np.isnan(others[0]).any() and (others[0] != best).any():
        return [best, others[0]]
    return [best]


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
    return _seconds(text, dayfirst=True) > 1e8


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
