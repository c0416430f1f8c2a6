"""What a cell means: a number, an id, a time, or the name of a column."""

import math
import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import numpy as np

from mfcore.arrays import Vector
from mfcore.ids import Ids, tidy
from mfcore.ratings import LARGEST_RATING
from mfcore.reading.sheet import Sheet
from mfcore.settings import Scale

Column = str | int  # a name in the header, or a position counted from 0

_NAMES = {
    "user": "user uid customer person student reviewer member name fullname yourname username "
    "nguoidung khachhang sinhvien hoten hovaten ten",
    "item": "item iid movie film product title movietitle book isbn song sanpham phim tenphim "
    "tensanpham sach",
    "rating": "rating ratings bookrating score star stars rate danhgia diem sao sosao",
    "time": "timestamp time date datetime ratedat createdat thoigian dauthoigian ngay",
}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0+)?")


def simplify(name: str) -> str:
    """'Mã khách hàng' as 'makhachhang': lower case, no accents, only letters and digits."""
    letters = unicodedata.normalize("NFD", name.casefold().replace("đ", "d"))
    return "".join(filter(str.isalnum, letters))


def columns_for(role: str, header: Sequence[str]) -> list[int]:
    """The columns whose name says that they hold the user, item, rating or time."""
    pattern = re.compile(f"(ma)?({'|'.join(_NAMES[role].split())})(id)?")
    return [n for n, name in enumerate(header) if pattern.fullmatch(simplify(name))]


def find_column(sheet: Sheet, argument: str, column: Column) -> int:
    """The position of a column that the caller named."""
    if isinstance(column, int):
        found = [column] if 0 <= column < len(sheet.top) else []
    else:
        found = [n for n, name in enumerate(sheet.top) if name == column] or [
            n for n, name in enumerate(sheet.top) if simplify(name) == simplify(column)
        ]
    if len(found) != 1:
        raise sheet.error(
            sheet.top_line,
            f"{argument}={column!r} matches {len(found)} of the columns {sheet.top}. "
            "Give one of those names, or a position counted from 0.",
        )
    return found[0]


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def parse_ratings(
    sheet: Sheet, cells: list[str], lines: Sequence[int], decimal: str | None, scale: Scale | None
) -> Vector:
    """The cells as numbers. Each distinct spelling is parsed once."""
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal={decimal!r} makes no sense: use "." or ",".')
    texts = {cell: cell.strip().replace("\u2212", "-") for cell in dict.fromkeys(cells)}
    commas = [text for text in texts.values() if "," in text]
    comma_is_decimal = any(not _GROUPED.fullmatch(text) for text in commas)
    doubtful_mark = "." if comma_is_decimal else ","
    numbers = {}
    for cell, text in texts.items():
        problem, number = "", math.nan
        if decimal is None and doubtful_mark in text and _GROUPED.fullmatch(text):
            problem = (
                'has a mark that may part decimals or thousands. Pass decimal="," or decimal="."'
            )
        elif decimal and decimal not in text and _GROUPED.fullmatch(text):
            number = float(re.sub("[.,]", "", text))
        elif is_number(text):
            number = float(text.replace(",", "."))
        if not problem and not abs(number) <= LARGEST_RATING:
            problem = "is not a finite number. Correct it, or leave it blank if there is none"
        if not problem and scale and not scale[0] <= number <= scale[1]:
            problem = f"lies outside scale={scale}. Correct one of the two"
        if problem:
            raise sheet.error(lines[cells.index(cell)], f"the rating {text!r} {problem}.")
        numbers[cell] = number
    return np.fromiter(map(numbers.__getitem__, cells), float, len(cells))


def parse_ids(sheet: Sheet, cells: list[str], lines: Sequence[int], kind: str) -> Ids:
    """Whole numbers if every id is plainly one; otherwise text, so 007 keeps its zeros."""
    distinct = dict.fromkeys(cells)
    for cell in distinct:
        if not cell.strip():
            raise sheet.error(lines[cells.index(cell)], f"the {kind} is blank. Fill it in.")
    numbers = {}
    for cell in distinct:
        if not (match := _WHOLE.fullmatch(cell.strip())):
            _warn_of_lookalikes(sheet, distinct, kind)
            return cells
        numbers[cell] = int(match[1])
    return np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))


def _warn_of_lookalikes(sheet: Sheet, cells: Iterable[str], kind: str) -> None:
    """'Lan' and 'lan' may be a slip, but many generated ids differ only so: keep both."""
    seen: dict[str, str] = {}
    for id_ in map(str, map(tidy, cells)):
        other = seen.setdefault(unicodedata.normalize("NFKC", id_).casefold().rstrip("."), id_)
        if other != id_:
            message = f"{other!r} and {id_!r} are read as two {kind}s. If they are one, respell it."
            warnings.warn(f"{sheet.path.name}: {message}", stacklevel=4)
            return


def parse_time(cell: str) -> float:
    """Seconds from a number or an ISO date; NaN from anything else, such as 05/01/2027."""
    try:
        return float(cell)
    except ValueError:
        pass
    try:
        moment = datetime.fromisoformat(cell.strip())
    except ValueError:
        return math.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def looks_like_time(cell: str) -> bool:
    """A date in any order, or a count of seconds since 1970 that falls after 1973."""
    return bool(re.match(r"\s*\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}\b", cell)) or parse_time(cell) > 1e8
