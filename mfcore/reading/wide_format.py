"""Files with one row a person and one column an item, such as a class survey."""

import re
import warnings
from collections.abc import Iterable
from os import PathLike
from statistics import median_low

from mfcore import settings
from mfcore.ids import IdTable
from mfcore.ratings import Ratings
from mfcore.reading import cells as parse
from mfcore.reading.cells import Column
from mfcore.reading.long_format import warn_of_replaced
from mfcore.reading.sheet import Sheet
from mfcore.settings import Scale

# As `simplify` spells them; it turns "-" and "?" into "".
_NOT_SEEN = {"", "na", "nan", "null", "none", "notseen", "haventseenit", "chuaxem"}
_NOT_ITEMS = {"", "id", "index", "unnamed0", "stt", "mssv", "studentnumber", "age", "tuoi"}
_NOT_ITEMS |= {"total", "average", "mean", "tong", "trungbinh"}


def read_rating_table(
    path: str | PathLike[str],
    *,
    user: Column | None = None,
    ignore: Iterable[Column] = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    scale: Scale | None = None,
) -> Ratings:
    """Read a table whose header names the items and whose rows are people.

    A blank cell, "NA", "-" or "?" is a missing rating, never 0. `user` is the column
    that names the people. Times, row numbers, columns of text and those listed in
    `ignore` are not items. If someone answered twice, their later rating stands.
    """
    scale = scale and settings.scale("scale", scale)
    sheet = Sheet(path, encoding, delimiter, least=2)
    rows = list(sheet.rows(header=True))
    if not rows:
        raise ValueError(f"{sheet.path} has no ratings below its header {sheet.top}.")
    lines = [line for line, _ in rows]
    ignore = [ignore] if isinstance(ignore, (str, int)) else ignore
    ignored = {parse.find_column(sheet, "ignore", column) for column in ignore}
    columns = {n: [cells[n] for _, cells in rows] for n in range(len(sheet.top))}
    answers = {n: _answers(column) for n, column in columns.items() if n not in ignored}
    answers = {n: a for n, a in answers.items() if not (a and all(map(parse.looks_like_time, a)))}
    texts = [n for n, a in answers.items() if a and not any(map(parse.is_number, a))]

    who = _people(sheet, answers, texts) if user is None else parse.find_column(sheet, "user", user)
    others = [n for n in answers if n != who and (answers[n] or sheet.top[n])]
    films = [n for n in others if n not in texts and not _is_bookkeeping(sheet.top[n])]
    rated = [(row, n) for n in films for row, cell in enumerate(columns[n]) if cell in answers[n]]
    if not rated:
        raise sheet.error(sheet.top_line, f"none of the columns {sheet.top} holds ratings.")
    _refuse_long_format(sheet)

    rated.sort()
    cells, rated_lines = [columns[n][row] for row, n in rated], [lines[row] for row, _ in rated]
    values = parse.parse_ratings(sheet, cells, rated_lines, decimal, scale)
    if scale is None:
        _refuse_strange_column(sheet, [n for _, n in rated], values.tolist())
    people = parse.parse_ids(sheet, columns[who], lines, "user")
    names = parse.parse_ids(sheet, _item_names(sheet, films), [sheet.top_line] * len(films), "item")
    titles = dict(zip(films, IdTable(names, "item"), strict=True))
    ratings = Ratings.from_columns(
        [people[row] for row, _ in rated], [titles[n] for _, n in rated], values, scale=scale
    ).including(users=people, items=names)

    if left_out := [sheet.top[n] for n in others if n not in films and sheet.top[n]]:
        warnings.warn(f"{sheet.path.name}: the columns {left_out} are not items.", stacklevel=2)
    warn_of_replaced(sheet, ratings)
    return ratings


def _answers(column: list[str]) -> set[str]:
    """The distinct cells that say something."""
    return {cell for cell in set(column) if parse.simplify(cell) not in _NOT_SEEN}


def _is_bookkeeping(name: str) -> bool:
    return parse.simplify(name) in _NOT_ITEMS or bool(parse.columns_for("user", [name]))


def _people(sheet: Sheet, answers: dict[int, set[str]], texts: list[int]) -> int:
    by_name = [n for n in parse.columns_for("user", sheet.top) if n in answers]
    unnamed = [n for n in answers if answers[n] and parse.simplify(sheet.top[n]) in ("", "id")]
    candidates = by_name or texts or unnamed
    if len(candidates) != 1:
        raise sheet.error(
            sheet.top_line,
            f"cannot tell which of {sheet.top} names the people. "
            "Pass user= with a column's name or its position from 0.",
        )
    return candidates[0]


def _item_names(sheet: Sheet, films: list[int]) -> list[str]:
    """A form's grid writes 'Rate these [Titanic]': keep what is in the brackets."""
    names = [sheet.top[n] for n in films]
    grid = [match for name in names if (match := re.fullmatch(r"(.*?)\[(.+)\]", name, re.DOTALL))]
    if len(grid) == len(names) and len({match[1] for match in grid}) == 1:
        return [match[2] for match in grid]
    return names


def _refuse_long_format(sheet: Sheet) -> None:
    if all(parse.columns_for(role, sheet.top) for role in ("user", "item", "rating")):
        raise sheet.error(sheet.top_line, f"{sheet.top} is one rating a line: use read_ratings.")


def _refuse_strange_column(sheet: Sheet, columns: list[int], values: list[float]) -> None:
    """A column of birth years must not become everybody's favourite film."""
    highest: dict[int, float] = {}
    for n, value in zip(columns, values, strict=True):
        highest[n] = max(highest.get(n, 0), abs(value))
    usual, n = median_low(highest.values()), max(highest, key=highest.__getitem__)
    if highest[n] > max(10, 3 * usual):
        raise sheet.error(
            sheet.top_line,
            f"the column {sheet.top[n]!r} reaches {highest[n]:.15g}, most others {usual:g}. "
            f"Correct it, or pass ignore=[{sheet.top[n]!r}] if it is no item, or scale= if it is.",
        )
