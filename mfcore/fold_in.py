"""Serving a new user from a fitted model, without fitting it again."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import overload

import numpy as np

from mfcore.arrays import Positions, Vector
from mfcore.biased_rows import solve_one
from mfcore.ids import Id, Ids, as_ids, is_one_id
from mfcore.ranking import Recommendations
from mfcore.ratings import checked_values
from mfcore.recommender import Recommender


class RidgeRecommender(Recommender):
    """A model in which a user is one ridge regression, so that one more user is cheap."""

    _regs: Vector

    def fold_in(self, ratings: Mapping[Id, float]) -> "Newcomer":
        """A new user with these {item id: rating}, which may be none. The model is unchanged."""
        if not isinstance(ratings, Mapping):
            raise ValueError(f"fold_in takes a dict such as {{item id: 5}}, not {ratings!r}.")
        items = self.ratings.item_ids.positions(list(ratings))
        values = checked_values(list(ratings.values()))[0] if ratings else np.zeros(0)
        return Newcomer(self, items, self._solve_user(items, values - self.mu))

    def _solve_user(self, items: Positions, centred: Vector) -> Vector:
        """(b_u, p_u) for someone who gave these items the ratings μ + `centred`."""
        return solve_one(np.column_stack([self.b_i[items], self.Q[items]]), centred, self._regs)


class Newcomer:
    """One folded-in user, with their `bias` and their vector `p`."""

    def __init__(self, model: Recommender, rated: Positions, x_u: Vector) -> None:
        self.bias, self.p = float(x_u[0]), x_u[1:]
        self._model, self._rated = copy(model), rated  # a later fit must not change our items
        self._scores = model.mu + self.bias + model.b_i + model.Q @ self.p

    @overload
    def predict(self, item_id: Id) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, item_id: Ids) -> Vector: ...
    def predict(self, item_id: Id | Ids) -> float | Vector:
        """The predicted rating, clipped to the scale. A list of ids gives an array."""
        items = self._model.ratings.item_ids.positions(as_ids(item_id))
        predicted = self._scores[items].clip(*self._model.scale)
        return float(predicted[0]) if is_one_id(item_id) else predicted

    def recommend(
        self,
        top_n: int = 3,
        candidate_items: Iterable[Id] | None = None,
        *,
        popularity_weight: float | None = None,
    ) -> Recommendations:
        """As `Recommender.recommend`, for this user."""
        return self._model._best(
            self._scores, self._rated, top_n, candidate_items, popularity_weight
        )
