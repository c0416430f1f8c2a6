"""Files with one row a person and one column an item, such as a class survey."""

import re
import warnings
from collections.abc import Iterable
from os import PathLike
from statistics import median_low

import numpy as np

from mfcore import settings
from mfcore.arrays import Matrix
from mfcore.data.ids import IdTable
from mfcore.data.lines import declared_as_ratings
from mfcore.data.names import columns_for, simplify
from mfcore.data.ratings import Ratings
from mfcore.data.reading.cells import Missing, is_number, number_in, read_ids, read_numbers
from mfcore.data.reading.column import Column
from mfcore.data.reading.layout import (
    FOR_ONE_PERSON,
    ColumnName,
    find_column,
    find_ignored,
    may_be_one_persons,
)
from mfcore.data.reading.long_format import replaced_by_one
from mfcore.data.reading.people import column_of_people, is_about_the_person, read_people
from mfcore.data.reading.sheet import Sheet
from mfcore.data.reading.totals import is_summary, summary_rows
from mfcore.data.times import looks_like_time
from mfcore.settings import Progress, Scale

# As `simplify` spells them.
_NOT_ITEMS = {"", "id", "index", "unnamed0", "stt", "mssv", "age", "tuoi"}
_TIME_OF_FORM = re.compile(r"timestamp|dauthoigian|(start|completion|lastmodified)time|thoigian.*")


def read_rating_table(
    path: str | PathLike[str],
    *,
    user: ColumnName | None = None,
    ignore: Iterable[ColumnName] = (),
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    scale: Scale | None = None,
    missing: Missing = None,
    progress: Progress | None = None,
) -> Ratings:
    """Read a table whose header names the items and whose rows are people.

    A blank cell, "NA", "-", "?", "Haven't seen" or `missing` is no rating, and never 0.
    `user` is the column that names the people: by default the nickname, else the name,
    else they are numbered. An e-mail address is never used unless you ask for it.

    Times, row numbers, totals, columns of text and those listed in `ignore` are not
    items. With `header=False` the items are numbered from 1. If someone answered twice,
    their later rating stands.
    """
    scale = scale and settings.scale("scale", scale)
    if not isinstance(path, (str, PathLike)):
        raise ValueError("Give a file's path. For a frame or an array, use Ratings.from_matrix.")
    sheet = Sheet(path, encoding, delimiter, least=2)
    _refuse_long_format(sheet)
    columns = _columns(sheet, header, ignore, settings.progress(progress))
    texts = [n for n, column in columns.items() if _is_text(column, missing)]
    who = (
        column_of_people(sheet, columns, texts)
        if user is None
        else find_column(sheet, "user", user)
    )
    if who is not None and who not in columns:
        raise sheet.error(sheet.top_line, f"user={user!r} names a column that is ignored.")

    others = [n for n in columns if n != who]
    films = [n for n in others if n not in texts and _may_be_item(sheet.top[n], columns[n])]
    R = _read_cells(sheet, [columns[n] for n in films], decimal, missing, scale)
    if scale is None:
        _refuse_strange_column(sheet, films, R)

    people, names = read_people(columns, who), _item_names(sheet, films)
    rows, places = np.nonzero(~np.isnan(R))
    ratings = Ratings.from_columns(
        [people[row] for row in rows.tolist()],
        [names[n] for n in places],
        R[rows, places],
        scale=scale,
    ).including(users=people, items=names)

    left_out = [n for n in others if n not in films and _answers(columns[n])]
    named = [sheet.top[n] for n in left_out if sheet.top[n] and not _is_time(columns[n])]
    if named:
        warnings.warn(f"{sheet.name}: the columns {named} are not items.", stacklevel=2)
    if ratings.replaced:
        warnings.warn(f"{sheet.name}: {replaced_by_one('further down', ratings)}", stacklevel=2)
    return declared_as_ratings(ratings)


def _columns(
    sheet: Sheet, header: bool | None, ignore: Iterable[ColumnName], progress: Progress
) -> dict[int, Column]:
    """The columns by position, less those to ignore and less rows such as "Total"."""
    if header is None:
        _refuse_ratings_on_top(sheet)
    if header is False:
        sheet.top = ["user", *map(str, range(1, sheet.width))]
    everything = sheet.columns(range(len(sheet.top)), header is not False, progress)
    is_total = summary_rows(everything)
    if is_total.any():
        lines = everything[0].lines[is_total].tolist()
        warnings.warn(f"{sheet.name}: passed over the totals in line(s) {lines}.", stacklevel=3)
    ignored = find_ignored(sheet, ignore)
    return {n: column.only(~is_total) for n, column in enumerate(everything) if n not in ignored}


def _answers(column: Column, missing: Missing = None) -> list[str]:
    """The distinct cells that say something."""
    return list(filter(None, (number_in(cell, missing) for cell in column.distinct)))


def _is_time(column: Column) -> bool:
    return bool(_answers(column)) and all(map(looks_like_time, _answers(column)))


def _is_text(column: Column, missing: Missing) -> bool:
    """Words, and no number. A column of symbols is ratings that we cannot read: an error."""
    answers = _answers(column, missing)
    has_words = any(letter.isalpha() for answer in answers for letter in answer)
    return has_words and not any(map(is_number, answers)) and not _is_time(column)


def _may_be_item(name: str, column: Column) -> bool:
    is_the_forms_own = simplify(name) in _NOT_ITEMS or _TIME_OF_FORM.fullmatch(simplify(name))
    return not (
        is_the_forms_own
        or is_summary(name)
        or _is_time(column)
        or is_about_the_person(name, column)
    )


def _read_cells(
    sheet: Sheet, columns: list[Column], decimal: str | None, missing: Missing, scale: Scale | None
) -> Matrix:
    """People × items. The cells are read as one column, so that one decimal mark serves all."""
    if any(_answers(column, missing) for column in columns):
        cells = np.column_stack([column.read(str, object) for column in columns])
        together = Column.of(
            cells.ravel().tolist(), columns[0].lines.repeat(len(columns)), sheet.error
        )
        return read_numbers(together, "rating", decimal, missing, scale).reshape(cells.shape)
    raise sheet.error(sheet.top_line, f"there are no ratings below {sheet.top}.")


def _item_names(sheet: Sheet, films: list[int]) -> IdTable:
    """A form's grid writes 'Rate these [Titanic]': keep what is in the brackets."""
    names = [sheet.top[n] for n in films]
    grid = [match for name in names if (match := re.fullmatch(r"(.*?)\[(.+)\]", name, re.DOTALL))]
    if len(grid) == len(names) and len({match[1] for match in grid}) == 1:
        names = [match[2] for match in grid]
    on_top = np.full(len(names), sheet.top_line)
    return IdTable(read_ids(Column.of(names, on_top, sheet.error), "item"), "item")


def _refuse_ratings_on_top(sheet: Sheet) -> None:
    """Items may have numbers for names, but then the corner says whose rows these are."""
    corner, *cells = sheet.top
    is_corner = simplify(corner) in _NOT_ITEMS or columns_for("user", [corner])
    n_ratings = sum(number is None or is_number(number) for number in map(number_in, cells))
    if looks_like_time(corner) or (2 * n_ratings > len(cells) and not is_corner):
        raise sheet.error(
            sheet.top_line,
            f"{sheet.top} could be someone's ratings or the items' names. "
            "Add a header, or pass header=False or header=True.",
        )


def _refuse_long_format(sheet: Sheet) -> None:
    if all(columns_for(role, sheet.top) for role in ("user", "item", "rating")):
        raise sheet.error(sheet.top_line, f"{sheet.top} is one rating a line: use read_ratings.")
    has_films = "year" in map(simplify, sheet.top) or columns_for("item", sheet.top)
    if has_films and columns_for("rating", sheet.top) and may_be_one_persons(sheet.top):
        raise sheet.error(sheet.top_line, f"{sheet.top} has a row an item. {FOR_ONE_PERSON}")


def _refuse_strange_column(sheet: Sheet, films: list[int], R: Matrix) -> None:
    """A column of birth years must not become everybody's favourite film."""
    highest = np.nan_to_num(np.abs(R)).max(axis=0)
    usual = median_low(highest[~np.isnan(R).all(axis=0)].tolist())
    if highest.max() > max(10, 3 * usual):
        name = sheet.top[films[highest.argmax()]]
        raise sheet.error(
            sheet.top_line,
            f"the column {name!r} reaches {highest.max():.15g}, most others {usual:g}. "
            f"Correct it, or pass ignore=[{name!r}] if it is no item, or scale= if it is.",
        )
