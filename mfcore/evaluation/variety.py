"""Lesson 13: what lists are like, whether or not they hit."""

import math

import numpy as np
from numpy.typing import NDArray

from mfcore.arrays import Positions, Vector
from mfcore.data.ids import UNKNOWN
from mfcore.data.ratings import Ratings

# Diversity is of evenly spaced lists; more would cost much and change little.
_MOST_LISTS, _MOST_PAIRS = 1000, 500_000


def variety(train: Ratings, lists: Positions) -> tuple[float, float, float]:
    """Coverage, novelty and diversity. Each row is a list, with UNKNOWN in its empty places."""
    shown = lists[lists != UNKNOWN]
    if not len(shown):
        return 0.0, math.nan, math.nan
    shares = (train.item_counts[shown] + 1) / (train.n_users + 1)  # + 1, so that none is 0
    sample = lists[np.sum(lists != UNKNOWN, axis=1) > 1]
    most = min(_MOST_LISTS, 1 + 2 * _MOST_PAIRS // lists.shape[1] ** 2)
    sample = sample[:: 1 + (len(sample) - 1) // most or 1]
    diversity = 1 - float(_mean_cosines(train, sample).mean()) if len(sample) else math.nan
    return len(np.unique(shown)) / train.n_items, float(-np.log2(shares).mean()), diversity


def _mean_cosines(train: Ratings, lists: Positions) -> Vector:
    """For each list, over all its pairs of items: n_ij / √(n_i·n_j), as for neighbours."""
    items, rows = np.unique(lists, return_inverse=True)
    audiences = _audiences(train, items)
    roots = np.sqrt(np.bitwise_count(audiences).sum(axis=1).clip(1))
    total = np.zeros(len(lists))
    for place in range(1, lists.shape[1]):
        this, earlier = rows[:, place, None], rows[:, :place]
        shared = np.bitwise_count(audiences[this] & audiences[earlier]).sum(axis=2)
        total += np.sum(shared / (roots[this] * roots[earlier]), axis=1)
    n = np.sum(lists != UNKNOWN, axis=1)
    return np.asarray(total / (n * (n - 1) / 2))


def _audiences(train: Ratings, items: Positions) -> NDArray[np.uint64]:
    """A row for each of these items, in which bit u says whether user u has it."""
    row_of = np.full(train.n_items + 1, -1)  # the last entry answers for UNKNOWN
    row_of[items] = np.arange(len(items))
    rows = row_of[train.items]
    rows, users = rows[rows >= 0], train.users[rows >= 0]
    bits = np.zeros((len(items), 1 + train.n_users // 64), np.uint64)
    np.bitwise_or.at(bits, (rows, users >> 6), np.uint64(1) << (users & 63).astype(np.uint64))
    return bits
