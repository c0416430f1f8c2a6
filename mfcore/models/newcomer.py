"""What `fold_in` returns: a new user, served by a model that was not fitted again.

Their scores come from the model. Lesson 6's ridge step is `solve_user` in `factor_model.py`.
"""

from copy import copy
from typing import Any, overload

import numpy as np

from mfcore.arrays import Vector
from mfcore.data.ids import Id, Ids, is_one_id
from mfcore.data.matrices import is_frame
from mfcore.data.meaning import checked_values
from mfcore.data.ratings import Ratings
from mfcore.models.recommender import Recommender, request_to
from mfcore.models.scoring import lists_from
from mfcore.ranking.ranker import Recommendations, Repeats, SomeIds, as_lists
from mfcore.ranking.reasons import Explanation
from mfcore.sparse import SparseRows


class Newcomer:
    """One folded-in user, whom the model serves as it serves its own."""

    def __init__(self, model: Recommender, history: SparseRows, scores: Vector) -> None:
        refuse_a_score_of_its_own(model)
        self._model: Any = copy(model)  # so that a later fit does not change this user's lists
        self._history, self._scores = history, scores

    @overload
    def predict(self, item_id: Id) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, item_id: Ids) -> Vector: ...
    def predict(self, item_id: Id | Ids) -> float | Vector:
        """As `Recommender.predict`, for this user."""
        items = self._model.ratings.item_ids.positions(item_id)
        predicted: Vector = self._scores[items].clip(*self._model.scale)
        return float(predicted[0]) if is_one_id(item_id) else predicted

    def recommend(
        self,
        top_n: int = 3,
        candidate_items: SomeIds = None,
        *,
        only: SomeIds = None,
        exclude: SomeIds = None,
        repeats: Repeats | None = None,
        popularity_weight: float | None = None,
    ) -> Recommendations:
        """As `Recommender.recommend`, for this user."""
        model = self._model
        request = request_to(model, top_n, only, exclude, repeats, candidate_items)
        lists = lists_from(model, self._scores[None], self._history, request, popularity_weight)
        return as_lists(model.ratings.item_ids, lists)[0]

    def explain(self, item_id: Id, top_n: int = 3) -> Explanation:
        """As the model's `explain`, for this user."""
        reasons: Explanation = self._model.explain_history(self._history, item_id, top_n)
        return reasons


class FactorNewcomer(Newcomer):
    """A factor model's newcomer, with their `bias` and their vector `p`."""

    def __init__(self, model: Any, history: SparseRows, x_u: Vector) -> None:
        self.bias, self.p = float(x_u[0]), x_u[1:]
        super().__init__(model, history, model.mu + self.bias + model.b_i + model.Q @ self.p)


def refuse_a_score_of_its_own(model: Recommender) -> None:
    if not type(model).score.__module__.startswith("mfcore."):
        raise ValueError(
            f"{type(model).__name__} has a score of its own, which knows only the users from "
            "training. Fit it again on ratings that are extended by the newcomer's."
        )


def history_of(given: Any, known: Ratings) -> SparseRows:
    """{item id: rating} as one more row of the matrix `known`."""
    if not hasattr(given, "items") or is_frame(given):  # a dict, or a pandas Series
        raise ValueError(f"fold_in takes a dict such as {{item id: 5}}, not {given!r}.")
    index = getattr(given, "index", None)
    if index is not None and index.name is None and index.dtype.kind == "i":  # of whole numbers
        raise ValueError(
            "This Series' index could be item ids or row numbers. Pass its .to_dict() if they "
            "are ids, or for a list model its .to_list() if the values are."
        )
    ratings = dict(given.items())
    items = known.item_ids.positions(list(ratings))
    if len(np.unique(items)) < len(items):
        raise ValueError("An item is given twice, in two spellings: give each once.")
    values = checked_values(list(ratings.values())) if ratings else np.zeros(0)
    if known.is_log and (values <= 0).any():
        raise ValueError(f"An amount must be above 0, but {values.min():g} is given: leave it out.")
    low, high = known.scale
    for item, value in zip(ratings, values.tolist(), strict=True):
        if not low <= value <= high:
            raise ValueError(
                f"The rating {value:g} for {item!r} is outside the scale {low:g} to {high:g}. "
                "Correct it, or fit the model on ratings that were read with a wider scale=."
            )
    return SparseRows.of_one(items, values, known.n_items)
