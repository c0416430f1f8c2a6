"""Each user's picks in order of time. Those of one moment are a basket, and have no order.

All of it is one `SparseRows` with a row for each user: the items, oldest first, and as each one's
value its age, which is the number of baskets that came after it.

    tea, then milk and jam together, then tea again:    items  tea  jam  milk  tea
                                                        ages    2    1    1     0
"""

from functools import cached_property

import numpy as np

from mfcore.arrays import Positions, Vector
from mfcore.sparse import SparseRows


def in_order(
    users: Positions, items: Positions, times: Vector, shape: tuple[int, int]
) -> SparseRows:
    """The items and their ages. An item that is twice in one basket counts once."""
    order = np.lexsort((items, times, users))
    users, items, times = users[order], items[order], times[order]
    opens_basket = (np.diff(users, prepend=-1) != 0) | (np.diff(times, prepend=np.nan) != 0)
    basket = np.cumsum(opens_basket)
    last_basket = basket[np.searchsorted(users, users, side="right") - 1]
    ages = (last_basket - basket).astype(float)
    is_kept = opens_basket | (np.diff(items, prepend=-1) != 0)
    return SparseRows.of(users[is_kept], items[is_kept], ages[is_kept], shape)


class Baskets:
    """The picks of such an X, numbered from 0 through all the users, and cut into baskets."""

    def __init__(self, X: SparseRows) -> None:
        self.X = X
        opens = (np.diff(X.rows, prepend=-1) != 0) | (np.diff(X.values, prepend=np.nan) != 0)
        self.of_pick = np.cumsum(opens) - 1
        starts = np.append(np.flatnonzero(opens), len(opens))
        self.items = SparseRows(starts, X.columns, np.ones(len(opens)), X.n_columns)  # a row each
        self.users = X.rows[opens]

    @cached_property
    def sizes(self) -> Positions:
        """For each pick, how many its basket holds."""
        return np.asarray(self.items.counts[self.of_pick])

    @cached_property
    def places(self) -> Vector:
        """Each pick's number, except that those of a basket share the mean of theirs."""
        return np.asarray(self.items.starts[self.of_pick] + (self.sizes - 1) / 2)

    def gaps_before(self, ends: Positions, users: Positions, window: int) -> SparseRows:
        """Row n has the last `window` picks of `users[n]` before pick number `ends[n]`.

        Each has its gap g as its value: 1 for the last, 2 for the one before. A basket that
        reaches into the window is taken whole.
        """
        starts = np.maximum(self.X.starts[users], ends - window)
        has_any = starts < ends
        starts[has_any] = self.items.starts[self.of_pick[starts[has_any]]]
        counts = ends - starts
        row_starts = np.append(0, np.cumsum(counts))
        picks = np.arange(row_starts[-1]) + np.repeat(starts - row_starts[:-1], counts)
        gaps = ends.repeat(counts) - self.places[picks]
        return SparseRows(row_starts, self.X.columns[picks], gaps, self.X.n_columns)
