"""The models that predict ratings as μ + b_u + b_i + p·q."""

from collections.abc import Mapping

import numpy as np

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.ids import Id
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models.list_model import ListRecommender
from mfcore.models.newcomer import FactorNewcomer, history_of
from mfcore.models.picker import Picker
from mfcore.models.recommender import Recommender
from mfcore.ranking.pick_and_like import pick_times_like
from mfcore.ranking.popularity import WEIGHT_FOR_STRANGERS, with_popularity
from mfcore.ranking.ranker import Recommendations, SomeIds
from mfcore.ranking.reasons import Explanation
from mfcore.ranking.similar import most_similar, shrunk_cosines
from mfcore.ridge import biased_step
from mfcore.sparse import SparseRows


class FactorRecommender(Recommender):
    """Its `learn` sets `factors`, whose parts are then `mu`, `b_u`, `b_i`, `P` and `Q`."""

    @property
    def factors(self) -> Factors:
        """The five parameters together; `factors.scores` gives unclipped scores."""
        _ = self.ratings  # raises before fit
        return Factors(self.mu, self.b_u, self.b_i, self.P, self.Q)

    @factors.setter
    def factors(self, factors: Factors) -> None:
        self.mu = float(factors.mu)
        self.b_u, self.b_i, self.P, self.Q = map(np.ascontiguousarray, factors[1:])

    def score(self, users: Positions) -> Matrix:
        return self.factors.score_rows(users)

    # Shortcuts to the same numbers. A subclass that writes its own `score` does not get them.

    def score_pairs(self, users: Positions, items: Positions) -> Vector:
        return self.factors.scores_with_strangers(users, items)

    def score_one_pair(self, u: int, i: int) -> float:
        return self.mu + self.b_u.item(u) + self.b_i.item(i) + float(self.P[u].dot(self.Q[i]))

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        if ratings.is_log:
            raise ValueError(
                f"{type(self).__name__} predicts ratings, but there are none: this is a log. "
                "Use a list model such as EASERecommender. If a column does hold ratings, "
                "name it with read_ratings(..., rating=...)."
            )
        return super().data_to_learn(ratings)


class RidgeRecommender(FactorRecommender):
    """From lesson 9 on: a factor model in which a user is one ridge regression.

    So one more user is cheap. If its `learn` sets a `picker`, its lists are ranked by
    "would pick it" × "would like it".
    """

    penalties: Vector  # on a user's bias, and on each of their factors
    picker: Picker | None = None

    def fold_in(self, ratings: Mapping[Id, float]) -> FactorNewcomer:
        """A new user with these `ratings`, {item id: rating} or none. The model is unchanged."""
        history = history_of(ratings, self.ratings)
        x_u = self.solve_user(history.columns, history.values - self.mu)
        return FactorNewcomer(self, history, x_u)

    def solve_user(self, items: Positions, centred: Vector) -> Vector:
        """(b_u, p_u) for someone who gave these `items` the ratings μ + `centred`."""
        Y_u = np.column_stack([self.b_i[items], self.Q[items]])
        return biased_step(Y_u, centred, self.penalties)

    def ranking_keys(
        self, scores: Matrix, histories: SparseRows, popularity_weight: float | None
    ) -> Matrix:
        if popularity_weight is not None:
            return super().ranking_keys(scores, histories, popularity_weight)
        if self.picker is not None:
            pick = self.picker.would_pick(histories)
            return pick_times_like(pick, scores, self.mu, self.ratings.sd)
        has_no_rating = histories.counts[:, None] == 0
        if has_no_rating.any():
            return with_popularity(scores, self.ratings, WEIGHT_FOR_STRANGERS * has_no_rating)
        return scores

    def keys_as_factors(self, popularity_weight: float | None) -> Factors | None:
        return self.factors if popularity_weight == 0 and self.predicts_ratings else None

    def similar_items(
        self, item_id: Id, top_n: int = 5, *, only: SomeIds = None, exclude: SomeIds = None
    ) -> Recommendations:
        """The items that are most like this one, with their similarity, best first."""
        item_ids = self.ratings.item_ids
        i = item_ids.position(item_id)
        return most_similar(item_ids, i, self.similarities(i), top_n, only, exclude)

    def similarities(self, item: int) -> Vector:
        """The cosine of each vector with this `item`'s, times n / (n + 20) if it has n ratings."""
        return shrunk_cosines(self.Q, item, self.ratings.item_counts)

    @property
    def pick_model(self) -> ListRecommender:
        """The list model behind "would pick it". It is fitted when it is first needed."""
        _ = self.ratings  # raises before fit
        if self.picker is None:
            raise ValueError(f"A {type(self).__name__} does not choose by what the user picked.")
        return self.picker.fitted()

    def explain(self, user_id: Id, item_id: Id, top_n: int = 3) -> Explanation:
        """The user's own items that most raise the score of `pick_model`, with what each adds."""
        return self.pick_model.explain(user_id, item_id, top_n)

    def explain_history(self, history: SparseRows, item_id: Id, top_n: int) -> Explanation:
        """`explain`, for a newcomer with this `history`."""
        return self.pick_model.explain_history(history, item_id, top_n)
