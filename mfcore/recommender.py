"""What every model shares: checking input, predicting, and choosing what to recommend."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self, overload

import numpy as np

from mfcore import settings
from mfcore.arrays import Positions, Vector
from mfcore.factors import Factors
from mfcore.ids import Id, Ids, as_ids, is_one_id
from mfcore.ranking import Ranker, Recommendations
from mfcore.ratings import Ratings
from mfcore.settings import Progress, Scale
from mfcore.triples import Triples, as_ratings

_SCORES_PER_BLOCK = 1_000_000


class Recommender(ABC):
    """A model that scores (u, i) as mu + b_u[u] + b_i[i] + P[u]·Q[i].

    Subclasses differ in how they learn those five. Rows follow the order of
    `ratings.user_ids` and `ratings.item_ids`.
    """

    _ratings: Ratings | None = None
    _ranker: Ranker
    # With nothing known about a user, an item that many have rated is the safer offer.
    _popularity_for_strangers = 0.3
    _popularity_for_regulars = 0.0
    _ranks_by_returned_score = False

    @abstractmethod
    def _learn(self, ratings: Ratings, progress: Progress | None) -> Factors:
        """Learn the parameters, changing nothing in `self` until nothing can fail."""

    def fit(
        self,
        ratings: Ratings | Triples,
        n_users: int | None = None,
        n_items: int | None = None,
        *,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from a `Ratings`, or from (user, item, rating) triples and their two sizes.

        Each call starts afresh, and one that fails leaves the model as it was.
        `progress(done, total)` is called after each pass over the ratings.
        """
        data = self._prepare(ratings, n_users, n_items)
        return self._keep(self._learn(data, progress), data)

    def _prepare(
        self, ratings: Ratings | Triples, n_users: int | None, n_items: int | None
    ) -> Ratings:
        return as_ratings(ratings, n_users, n_items)

    def _keep(self, factors: Factors, ratings: Ratings) -> Self:
        self.mu = float(factors.mu)
        self.b_u, self.b_i, self.P, self.Q = map(np.ascontiguousarray, factors[1:])
        self._ratings = ratings
        self._ranker = Ranker(ratings, self._ranks_by_returned_score)
        return self

    @property
    def ratings(self) -> Ratings:
        """The ratings that the model was fitted on."""
        if self._ratings is None:
            raise RuntimeError(f"This {type(self).__name__} has learned nothing: call fit first.")
        return self._ratings

    @property
    def scale(self) -> Scale:
        """The range to which predictions are clipped."""
        return self.ratings.scale

    @property
    def factors(self) -> Factors:
        """The five parameters together; `factors.scores` gives unclipped scores."""
        _ = self.ratings  # raises before fit
        return Factors(self.mu, self.b_u, self.b_i, self.P, self.Q)

    @overload
    def predict(self, user_id: Id, item_id: Id) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, user_id: Id | Ids, item_id: Id | Ids) -> Vector: ...
    def predict(self, user_id: Any, item_id: Any) -> float | Vector:
        """The predicted rating, clipped to the scale. Lists of ids give an array."""
        data = self.ratings
        low, high = data.scale
        if is_one_id(user_id) and is_one_id(item_id):
            u, i = data.user_ids.position(user_id), data.item_ids.position(item_id)
            score = self.mu + self.b_u.item(u) + self.b_i.item(i) + float(self.P[u].dot(self.Q[i]))
            return low if score < low else high if score > high else score
        return self.factors.scores(*self._pairs(user_id, item_id)).clip(low, high)

    def _pairs(self, user_id: Any, item_id: Any) -> tuple[Positions, Positions]:
        """Positions for two lists of ids, or for one id against a list."""
        users = self.ratings.user_ids.positions(as_ids(user_id))
        items = self.ratings.item_ids.positions(as_ids(item_id))
        if len(users) != len(items) and not (is_one_id(user_id) or is_one_id(item_id)):
            raise ValueError(
                f"{len(users)} users and {len(items)} items do not pair up: "
                "give equally many, or a single id for one of the two."
            )
        users, items = np.broadcast_arrays(users, items)
        return users, items

    def recommend(
        self,
        user_id: Id,
        top_n: int = 3,
        candidate_items: Iterable[Id] | None = None,
        *,
        popularity_weight: float | None = None,
    ) -> Recommendations:
        """Up to `top_n` pairs (item id, predicted rating to 4 decimals), best first.

        The candidates are the items that the user has not rated, or else
        `candidate_items`, rated or not, each once. On a tie the earlier id comes first.

        A `popularity_weight` w adds w · sd · ln(the item's number of ratings) to the
        score that ranks, not to the rating that is returned; sd is that of the ratings.
        """
        u = self.ratings.user_ids.position(user_id)
        scores = self.factors.score_rows(np.array([u]))[0]
        rated = self._ranker.rated_by(u)
        return self._best(scores, rated, top_n, candidate_items, popularity_weight)

    def recommend_all(
        self, top_n: int = 10, *, popularity_weight: float | None = None
    ) -> dict[Id, Recommendations]:
        """`recommend` for every user, a block at a time so that memory stays small."""
        data, lists = self.ratings, {}
        block = 1 + _SCORES_PER_BLOCK // data.n_items
        for start in range(0, data.n_users, block):
            users = np.arange(start, min(start + block, data.n_users))
            for u, scores in enumerate(self.factors.score_rows(users), start):
                rated = self._ranker.rated_by(u)
                lists[data.user_ids[u]] = self._best(scores, rated, top_n, None, popularity_weight)
        return lists

    def _best(
        self,
        scores: Vector,
        rated: Positions,
        top_n: int,
        candidate_items: Iterable[Id] | None,
        weight: float | None,
    ) -> Recommendations:
        top_n = settings.whole_number("top_n", top_n, 0)
        if weight is None:
            weight = self._popularity_for_regulars if len(rated) else self._popularity_for_strangers
        weight = settings.non_negative("popularity_weight", weight)
        if candidate_items is None:
            allowed = np.ones(len(scores), dtype=bool)
            allowed[rated] = False
        elif is_one_id(candidate_items):
            raise ValueError(f"candidate_items must be a list: write [{candidate_items!r}].")
        else:
            allowed = np.zeros(len(scores), dtype=bool)
            allowed[self.ratings.item_ids.positions(as_ids(candidate_items))] = True
        return self._ranker.best(scores, allowed, top_n, weight)
