"""What a list model sees of ratings or of a log: who picked what, and how gladly."""

from typing import NamedTuple, Self

import numpy as np

from mfcore.arrays import Mask, Vector
from mfcore.data.ratings import Ratings
from mfcore.factors import sigmoid
from mfcore.sparse import SparseRows


class Stars(NamedTuple):
    """What the ratings of one scale say about picks."""

    mean: float
    sd: float
    dislike_below: float  # a dislike is below both the middle of the scale and the mean
    hate_below: float  # a dislike in the lowest quarter of the scale, such as 1 or 1.5 stars of 5
    highest: float

    @classmethod
    def of(cls, ratings: Ratings) -> Self:
        # Scales start at 1 or below. If all gave 4 or 5, a 4 is still not the bottom.
        low, high = min(ratings.scale[0], 1), ratings.scale[1]
        dislike_below = min((low + high) / 2, ratings.mean) if ratings.sd else -np.inf
        hate_below = min(low + (high - low) / 4, dislike_below)
        return cls(ratings.mean, ratings.sd, dislike_below, hate_below, high)

    def gladness(self, ratings: Vector) -> Vector:
        """0 for a dislike, which is no pick. Else lesson 16's "would like it", up to 1."""
        if self.sd == 0:  # all the ratings were the same, so they tell nothing apart
            return np.ones(len(ratings))
        like = sigmoid((ratings - self.mean) / self.sd)
        most = sigmoid(np.array((self.highest - self.mean) / self.sd))
        return np.where(ratings < self.dislike_below, 0, like / most)

    def is_hated(self, ratings: Vector) -> Mask:
        return ratings < self.hate_below


def each_pair_once(histories: SparseRows) -> SparseRows:
    """Triples may repeat a pair. The last stands, and each row's items come in order."""
    pairs = (histories.rows * histories.n_columns + histories.columns)[::-1]
    distinct, last = np.unique(pairs, return_index=True)
    rows, columns = np.divmod(distinct, histories.n_columns)
    starts = np.searchsorted(rows, np.arange(len(histories) + 1))
    return SparseRows(starts, columns, histories.values[::-1][last], histories.n_columns)


def with_busy_users_lighter(X: SparseRows) -> SparseRows:
    """Two picks out of five say more about their likeness than two out of five hundred.

    In XᵀX a user with n picks then counts 1/√n, scaled so that the total is unchanged.
    """
    weights = X.counts[X.rows] ** -0.5
    return X.with_values((X.values * np.sqrt(weights / weights.mean())).astype(X.values.dtype))
