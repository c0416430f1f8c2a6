"""Lesson 13: item neighbours (Sarwar et al., 2001). Items are alike if the same people pick them.

    s_ij = n_ij / (√(n_i·n_j) + shrink)

where n_i people picked item i, and n_ij picked both. This is a cosine, shrunk so that two items
with one shared buyer are not twins. A user's score for an item is the sum of its similarities
to the items that they picked: X @ S.

For a large catalogue, `_speed/nearest.py` keeps only the largest entries of each row of S.
"""

import numpy as np

from mfcore.arrays import Matrix


def plain_similarities(X: Matrix, shrink: float) -> Matrix:
    """S, items × items. X is users × items, with 1 for a pick and 0 for a blank."""
    both = X.T @ X
    n = np.diag(both)
    return np.asarray((both - np.diag(n)) / (np.sqrt(np.outer(n, n)) + shrink))
