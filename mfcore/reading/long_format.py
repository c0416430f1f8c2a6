"""Files with one rating a line."""

import warnings
from array import array
from os import PathLike

import numpy as np

from mfcore import settings
from mfcore.ratings import Ratings
from mfcore.reading import cells as parse
from mfcore.reading.cells import Column
from mfcore.reading.sheet import Sheet
from mfcore.settings import Scale

_ROLES = ("user", "item", "rating")


def read_ratings(
    path: str | PathLike[str],
    *,
    user: Column | None = None,
    item: Column | None = None,
    rating: Column | None = None,
    time: Column | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    scale: Scale | None = None,
) -> Ratings:
    """Read a file that has a user, an item and a rating on each line.

    Columns are recognised by their usual English or Vietnamese names; a file with
    no header is user, item, rating and perhaps a time. Otherwise name the columns,
    or give their positions. Where a file could be read in two ways, the error says
    which argument settles it. Of two ratings of one pair the later stands, and a
    line whose rating is blank is skipped; a warning counts each.
    """
    scale = scale and settings.scale("scale", scale)
    sheet = Sheet(path, encoding, delimiter, least=3)
    given = {"user": user, "item": item, "rating": rating, "time": time}
    if header is None:
        header = any(isinstance(column, str) for column in given.values()) or _has_header(sheet)
    found = _choose_columns(sheet, given, header)
    u, i, r, t = (found.get(role, 0) for role in given)

    users, items, values, stamps, lines, blank = [], [], [], [], array("q"), 0
    for line, cells in sheet.rows(header):
        if not cells[r].strip():
            blank += 1
            continue
        users.append(cells[u])
        items.append(cells[i])
        values.append(cells[r])
        stamps.append(cells[t])
        lines.append(line)
    if not values:
        raise ValueError(f"{sheet.path} has no ratings below its header {sheet.top}.")

    times = np.fromiter(map(parse.parse_time, stamps), float) if "time" in found else None
    if times is not None and not np.isfinite(times).all():
        if time is not None:
            n = int(np.argmin(np.isfinite(times)))
            raise sheet.error(
                lines[n], f"the time {stamps[n]!r} is neither a number nor a date like 2027-01-05."
            )
        times = None  # nobody asked for it, and 05/01/2027 could be either of two days
    numbers = parse.parse_ratings(sheet, values, lines, decimal, scale)
    ratings = Ratings.from_columns(
        parse.parse_ids(sheet, users, lines, "user"),
        parse.parse_ids(sheet, items, lines, "item"),
        numbers,
        times,
        scale,
    )
    if blank:
        warnings.warn(f"{sheet.path.name}: skipped {blank} line(s) with no rating.", stacklevel=2)
    warn_of_replaced(sheet, ratings)
    return ratings


def warn_of_replaced(sheet: Sheet, ratings: Ratings) -> None:
    if ratings.replaced:
        later = "further down the file" if ratings.times is None else "with a later time"
        warnings.warn(
            f"{sheet.path.name}: {ratings.replaced} rating(s) replaced by one {later}, from the "
            "same user for the same item. If two people share a name, give each their own.",
            stacklevel=3,
        )


def _has_header(sheet: Sheet) -> bool:
    names = [cell for cell in sheet.top if cell]
    if names == [str(n) for n in range(len(names))]:
        raise sheet.error(
            sheet.top_line,
            f"{names} could be a rating or column numbers. Pass header=False or header=True.",
        )
    return bool(parse.columns_for("rating", names)) or not any(map(parse.is_number, names))


def _choose_columns(sheet: Sheet, given: dict[str, Column | None], header: bool) -> dict[str, int]:
    """The position of the user, the item, the rating and, if there is one, the time."""
    found = {
        role: parse.find_column(sheet, role, column)
        for role, column in given.items()
        if column is not None
    }
    filled = [n for n, cell in enumerate(sheet.top) if cell]
    if header and not all(parse.is_number(sheet.top[n]) for n in filled):
        for role in given:
            matches = [n for n in parse.columns_for(role, sheet.top) if n not in found.values()]
            if len(matches) == 1:
                found.setdefault(role, matches[0])
        missing = [role for role in _ROLES if role not in found]
        spare = [n for n in filled if n not in found.values()]
        if len(missing) == len(spare) == 1 and parse.simplify(sheet.top[spare[0]]) != "id":
            found[missing[0]] = spare[0]
    else:  # with no names to go by, only the usual layout is safe
        places = filled if header else range(len(sheet.top))
        usual = dict(zip(given, places, strict=False))
        timelike = [parse.looks_like_time(sheet.top[n]) for n in places[2:]]
        if timelike in ([False], [False, True]) and found.items() <= usual.items():
            found = usual

    missing = [role for role in _ROLES if role not in found]
    if missing:
        raise sheet.error(
            sheet.top_line,
            f"cannot tell which of {sheet.top} is the {' and the '.join(missing)}. Pass "
            f"{', '.join(role + '=' for role in missing)} with a column's name or its position "
            "from 0. If each row is a person and each column an item, use read_rating_table.",
        )
    if len(set(found.values())) < len(found):
        raise sheet.error(sheet.top_line, f"one column is given two roles in {found}.")
    return found
