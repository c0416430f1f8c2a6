"""Lesson 10's hybrid: content while an item is new, collaboration as its ratings arrive."""

import numpy as np

from mfcore import settings
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.features import Features, ItemFeatures
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models.als import ALSRecommender
from mfcore.models.content import ContentRecommender
from mfcore.models.factor_model import RidgeRecommender
from mfcore.models.picker import PickModel, checked_pick_model
from mfcore.settings import Progress


class HybridRecommender(RidgeRecommender):
    """Predicts α·(ALS's score) + (1 − α)·(the content model's score).

    For an item with n ratings, α = n / (n + switch_at): the two count equally at
    `switch_at` ratings. After `fit`, `weights` holds each item's α, and `collaborative`
    and `content` are the two fitted models. `reg` and `pick_model` are those of ALS.
    """

    def __init__(
        self,
        features: Features,
        switch_at: float = 3.0,
        n_factors: int = 10,
        random_state: int = 0,
        *,
        reg: float | None = None,
        pick_model: PickModel = None,
    ) -> None:
        self.features = ItemFeatures.of(features)
        self.switch_at = settings.positive("switch_at", switch_at)
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.random_state = settings.seed(random_state)
        self.reg = settings.optional(settings.positive, "reg", reg)
        self.given_pick_model = self.fitted_pick_model = checked_pick_model(pick_model)

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        content = ContentRecommender(self.features).fit(ratings)
        als = ALSRecommender(
            self.n_factors,
            self.reg,
            random_state=self.random_state,
            pick_model=self.given_pick_model,
        ).fit(ratings, progress=progress)
        alpha = ratings.item_counts / (ratings.item_counts + self.switch_at)
        self.collaborative, self.content, self.weights = als, content, alpha
        self.fitted_reg, self.fitted_pick_model = als.fitted_reg, als.fitted_pick_model
        self.picker = als.picker

        # The blend is itself μ + b_u + b_i + p·q, with longer vectors. Multiply out
        #     p = (ALS's b_u − content's b_u,  ALS's p,      content's p)
        #     q = (α,                          α · ALS's q,  (1 − α) · content's q)
        # and add content's b_u: each part of both scores turns up with its weight.
        X = _blended_users(
            np.column_stack([als.b_u, als.P]), np.column_stack([content.b_u, content.P])
        )
        Q = np.column_stack([alpha, alpha[:, None] * als.Q, (1 - alpha[:, None]) * content.Q])
        b_i = alpha * als.b_i + (1 - alpha) * content.b_i
        self.factors = Factors(als.mu, X[:, 0], b_i, X[:, 1:], Q)

    def solve_user(self, items: Positions, centred: Vector) -> Vector:
        by_als = self.collaborative.solve_user(items, centred)
        by_content = self.content.solve_user(items, centred)
        return np.asarray(_blended_users(by_als[None], by_content[None])[0])

    def similarities(self, item: int) -> Vector:
        """By ratings as far as this `item` has them, and otherwise by features."""
        alpha = self.weights[item]
        by_als, by_content = self.collaborative.similarities(item), self.content.similarities(item)
        return np.asarray(alpha * by_als + (1 - alpha) * by_content)

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        return self.features.with_new_items(super().data_to_learn(ratings))


def _blended_users(als: Matrix, content: Matrix) -> Matrix:
    """The hybrid's rows (b_u, p), from those of its two parts."""
    return np.column_stack([content[:, 0], als[:, 0] - content[:, 0], als[:, 1:], content[:, 1:]])
