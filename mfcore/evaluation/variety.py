"""Lesson 13: what lists are like, whether or not they hit."""

import math

import numpy as np

from mfcore.arrays import Positions
from mfcore.data.ids import UNKNOWN
from mfcore.data.ratings import Ratings
from mfcore.sparse import SparseRows

_LISTS_FOR_DIVERSITY = 1000  # evenly spaced; more would cost much and change little


def variety(train: Ratings, lists: Positions) -> tuple[float, float, float]:
    """Coverage, novelty and diversity. Each row is a list, with UNKNOWN in its empty places."""
    shown = lists[lists != UNKNOWN]
    if not len(shown):
        return 0.0, math.nan, math.nan
    shares = (train.item_counts[shown] + 1) / (train.n_users + 1)  # + 1, so that none is 0
    sample = lists[np.sum(lists != UNKNOWN, axis=1) > 1]
    sample = sample[:: 1 + (len(sample) - 1) // _LISTS_FOR_DIVERSITY or 1]
    likeness = [_mean_cosine(train.by_item, items[items != UNKNOWN]) for items in sample]
    diversity = 1 - float(np.mean(likeness)) if likeness else math.nan
    return len(np.unique(shown)) / train.n_items, float(-np.log2(shares).mean()), diversity


def _mean_cosine(audiences: SparseRows, items: Positions) -> float:
    """Over all pairs of these items. With each audience as a vector a of length 1,

    Σ over pairs a·a′ = ‖Σ a‖² − Σ ‖a‖²
    """
    chosen = audiences.take(items)
    total = np.bincount(chosen.columns, chosen.counts.repeat(chosen.counts) ** -0.5)
    n = len(items)
    return float(total @ total - np.count_nonzero(chosen.counts)) / (n * (n - 1))
