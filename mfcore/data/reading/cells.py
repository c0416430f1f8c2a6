"""What a cell means: a rating, an id, or nothing."""

import math
import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from mfcore.arrays import Vector
from mfcore.data.ids import Ids, is_one_id, refuse_rounded, tidy
from mfcore.data.meaning import LARGEST_RATING, about_stray, stray_rating
from mfcore.data.names import simplify
from mfcore.data.reading.column import Column
from mfcore.settings import Scale

# One value that means "not rated", or several.
Missing: TypeAlias = float | str | Iterable[float | str] | None

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+")
# 1 200, 1'200 and 1,200.50, whose first mark can only part thousands.
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([\s'’.,])\d{3}(?:\1\d{3})*((?!\1)[.,]\d+)?")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0+)?")
_LABELLED = re.compile(r"(-?\d+(?:[.,]\d+)?)\s*(?:[-–—:=(.]\s*([^\W\d]\D*)|stars?|sao)", re.I)
_STARS = re.compile(r"([★⭐]*)(½?)☆*")
# How programs write an empty cell. Case matters: Na and Nan are names.
_BLANKS = {"", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "None", "\\N"}
_DASHES = {"-", "--", "–", "—", "?", "."}
_CODES_FOR_MISSING = (99, 999, 9999, -99, -999, -9999)
_NOT_SEEN = re.compile(  # as `simplify` spells it
    r"na|nan|null|none|unseen|unrated|(toi|em|minh)?(chua|khong)(tung)?xem(phimnay)?"
    r"|i?(havent|havenot|didnt|didnot|not|never)(yet)?(seen|see|watched|watch|read|rated)"
    r"(it|this|thisone)?(yet)?"
)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_blank(cell: object) -> bool:
    return str(cell).strip() in _BLANKS


def number_in(cell: object, missing: Missing = None) -> str | None:
    """The number that a cell gives, still as text: "4" for "★★★★" or "4 - good".

    None if the cell says that there is none. Any other text comes back as it is.
    """
    text = str(cell).strip().replace("\u2212", "-").replace("\ufe0f", "")
    labelled, stars = _LABELLED.fullmatch(text), _STARS.fullmatch(text)
    words = labelled[2] if labelled and labelled[2] else text
    if text in _BLANKS or text in _DASHES or _NOT_SEEN.fullmatch(simplify(words)):
        return None
    number = text
    if labelled:
        number = labelled[1]
    elif stars and (stars[1] or stars[2]):
        number = str(len(stars[1]) + 0.5 * len(stars[2]))
    elif (parted := _THOUSANDS.fullmatch(text)) and (parted[2] or parted[1] not in ".,"):
        number = text.replace(parted[1], "")
    marks: Any = [] if missing is None else [missing] if is_one_id(missing) else missing
    return None if any(_same(str(mark), number) or mark == text for mark in marks) else number


def _same(mark: str, text: str) -> bool:
    if is_number(mark) and is_number(text):
        return float(mark.replace(",", ".")) == float(text.replace(",", "."))
    return mark.casefold() == text.casefold()


def read_numbers(
    column: Column, what: str, decimal: str | None, missing: Missing, scale: Scale | None = None
) -> Vector:
    """The column's ratings or amounts, with NaN where there is none."""
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal={decimal!r} makes no sense: use "." or ",".')
    texts = {cell: number_in(cell, missing) for cell in column.distinct}
    commas = [text for text in texts.values() if text and "," in text]
    comma_is_decimal = any(not _GROUPED.fullmatch(text) for text in commas)
    doubtful_marks = "." if comma_is_decimal else ","
    points = [text for text in texts.values() if text and "." in text]
    if what == "amount" and points and all(map(_GROUPED.fullmatch, points)):
        doubtful_marks += "."  # unlike a rating, an amount of 1.250 may well be over a thousand

    def meaning(cell: Any) -> float:
        text = texts[cell]
        if text is None:
            return math.nan
        grouped = isinstance(cell, str) and _GROUPED.fullmatch(text)
        if grouped and decimal is None and set(doubtful_marks) & set(text):
            raise ValueError(
                f"the {what} {text!r} has a mark that may part decimals or thousands. "
                'Pass decimal="," or decimal=".".'
            )
        if grouped and decimal and decimal not in text:
            text = re.sub("[.,]", "", text)
        number = float(text.replace(",", ".")) if is_number(text) else math.nan
        if not abs(number) <= LARGEST_RATING:
            raise ValueError(
                f"the {what} {text!r} is not a finite number. Write it as one. "
                f"Only if it means that there is no {what}, pass missing={text!r}."
            )
        if scale and not scale[0] <= number <= scale[1]:
            raise ValueError(
                f"the {what} {text!r} lies outside scale={scale}. Correct one of the two, "
                f"or pass missing={text} if it means that there is none."
            )
        return number

    numbers = column.read(meaning, float)
    if what == "rating" and not scale:
        _refuse_stray_rating(column, numbers)
    return numbers


def _refuse_stray_rating(column: Column, numbers: Vector) -> None:
    """Surveys often write 99 for no answer, and fingers slip. Either would move the scale."""
    ratings = numbers[~np.isnan(numbers)]
    is_code = np.isin(ratings, _CODES_FOR_MISSING)
    if is_code.all():
        return
    are_others_stars = is_code.any() and np.abs(ratings[~is_code]).max() <= 10
    stray = ratings[is_code.argmax()] if are_others_stars else stray_rating(ratings)
    if stray is not None:
        raise column.error(column.codes[np.argmax(numbers == stray)], about_stray(stray, ratings))


def read_ids(column: Column, kind: str, from_text: bool = True) -> Ids:
    """In a file: whole numbers if every id is plainly one, else text, so 007 keeps its zeros."""

    def meaning(cell: Any) -> Any:
        may_be_a_name = isinstance(cell, str) and cell.strip() in ("NA", "None")
        if is_blank(cell) and not may_be_a_name:
            raise ValueError(
                f"the {kind} is blank. Fill it in, or delete the line if it is a total."
            )
        if from_text and re.search(r"\n.*[,;\t|].*\n|[,;\t|]\s*[\d.]+\n", cell):
            raise ValueError(
                f"the {kind} {cell!r} holds other lines. Is a quotation mark unclosed?"
            )
        return tidy(cell)

    def whole(cell: str) -> int:
        refuse_rounded(cell)
        return int(cell.partition(".")[0])

    if from_text and all(_WHOLE.fullmatch(cell.strip()) for cell in column.distinct):
        return column.read(whole, np.int64)
    ids = column.read(meaning, object)
    _warn_of_lookalikes(column.distinct, kind)
    return ids


def _warn_of_lookalikes(cells: Iterable[Any], kind: str) -> None:
    """'Lan' and 'lan' may be a slip, but many generated ids differ only so: keep both."""
    seen: dict[str, str] = {}
    for id_ in map(str, map(tidy, cells)):
        other = seen.setdefault(unicodedata.normalize("NFKC", id_).casefold().rstrip("."), id_)
        if other != id_:
            message = f"{other!r} and {id_!r} are read as two {kind}s. If they are one, respell it."
            warnings.warn(message, stacklevel=4)
            return
