"""Lesson 13: how good a list is. The measures use it, and so do defaults that choose a setting."""

import numpy as np

from mfcore.arrays import Mask, Positions, Vector


def ndcg(is_hit: Mask, n_liked: Positions) -> Vector:
    """Each list's Σ over hits 1/log₂(1 + place), over the most that it could have earned.

    `is_hit` has a row for each list and a column for each place. Every `n_liked` is 1 or more.
    """
    earns = 1 / np.log2(2 + np.arange(is_hit.shape[1]))
    best = np.cumsum(earns)[np.minimum(n_liked, len(earns)) - 1]
    return np.asarray(is_hit @ earns / best)
