"""The two models to beat: biases alone for ratings, and popularity for lists."""

import numpy as np

from mfcore.biased_rows import BiasedRows, as_factors, penalties
from mfcore.factors import Factors
from mfcore.fold_in import RidgeRecommender
from mfcore.ratings import Ratings
from mfcore.recommender import Recommender
from mfcore.settings import Progress

_ITERATIONS = 5


class BaselineRecommender(RidgeRecommender):
    """Predicts μ + b_u + b_i, so every user gets the same order of items.

    It minimises Σ e² + 3·(‖b_u‖² + ‖b_i‖²) by alternating between the two sides.
    """

    def _learn(self, ratings: Ratings, progress: Progress | None) -> Factors:
        mu, regs = float(ratings.values.mean()), penalties(0, k=0)
        by_user, by_item = BiasedRows.both_sides(ratings, ratings.values - mu, k=0)
        Y = np.zeros((ratings.n_items, 1))
        for done in range(1, _ITERATIONS + 1):
            X = by_user.solve(Y, regs)
            Y = by_item.solve(X, regs)
            if progress:
                progress(done, _ITERATIONS)
        self._regs = regs
        return as_factors(mu, X, Y)


class PopularityRecommender(Recommender):
    """Offers everyone the most rated items, and predicts the mean rating for all."""

    _popularity_for_regulars = 1.0

    def _learn(self, ratings: Ratings, progress: Progress | None) -> Factors:
        X, Y = np.zeros((ratings.n_users, 1)), np.zeros((ratings.n_items, 1))
        return as_factors(float(ratings.values.mean()), X, Y)
