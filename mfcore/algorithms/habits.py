"""Buying again: a customer's own counts, which fade, and how often each item is bought again.

Each time that a customer bought an item adds fade^age / ∛size to their count of it, where age is
the number of their baskets since, and size is that basket's: what is bought alone was wanted.

Milk is bought again, and a kettle is not. An item's habit is the share of its buyers' later
baskets that held it again, against that share for the usual purchase.
"""

import numpy as np

from mfcore.arrays import Vector
from mfcore.data.baskets import Baskets
from mfcore.sparse import SparseRows

_POWER_OF_SIZE = 1 / 3
_BASKETS_OF_SHRINK = 20  # an item starts as if this many later baskets had shown the usual habit


def plain_counts(baskets: list[list[int]], n_items: int, fade: float) -> Vector:
    """One customer's count of each item, from their baskets in order."""
    counts = np.zeros(n_items)
    for basket in baskets:
        counts *= fade
        counts[basket] += 1 / len(basket) ** _POWER_OF_SIZE
    return counts


def faded_counts(X: SparseRows, fade: float) -> SparseRows:
    """The same for all the customers. X is as in `data/baskets.py`."""
    ages = X.values
    terms = fade**ages / Baskets(X).sizes ** _POWER_OF_SIZE
    return SparseRows.added_up(X.rows, X.columns, terms, X.shape)


def habits(X: SparseRows) -> Vector:
    """For each item: 1 if it is bought again as the usual purchase is, and 2 if twice as often."""
    # Each customer's first purchase of an item. Its age is how many chances they have had since.
    _, first = np.unique(X.rows * X.n_columns + X.columns, return_index=True)
    counts = np.bincount(X.columns, minlength=X.n_columns)
    again = counts - np.bincount(X.columns[first], minlength=X.n_columns)
    later_baskets = np.bincount(X.columns[first], X.values[first], X.n_columns)
    if not again.any():
        return np.ones(X.n_columns)
    overall = again.sum() / later_baskets.sum()
    shares = (again + _BASKETS_OF_SHRINK * overall) / (later_baskets + _BASKETS_OF_SHRINK)
    return np.asarray(shares / np.average(shares, weights=counts))
