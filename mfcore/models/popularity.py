"""The list to beat: the same most rated items for everyone."""

from functools import cached_property

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.picks import each_pair_once
from mfcore.data.ratings import Ratings
from mfcore.models.recommender import Recommender
from mfcore.settings import Progress
from mfcore.sparse import SparseRows


class PopularityRecommender(Recommender):
    """Offers the items that most users have rated or picked, in the order of that count.

    On ratings it predicts the mean for all. On a log an item's score is its count.
    """

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        progress(1, 1)

    @cached_property
    def counts(self) -> Vector:
        """How many users have rated or picked each item."""
        picks = each_pair_once(self.ratings.by_user)
        return np.bincount(picks.columns, minlength=picks.n_columns).astype(float)

    def score(self, users: Positions) -> Matrix:
        row = self.counts if self.ratings.is_log else np.full(len(self.counts), self.ratings.mean)
        return np.tile(row, (len(users), 1))

    def ranking_keys(
        self, scores: Matrix, histories: SparseRows, popularity_weight: float | None
    ) -> Matrix:
        return scores if self.ratings.is_log else np.broadcast_to(self.counts, scores.shape)
