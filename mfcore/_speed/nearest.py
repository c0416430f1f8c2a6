"""Lesson 13's similarities, a row at a time, so that items × items is never held whole."""

import numpy as np

from mfcore.settings import Progress
from mfcore.sparse import SparseRows


def nearest_items(
    X: SparseRows, n_neighbours: int, shrink: float, progress: Progress
) -> SparseRows:
    """S, items × items, in which row i keeps only the `n_neighbours` most similar to i."""
    n_items = X.n_columns
    lengths = np.sqrt(np.bincount(X.columns, X.values**2, n_items))
    counts = np.zeros(n_items, np.intp)
    kept_items, kept_similarities = [np.zeros(0, np.intp)], [np.zeros(0)]
    for i in np.flatnonzero(lengths).tolist():
        users, x_i = X.T.row(i)
        others, products = X.sum_of_rows(users, x_i)  # x_i·x_j for every j that shares a user
        others, products = others[others != i], products[others != i]
        similarities = products / (lengths[i] * lengths[others] + shrink)
        if len(others) > n_neighbours:
            nearest = np.argpartition(-similarities, n_neighbours)[:n_neighbours]
            others, similarities = others[nearest], similarities[nearest]
        counts[i] = len(others)
        kept_items.append(others)
        kept_similarities.append(similarities)
        progress(i, n_items)
    progress(n_items, n_items)
    starts = np.append(0, np.cumsum(counts))
    return SparseRows(
        starts, np.concatenate(kept_items), np.concatenate(kept_similarities), n_items
    )
