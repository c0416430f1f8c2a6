"""Whether each line of a log is a pick. A click that did not happen, or a removal, is not."""

import re
from collections.abc import Collection

import numpy as np

from mfcore.arrays import Mask, Vector
from mfcore.data.names import columns_for, simplify
from mfcore.data.reading.cells import Missing, is_blank, number_in
from mfcore.data.reading.column import Column
from mfcore.data.reading.layout import Table

# As `simplify` spells them: what may happen on a line, and the names of columns that say so.
_HAPPENINGS = (
    "(page|product|item)?view|pv|impression|click|(add|remove|delete)(to|from)?(cart|basket)?|cart"
    "|purchase|buy|bought|transaction|sale|return|refund|cancell?|complete|convert|(dis|un)?like"
    "|skip|play|watch|fav|xem|mua|huy|dahuy|trahang"
)
_HAPPENING = re.compile(f"({_HAPPENINGS})(e?d|ped)?")
_OUTCOME = re.compile(
    f"(is|has|was)?({_HAPPENINGS}|positive|negative)(e?d|ped)?|label|target|y|outcome|conversion"
    "|(event|action|activity|interaction|behaviou?r|feedback|transaction)(type|name|kind)?"
    "|(order)?status|nhan|(loai)?(sukien|hanhvi|hanhdong)|trangthai"
)
_MOST_KINDS = 20  # a column with more holds ids or prices, as "transaction" and "sale" may


def outcome_columns(table: Table, header: bool, taken: Collection[int]) -> list[int]:
    """The other columns whose name, or whose first cells, say that they tell what happened."""
    sample, found = table.sample(header), []
    for n, name in enumerate(table.top):
        words = {simplify(row[n]) for row in sample} - {""}
        is_named = header and _OUTCOME.fullmatch(simplify(name))
        known = list(filter(_HAPPENING.fullmatch, words))
        is_a_title = header and columns_for("item", [name])  # "Click" is a film
        is_free = n not in taken and not is_a_title and len(words) <= _MOST_KINDS
        if is_free and (is_named or 2 * len(known) >= len(words) > 0):
            found.append(n)
    return found


def refuse_mixed_lines(column: Column, counted: Mask) -> None:
    """Stop if the lines that would count as picks differ in what happened."""
    column = column.only(counted)
    kinds = ["" if is_blank(cell) else str(cell).strip().casefold() for cell in column.distinct]
    if len(set(kinds)) > 1:
        raise column.error(
            next(code for code, kind in enumerate(kinds) if kind != kinds[0]),
            f"the column {column.name!r} holds {sorted(set(kinds))[:6]}, so some lines may be no "
            f"picks. {_filter_or_map(column.name, 'amount')} If every line is a pick, "
            f"pass ignore=[{column.name!r}] to read_interactions.",
        )


def is_mapped_to(amounts: Vector, column: Column) -> bool:
    """Whether each kind of line has its own amount, as when 'view' was mapped to 1."""
    of_kind = np.empty(len(column.distinct))
    of_kind[column.codes] = amounts
    follows = np.array_equal(of_kind[column.codes], amounts, equal_nan=True)
    return follows and len(np.unique(of_kind)) > 1


def refuse_words(column: Column, what: str, missing: Missing) -> None:
    """A column of 'view' and 'buy', or True and False, needs numbers that only its owner knows."""
    if any(re.search(r"\d", number_in(cell, missing) or "") for cell in column.distinct):
        return
    if words := list(filter(None, (number_in(cell, missing) for cell in column.distinct))):
        raise column.error(
            0,
            f"the {what} column {column.name!r} holds words, {words[:6]}, not numbers. "
            + _filter_or_map(column.name, what),
        )


def _filter_or_map(name: str | int, what: str) -> str:
    return (
        f"In a frame, filter the lines, as in frame[frame[{name!r}] == …], and read them as a log; "
        f"or map the column to numbers, with frame[{name!r}].map({{…}}), and pass it as {what}=."
    )
