"""Lesson 10's hybrid: content while an item is new, collaboration as its ratings arrive."""

import numpy as np

from mfcore import settings
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.features import Features, ItemFeatures
from mfcore.data.ids import Id
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models.als import ALSRecommender
from mfcore.models.content import ContentRecommender
from mfcore.models.content_picks import HybridPicks, Room
from mfcore.models.feature_model import FeatureRecommender
from mfcore.models.list_model import ListRecommender
from mfcore.models.picker import Picker, PickModel, checked_pick_model, pick_model_for
from mfcore.ranking.pick_and_like import would_like
from mfcore.ranking.reasons import Explanation
from mfcore.settings import Progress
from mfcore.sparse import SparseRows


class HybridRecommender(FeatureRecommender):
    """Predicts α·(ALS's score) + (1 − α)·(the content model's score).

    For an item with n ratings, α = n / (n + switch_at): the two count equally at
    `switch_at` ratings. After `fit`, `weights` holds each item's α, and `collaborative`
    and `content` are the two fitted models. `reg` and `pick_model` are those of ALS.

    Its lists keep room for items that nobody has picked: `new_share` times their share of the
    catalogue, for those who like such items. Each pick multiplies that bonus by
    switch_at / (switch_at + 1).

    On a log it predicts no ratings. Its score is that of `pick_model`, plus the bonus.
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
        new_share: float = 0.53,
    ) -> None:
        self.features = ItemFeatures.of(features)
        self.switch_at = settings.positive("switch_at", switch_at)
        self.n_factors = settings.whole_number("n_factors", n_factors, 1)
        self.random_state = settings.seed(random_state)
        self.reg = settings.optional(settings.positive, "reg", reg)
        self.given_pick_model = self.fitted_pick_model = checked_pick_model(pick_model)
        self.new_share = (
            1.0 if new_share == 1 else new_share and settings.fraction("new_share", new_share)
        )

    def learn(self, ratings: Ratings, progress: Progress) -> None:
        self.features.in_order(ratings.item_ids)  # an item with no features stops us now
        self.room = Room(self.features, ratings, self.switch_at, self.new_share)
        if ratings.is_log:
            self._learn_picks(ratings, progress)
        else:
            self._learn_stars(ratings, progress)

    def _learn_picks(self, log: Ratings, progress: Progress) -> None:
        self.fitted_reg, self.fitted_pick_model = (
            self.reg,
            pick_model_for(log, self.given_pick_model),
        )
        collaborative = Picker(self.fitted_pick_model, log).fitted()
        self.on_log = HybridPicks(collaborative, self.room).fit(log, progress=progress)

    def _learn_stars(self, ratings: Ratings, progress: Progress) -> None:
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
        self.picker, self.on_log = als.picker, None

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
        if self.on_log is not None:
            return self.on_log.similarities(item)
        alpha = self.weights[item]
        by_als, by_content = self.collaborative.similarities(item), self.content.similarities(item)
        return np.asarray(alpha * by_als + (1 - alpha) * by_content)

    def ranking_keys(
        self, scores: Matrix, histories: SparseRows, popularity_weight: float | None
    ) -> Matrix:
        keys = super().ranking_keys(scores, histories, popularity_weight)
        if self.on_log is not None or popularity_weight is not None:
            return keys
        if self.room.factor is None:  # like the pick model, it waits for the first list
            users = self.room.sample()
            stars, theirs = self.score(users), self.ratings.by_user.take(users)
            self.room.set_factor(
                super().ranking_keys(stars, theirs, None), theirs, self._like(stars)
            )
        return keys + self.room.bonus(keys, histories, self._like(scores))

    def explain_history(self, history: SparseRows, item_id: Id, top_n: int) -> Explanation:
        return self._reasons_for(item_id).explain_history(history, item_id, top_n)

    def explain(self, user_id: Id, item_id: Id, top_n: int = 3) -> Explanation:
        """The user's own items that most raise this one; by their features, if it is new."""
        return self._reasons_for(item_id).explain(user_id, item_id, top_n)

    def _reasons_for(self, item_id: Id) -> ListRecommender:
        is_new = self.room.newness[self.ratings.item_ids.position(item_id)] == 1
        return self.room.picker.fitted() if is_new and self.on_log is None else self.pick_model

    def _like(self, stars: Matrix) -> Matrix:
        return would_like(stars, self.mu, self.ratings.sd)


def _blended_users(als: Matrix, content: Matrix) -> Matrix:
    """The hybrid's rows (b_u, p), from those of its two parts."""
    return np.column_stack([content[:, 0], als[:, 0] - content[:, 0], als[:, 1:], content[:, 1:]])
