"""Files and frames with one rating, or one purchase, play or click, on each line."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from mfcore import settings
from mfcore.arrays import Mask, Vector
from mfcore.data.ids import Ids
from mfcore.data.lines import declared_as_ratings, without_cancelled_ids
from mfcore.data.matrices import is_frame
from mfcore.data.names import columns_for, simplify
from mfcore.data.ratings import Ratings
from mfcore.data.reading.cells import Missing, is_blank, read_ids, read_numbers
from mfcore.data.reading.column import Column
from mfcore.data.reading.frame import Frame
from mfcore.data.reading.layout import (
    FOR_A_LOG,
    ColumnName,
    Table,
    choose_columns,
    find_ignored,
    has_header,
)
from mfcore.data.reading.picks import (
    is_mapped_to,
    outcome_columns,
    refuse_mixed_lines,
    refuse_words,
)
from mfcore.data.reading.sheet import Sheet
from mfcore.data.reading.totals import summary_lines
from mfcore.data.times import from_excel_days, possible_times
from mfcore.settings import Progress, Scale

# A column that nobody has called a rating, and that goes past this, is a year, price or count.
_LARGEST_USUAL_RATING = 100


def read_ratings(
    path: str | PathLike[str] | Any,
    *,
    user: ColumnName | None = None,
    item: ColumnName | None = None,
    rating: ColumnName | None = None,
    time: ColumnName | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    scale: Scale | None = None,
    missing: Missing = None,
    dayfirst: bool | None = None,
    keep_repeats: bool = False,
    progress: Progress | None = None,
) -> Ratings:
    """Read a file, or a pandas or polars frame, with a user, an item and a rating on each line.

    Columns are recognised by their usual English or Vietnamese names; a file with
    no header is user, item, rating and perhaps a time. Otherwise name the columns,
    or give their positions. Where a file could be read in two ways, the error says
    which argument settles it.

    A line whose rating is blank, NA or `missing` is skipped. Of two ratings of one pair
    the later stands, unless you `keep_repeats`. A warning counts each kind.
    """
    scale = scale and settings.scale("scale", scale)
    table = _open(path, encoding, delimiter)
    given = {"user": user, "item": item, "rating": rating, "time": time}
    header = has_header(table, given) if header is None else header
    columns = _columns(table, choose_columns(table, given, header), header, progress)
    refuse_words(columns["rating"], "rating", missing)
    values = read_numbers(columns["rating"], "rating", decimal, missing, scale)
    rated = ~np.isnan(values)
    if not rated.any():
        raise table.error(table.top_line, f"there are no ratings below {table.top}.")
    is_unnamed = rating is None and (not header or "0" in table.top)
    if is_unnamed and scale is None:
        _refuse_unlikely_ratings(table, values[rated])

    users, items = _ids(table, columns, rated)
    readings, doubt = _times(columns, rated, dayfirst, is_named=time is not None)
    ratings, *otherwise = (
        Ratings.from_columns(users, items, values[rated], times, scale, keep_repeats=keep_repeats)
        for times in readings
    )
    if doubt:  # times that cannot be trusted matter only if they decide between two ratings
        if ratings.replaced and not (otherwise and _are_equal(ratings, otherwise[0])):
            raise doubt
        ratings = replace(ratings, times=None)
    ratings = declared_as_ratings(replace(ratings, skipped=int(np.sum(~rated))))
    if ratings.skipped:
        _warn(table, f"skipped {ratings.skipped} line(s) with no rating.")
    if ratings.replaced:
        later = "with a later time" if "time" in columns else "further down"
        _warn(table, replaced_by_one(later, ratings))
    return ratings


def read_interactions(
    path: str | PathLike[str] | Any,
    *,
    user: ColumnName | None = None,
    item: ColumnName | None = None,
    amount: ColumnName | None = None,
    time: ColumnName | None = None,
    ignore: Iterable[ColumnName] = (),
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    missing: Missing = None,
    dayfirst: bool | None = None,
    progress: Progress | None = None,
) -> Ratings:
    """Read a log of purchases, plays or clicks, from a file or a pandas or polars frame.

    Each line has a user and an item, and perhaps an amount (otherwise 1) and a time;
    columns are found as in `read_ratings`. The amounts of one pair add up, and
    `events` keeps every line. Left out, and counted in a warning, are
    lines that lack a user, an item or an amount, and pairs that come to 0 or less.

    A column such as "label" or "event" that tells lines apart is an error, since some may
    be no picks. Filter the lines, map the column to amounts, or list it in `ignore`.
    """
    table = _open(path, encoding, delimiter)
    given = {"user": user, "item": item, "amount": amount, "time": time}
    header = has_header(table, given) if header is None else header
    found = choose_columns(table, given, header, ignored := find_ignored(table, ignore))
    taken = ignored | set(found.values())
    outcomes = {f"outcome {n}": n for n in outcome_columns(table, header, taken)}
    columns = _columns(table, found | outcomes, header, progress)
    amounts = np.ones(len(columns["user"].codes))
    if "amount" in columns:
        refuse_words(columns["amount"], "amount", missing)
        amounts = read_numbers(columns["amount"], "amount", decimal, missing)
    lacks_id = columns["user"].read(is_blank, bool) | columns["item"].read(is_blank, bool)
    whole = ~lacks_id & ~np.isnan(amounts)
    if not whole.any():
        raise table.error(table.top_line, f"no line below {table.top} has a user and an item.")
    # A quantity that nobody named was not made from the events, however well it follows them.
    may_be_mapped = amount is not None or not {"weight", "amount"}.isdisjoint(table.top)
    for outcome in map(columns.__getitem__, outcomes):
        if not (may_be_mapped and is_mapped_to(amounts, outcome)):
            refuse_mixed_lines(outcome, whole & (amounts > 0))
    if header and "amount" not in columns:
        _warn_of_possible_amounts(table, taken)

    users, items = _ids(table, columns, whole)
    readings, doubt = _times(columns, whole, dayfirst, is_named=time is not None)
    times = None if doubt else readings[0]
    log = Ratings.from_columns(users, items, amounts[whole], times, keep_repeats=True).as_log()
    log = replace(without_cancelled_ids(log), skipped=int(np.sum(~whole)))
    if log.skipped:
        _warn(table, f"skipped {log.skipped} line(s) with no user, item or amount.")
    if log.cancelled:
        _warn(table, f"left out {log.cancelled} pair(s) whose amounts come to 0 or less.")
    return log


def replaced_by_one(later: str, ratings: Ratings) -> str:
    return (
        f"{ratings.replaced} rating(s) replaced by one {later}, from the same user for the "
        "same item. If two people or two items share a name, give each their own."
    )


def _open(source: Any, encoding: str, delimiter: str | None) -> Table:
    if is_frame(source):
        return Frame(source)
    if not isinstance(source, (str, PathLike)):
        raise ValueError(f"Give a file's path or a DataFrame, not a {type(source).__name__}.")
    return Sheet(source, encoding, delimiter, least=3)


def _columns(
    table: Table, found: dict[str, int], header: bool, progress: Progress | None
) -> dict[str, Column]:
    columns = table.columns(
        list(found.values()), header, settings.progress(progress), found.get("time")
    )
    is_total = summary_lines(*columns[:2])
    if is_total.any():
        lines = columns[0].lines[is_total].tolist()
        warnings.warn(f"{table.name}: passed over the totals in line(s) {lines}.", stacklevel=3)
    return {
        role: replace(column.only(~is_total), name=table.top[n] if header else n)
        for (role, n), column in zip(found.items(), columns, strict=True)
    }


def _ids(table: Table, columns: dict[str, Column], rows: Mask) -> tuple[Ids, Ids]:
    from_text = isinstance(table, Sheet)
    return (
        read_ids(columns["user"].only(rows), "user", from_text),
        read_ids(columns["item"].only(rows), "item", from_text),
    )


def _times(
    columns: dict[str, Column], rows: Mask, dayfirst: bool | None, is_named: bool
) -> tuple[list[Vector] | list[None], ValueError | None]:
    """Each way to read the times, and why they cannot be trusted, if they cannot."""
    if "time" not in columns:
        return [None], None
    column = columns["time"].only(rows)
    readings, doubt = possible_times(column.distinct, dayfirst), None
    if (days := from_excel_days(readings[0])) is not None:
        if re.search("date(?<!update)|day|ngay", simplify(str(column.name))):
            readings = [days]
        else:  # they may as well be places in an order, and either way that order is right
            message = f"The time column {column.name!r} is read as seconds. If it holds Excel's"
            warnings.warn(f"{message} day numbers, name it 'date'.", stacklevel=3)
    is_unreadable = np.isnan(readings[0])
    if is_unreadable.any():
        code = int(is_unreadable.argmax())
        problem = "is no time, or is not written as the others are. Correct it."
        doubt = column.error(code, f"the time {column.distinct[code]!r} {problem}")
    elif len(readings) > 1:
        code = int(np.argmax(readings[0] != readings[1]))
        problem = "could have the day or the month first. Pass dayfirst=True or dayfirst=False."
        doubt = column.error(code, f"the date {column.distinct[code]!r} {problem}")
    if doubt and is_named:
        raise doubt
    return [None] if is_unreadable.any() else [times[column.codes] for times in readings], doubt


def _refuse_unlikely_ratings(table: Table, values: Vector) -> None:
    largest = np.abs(values).max()
    if largest > _LARGEST_USUAL_RATING:
        raise table.error(
            table.top_line,
            f"the third column reaches {largest:.15g}, which is no usual rating. "
            f"If it is one, pass rating=2. {FOR_A_LOG}",
        )


def _warn_of_possible_amounts(table: Table, used: set[int]) -> None:
    others = [name for n, name in enumerate(table.top) if name and n not in used]
    roles = ("user", "item", "rating", "time")
    unknown = [name for name in others if not any(columns_for(role, [name]) for role in roles)]
    if unknown:
        remedy = "If one is an amount, pass amount= to read_interactions; if a time, time=;"
        remedy += " if a rating, rating= to read_ratings."
        _warn(table, f"each line counts 1, and {unknown} are not used. {remedy}")


def _are_equal(one: Ratings, other: Ratings) -> bool:
    return set(one.triples()) == set(other.triples())


def _warn(table: Table, message: str) -> None:
    warnings.warn(f"{table.name}: {message}", stacklevel=3)
