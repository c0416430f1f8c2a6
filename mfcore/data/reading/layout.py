"""Which column of a table holds what. A column is never taken just because it is left over."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

from mfcore.data.names import columns_for, simplify
from mfcore.data.reading.cells import is_number, number_in
from mfcore.data.reading.frame import Frame
from mfcore.data.reading.sheet import Sheet
from mfcore.data.times import looks_like_time

Table: TypeAlias = Sheet | Frame
ColumnName: TypeAlias = str | int  # a name in the header, or a position counted from 0
Given: TypeAlias = Mapping[str, ColumnName | None]

FOR_A_LOG = "If the lines are purchases, plays or clicks, with no rating, use read_interactions."
FOR_ONE_PERSON = (
    "If these are one person's ratings, as a film site exports them, fit a model on many people's "
    "and pass these to model.fold_in({item id: rating}), under the model's ids."
)
# 2027-01-05, 5/1/27, 5 Jan 2027, Jan 5, 2027 or 10:30, with no other words.
_WRITTEN_TIME = re.compile(
    r"(\d{4}[/.-]\d\d?[/.-]\d\d?|\d\d?[/.-](\d\d?|[A-Z][a-z]{2})[/.-](\d\d){1,2}"
    r"|\d\d? [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d\d?, \d{4})(,?[ T]\d\d?:.*)?|\d\d?:\d\d(:\d\d)?"
)
# 20270105, or seconds or milliseconds since 1970 that fall in 2004 to 2033.
_STAMP = re.compile(r"20[0-3]\d(0[1-9]|1[0-2])[0-3]\d|1[1-9]\d{8}(\d{3}|\.\d+)?")


def find_column(table: Table, argument: str, column: ColumnName) -> int:
    """The position of a column that the caller named."""
    if isinstance(column, str):
        found = [n for n, name in enumerate(table.top) if name == column] or [
            n for n, name in enumerate(table.top) if simplify(name) == simplify(column)
        ]
    else:
        found = [column] if 0 <= column < len(table.top) else []
    if len(found) != 1:
        raise table.error(
            table.top_line,
            f"{argument}={column!r} matches {len(found)} of the columns {table.top}. "
            "Give one of those names, or a position counted from 0.",
        )
    return found[0]


def find_ignored(table: Table, ignore: Iterable[ColumnName]) -> set[int]:
    names = [ignore] if isinstance(ignore, (str, int)) else ignore
    return {find_column(table, "ignore", column) for column in names}


def has_header(table: Table, given: Given) -> bool:
    """Whether the top row names the columns, or is itself a rating or a line of a log."""
    names = [cell for cell in table.top if cell]
    if isinstance(table, Frame) or any(isinstance(column, str) for column in given.values()):
        return True
    if names == [str(n) for n in range(len(names))]:
        raise table.error(
            table.top_line,
            f"{names} could be data or column numbers. Pass header=False or header=True.",
        )
    known = [role for role in given if columns_for(role, names)]
    if "rating" in known or len(known) > 1:
        return True
    if any(map(is_number, names)) or any(map(_is_a_value, names[2:])):
        return False
    if "rating" in given or known:
        return True
    # A log may be all text. An id of its top line will come again below; a column's name will not.
    for _, cells in table.rows(header=True):
        if any(cell.strip() == top for cell, top in zip(cells, table.top[:2], strict=False)):
            return False
    raise table.error(
        table.top_line,
        f"{names} could be data or the columns' names. Pass header=False, or user= and item=.",
    )


def choose_columns(
    table: Table, given: Given, header: bool, ignored: Collection[int] = ()
) -> dict[str, int]:
    """The position for each role that has one. Only "amount" and "time" may have none."""
    found = {
        role: find_column(table, role, column)
        for role, column in given.items()
        if column is not None
    }
    if header and not all(map(is_number, filter(None, table.top))):
        found = _by_name(table, given, found, ignored)
    else:
        usual = _by_place(table, list(given), header)
        usual = {role: n for role, n in usual.items() if n not in ignored}
        is_usual = found.items() <= usual.items() and not _has_times_for_ids(
            table, usual, found, header
        )
        found = usual if is_usual else found

    lacking = [role for role in given if role not in found and role not in ("amount", "time")]
    if lacking:
        raise table.error(table.top_line, _cannot_tell(table, lacking))
    if len(set(found.values())) < len(found):
        raise table.error(table.top_line, f"one column is given two roles in {found}.")
    return {role: found[role] for role in given if role in found}


def _by_name(
    table: Table, given: Given, named: dict[str, int], ignored: Collection[int]
) -> dict[str, int]:
    found = dict(named)
    for role in given:
        taken = {*found.values(), *ignored}
        free = ["" if n in taken else name for n, name in enumerate(table.top)]
        matches = [] if role in named else columns_for(role, free)
        if len(matches) == 1 or (matches and role == "time"):
            found[role] = matches[0]
        elif matches and role == "amount":
            raise table.error(table.top_line, _cannot_tell(table, [role]))
    return found


def _by_place(table: Table, roles: list[str], header: bool) -> dict[str, int]:
    """With no names to go by, only the usual order is safe: user, item, value, time."""
    places = [n for n, cell in enumerate(table.top) if cell or not header]
    timelike = [looks_like_time(table.top[n]) for n in places[2:]]
    if timelike == [True]:
        return dict(zip(("user", "item", "time"), places, strict=True))
    if timelike in ([], [False], [False, True]):
        return dict(zip(roles, places, strict=False))
    return {}


def _has_times_for_ids(
    table: Table, usual: dict[str, int], named: dict[str, int], header: bool
) -> bool:
    """Whether the usual order would take a column of times for the users or the items."""
    sample = table.sample(header) if usual else []
    # Long ids look like stamps, so those are suspect only where the third column could be an id.
    patterns = (
        [_WRITTEN_TIME, _STAMP] if "amount" in usual and "time" not in usual else [_WRITTEN_TIME]
    )
    return any(
        2 * sum(bool(pattern.fullmatch(row[n].strip())) for row in sample) > len(sample)
        for role, n in usual.items()
        if role in ("user", "item") and role not in named
        for pattern in patterns
    )


def may_be_one_persons(names: list[str]) -> bool:
    """Whether no column says whose lines these are. Letterboxd's "Name" is the film's."""
    users = [simplify(names[n]) for n in columns_for("user", names)]
    return users == ["name"] or (
        not users and (len(names) == 2 or bool(columns_for("item", names)))
    )


def _is_a_value(cell: str) -> bool:
    number = number_in(cell)
    return number is None or is_number(number) or looks_like_time(cell)


def _cannot_tell(table: Table, roles: list[str]) -> str:
    reader = "to the reader" if isinstance(table, Sheet) else "to read_ratings or read_interactions"
    for_a_matrix = "read_rating_table" if isinstance(table, Sheet) else "Ratings.from_matrix"
    return (
        f"cannot tell which of {table.top} is the {' and the '.join(roles)}. Pass "
        f"{', '.join(role + '=' for role in roles)} {reader}, with a column's name or its "
        f"position from 0. {FOR_A_LOG + ' ' if 'rating' in roles else ''}"
        f"If each row is a person and each column an item, use {for_a_matrix}."
        f"{' ' + FOR_ONE_PERSON if may_be_one_persons(table.top) else ''}"
    )
