"""What the two models of features share: on a log, a list model answers for them."""

from typing import Any

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.features import ItemFeatures
from mfcore.data.ratings import Ratings
from mfcore.models.factor_model import RidgeRecommender
from mfcore.models.list_model import ListRecommender
from mfcore.models.newcomer import refuse_a_score_of_its_own
from mfcore.models.recommender import Recommender
from mfcore.sparse import SparseRows


class FeatureRecommender(RidgeRecommender):
    """Its `learn` sets `factors` from ratings, or `on_log` from a log."""

    features: ItemFeatures
    on_log: ListRecommender | None = None

    @property
    def predicts_ratings(self) -> bool:  # type: ignore[override]
        """False once it is fitted on a log."""
        return self.on_log is None

    @property
    def pick_model(self) -> ListRecommender:
        """The list model behind "would pick it". On a log, it is the whole model."""
        return self.on_log or super().pick_model

    def fold_in(self, ratings: Any) -> Any:
        """A new user with these `ratings`, {item id: rating}; on a log, a list of item ids."""
        refuse_a_score_of_its_own(self)
        if self.on_log is None:
            return super().fold_in(ratings)
        return self.on_log.fold_in(ratings)

    def score(self, users: Positions) -> Matrix:
        if self.on_log is None:
            return super().score(users)
        return self.on_log.score(users)

    def score_pairs(self, users: Positions, items: Positions) -> Vector:
        if self.on_log is None:
            return super().score_pairs(users, items)
        return self.on_log.score_pairs(users, items)

    def score_one_pair(self, u: int, i: int) -> float:
        if self.on_log is None:
            return super().score_one_pair(u, i)
        return self.on_log.score_one_pair(u, i)

    def ranking_keys(
        self, scores: Matrix, histories: SparseRows, popularity_weight: float | None
    ) -> Matrix:
        if self.on_log is None:
            return super().ranking_keys(scores, histories, popularity_weight)
        return self.on_log.ranking_keys(scores, histories, popularity_weight)

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        return self.features.with_new_items(Recommender.data_to_learn(self, ratings))
