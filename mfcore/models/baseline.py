"""Lesson 9's error to beat: biases alone."""

from mfcore.algorithms.biased_als import biases_alone, penalties
from mfcore.data.ratings import Ratings
from mfcore.models.factor_model import RidgeRecommender
from mfcore.settings import Progress


class BaselineRecommender(RidgeRecommender):
    """Predicts μ + b_u + b_i, so every user gets the same order of items.

    It minimises Σ e² + 3·(‖b_u‖² + ‖b_i‖²) by alternating between the two sides.
    """

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        self.factors = biases_alone(ratings, progress)
        self.penalties = penalties(0, k=0)
