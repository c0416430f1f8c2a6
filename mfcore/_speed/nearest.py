"""Lesson 13's similarities, a row at a time, so that items × items is never held whole."""

import numpy as np

from mfcore._speed.top import largest
from mfcore.settings import Progress
from mfcore.sparse import SparseRows

_FEW_TERMS = 200  # with this many items for each term, sorting beats a pass over all the items


def nearest_items(
    X: SparseRows, n_neighbours: int, shrink: float, progress: Progress
) -> SparseRows:
    """S, items × items, in which row i keeps only the `n_neighbours` most similar to i."""
    n_items = X.n_columns
    lengths = np.sqrt(np.bincount(X.columns, X.values**2, n_items))
    counts, sums = np.zeros(n_items, np.intp), np.zeros(n_items)
    kept_items, kept_similarities = [np.zeros(0, np.intp)], [np.zeros(0)]
    for i in np.flatnonzero(lengths).tolist():
        columns, terms = X.terms_of_sum(*X.T.row(i))
        np.add.at(sums, columns, terms)  # x_i·x_j for every j
        sums[i] = 0
        if _FEW_TERMS * len(terms) < n_items:
            others = np.unique(columns[columns != i])
        else:
            (others,) = (sums != 0).nonzero()
        similarities = sums[others] / (lengths[i] * lengths[others] + shrink)
        sums[others] = 0
        if len(others) > n_neighbours:
            nearest = largest(similarities, n_neighbours)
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
