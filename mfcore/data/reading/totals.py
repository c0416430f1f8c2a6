"""The totals and averages that a spreadsheet adds to its data."""

import re
import unicodedata

import numpy as np

from mfcore.arrays import Mask
from mfcore.data.reading.cells import is_blank
from mfcore.data.reading.column import Column

# With its accents, since Tòng and Tống are names.
_SUMMARY = re.compile(
    r"(class |overall |grand |sub|điểm )?"
    r"(totals?|sum|average|avg|mean|median|count|st(an)?d(ard)?\.? ?dev(iation)?|tổng|trung bình)"
    r"( ratings?| scores?| points| điểm| cộng| số| lớp)?:?"
)


def is_summary(label: object) -> bool:
    return bool(_SUMMARY.fullmatch(unicodedata.normalize("NFC", str(label)).strip().casefold()))


def summary_rows(columns: list[Column]) -> Mask:
    """The rows of a survey whose first filled cell is a word such as "Total" or "Average"."""
    cells = np.column_stack([column.read(str.strip, object) for column in columns])
    labels = cells[np.arange(len(cells)), (cells != "").argmax(axis=1)]
    return np.array([is_summary(label) for label in labels], dtype=bool)


def summary_lines(users: Column, items: Column) -> Mask:
    """The lines that have such a word in place of a user and an item."""
    by_user, by_item = users.read(is_summary, bool), items.read(is_summary, bool)
    lines: Mask = by_user | by_item
    if lines.any():
        lines &= (by_user | users.read(is_blank, bool)) & (by_item | items.read(is_blank, bool))
        last = users.codes[-1]
        if by_user[-1] and not lines[-1] and np.sum(users.codes == last) == 1:
            raise users.error(
                last,
                f"{users.distinct[last]!r} could be a user or a line of totals. "
                "Delete the line, or move it up if it is a user's.",
            )
    return lines
