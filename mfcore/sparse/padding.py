"""Rows of unequal length, as a few rectangular arrays that NumPy can take in one call each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mfcore.arrays import Positions

# Work is cut into pieces of about this many numbers, to stay in the processor's cache.
NUMBERS_PER_PIECE = 131_072
# Starting a new group of rows costs about as much as this many numbers of padding.
_PADDING_PER_GROUP = 2_048


class Group(NamedTuple):
    """Rows with about as many entries as each other, padded to the same width."""

    rows: Positions  # (n,)
    entries: Positions  # (n, width): which entries each row has; -1 pads
    columns: Positions  # (n, width): the column of each of those; -1 pads


def stable_order(keys: Positions) -> Positions:
    """The order that sorts positions. NumPy sorts the narrowest integers fastest."""
    return np.argsort(keys.astype(np.min_scalar_type(keys.max(initial=0))), kind="stable")


def padded_groups(
    rows: Positions,
    columns: Positions,
    numbers_each: int,
    most_numbers: int = NUMBERS_PER_PIECE,
    most_padding: int = _PADDING_PER_GROUP,
) -> Iterator[Group]:
    """Cut the rows that have entries, longest first, into groups that need little padding.

    The caller will gather `numbers_each` numbers for every entry of a group.
    """
    counts, by_row = np.bincount(rows), stable_order(rows)
    first = np.cumsum(counts) - counts
    waiting = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    while len(waiting):
        width = int(counts[waiting[0]])
        members = waiting[: 1 + most_numbers // (width * numbers_each)]
        padding = np.cumsum(width - counts[members]) * numbers_each
        members = members[padding <= most_padding]
        waiting = waiting[len(members) :]
        slots = np.arange(width)
        real = slots < counts[members, None]
        entries = np.where(real, by_row.take(first[members, None] + slots, mode="clip"), -1)
        yield Group(members, entries, np.where(real, columns[entries], -1))
