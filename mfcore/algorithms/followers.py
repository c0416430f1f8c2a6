"""Counts of what followed what. They hold the sequels that a few factors cannot.

Whenever j came g places after i, up to 5, add 1/g to C[i, j], and half as much to C[j, i].
Then divide by √(count + 5) of both items, as lesson 13's cosine does.
"""

import numpy as np

from mfcore.arrays import Matrix
from mfcore.data.baskets import Baskets
from mfcore.sparse import SparseRows

_REACH, _BACKWARDS, _SHRINK = 5, 0.5, 5


def plain_followers(histories: list[list[int]], n_items: int) -> Matrix:
    """C, from each user's items in order."""
    C, counts = np.zeros((n_items, n_items)), np.zeros(n_items)
    for history in histories:
        for place, i in enumerate(history):
            counts[i] += 1
            for g, j in enumerate(history[place + 1 : place + 1 + _REACH], 1):
                C[i, j] += 1 / g
                C[j, i] += _BACKWARDS / g
    return np.asarray(C / np.sqrt(np.outer(counts + _SHRINK, counts + _SHRINK)))


def followers(X: SparseRows) -> SparseRows:
    """The same, with only the filled cells. X is as in `data/baskets.py`.

    A basket's items share its middle place: in A, [B, C], D the places are 0, 1.5, 1.5 and 3.
    So they do not follow each other, and large baskets are too far apart to count.
    """
    places, n_items = Baskets(X).places, X.n_columns
    before, after, weights = [], [], []
    for shift in range(1, 2 * _REACH):  # two baskets whose middles are 5 apart span up to 10 picks
        # Every pick, beside the one that stands `shift` further on.
        g = places[shift:] - places[:-shift]
        near = np.flatnonzero((X.rows[shift:] == X.rows[:-shift]) & (g > 0) & (g <= _REACH))
        i, j = X.columns[near], X.columns[near + shift]
        before += [i, j]
        after += [j, i]
        weights += [1 / g[near], _BACKWARDS / g[near]]
    rows, columns, values = np.concatenate(before), np.concatenate(after), np.concatenate(weights)
    C = SparseRows.added_up(rows, columns, values, (n_items, n_items))
    roots = np.sqrt(np.bincount(X.columns, minlength=n_items) + _SHRINK)
    return C.with_values(C.values / (roots.repeat(C.counts) * roots[C.columns]))
