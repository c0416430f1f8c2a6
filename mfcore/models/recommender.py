"""What every model shares: ids, predictions, lists and saving. A model itself only scores."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator
from os import PathLike
from typing import Any, Self, overload

import numpy as np

from mfcore import settings
from mfcore.arrays import Matrix, Positions, Vector
from mfcore.data.door import Data, as_ratings
from mfcore.data.ids import UNKNOWN, Id, Ids, is_one_id
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.models import saving
from mfcore.models.scoring import blocks, checked_scores, lists_in_blocks, paired
from mfcore.ranking.popularity import with_popularity
from mfcore.ranking.ranker import (
    TIE_DECIMALS,
    Recommendations,
    Repeats,
    Request,
    SomeIds,
    as_lists,
    checked_repeats,
    rounded,
)
from mfcore.settings import Progress, Scale
from mfcore.sparse import SparseRows


class Recommender(ABC):
    """A model is whatever scores items for users. A subclass writes `learn` and `score`.

    Those two see positions: row u is the user `ratings.user_ids[u]`, and column i the
    item `ratings.item_ids[i]`. Everything else here speaks in ids.

    Set `predicts_ratings = False` if your scores only put items in order, as counts do.
    They are then never clipped to the scale.
    """

    # No name here starts with an underscore: those are left to whoever writes a subclass.
    predicts_ratings = True
    offers_repeats = False  # what `repeats` is unless it is given
    tie_decimals, ranks_clipped_scores = TIE_DECIMALS, False

    @abstractmethod
    def learn(self, ratings: Ratings, progress: Progress) -> None:
        """Work out whatever `score` needs from `ratings`, and keep it in `self`. `fit` calls this.

        If it takes long, call `progress(done, total)` now and then.
        """

    @abstractmethod
    def score(self, users: Positions) -> Matrix:
        """A row for each of these users, with a score for every item. Higher is better."""

    def fit(
        self,
        ratings: Data,
        n_users: int | None = None,
        n_items: int | None = None,
        *,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from a `Ratings`, a frame, a sparse matrix, or triples and their two sizes.

        Each call starts afresh. One that fails leaves the model as it was, unless your own
        `learn` has changed an old array or list in place.
        `progress(done, total)` is called as the work goes on.
        """
        learn_in_a_draft(self, self.data_to_learn(as_ratings(ratings, n_users, n_items)), progress)
        return self

    @property
    def ratings(self) -> Ratings:
        """The ratings that the model was fitted on."""
        try:
            ratings: Ratings = vars(self)["ratings"]
        except KeyError:
            name = type(self).__name__
            raise RuntimeError(f"This {name} has learned nothing: call fit first.") from None
        return ratings

    @ratings.setter
    def ratings(self, ratings: Ratings) -> None:
        vars(self)["ratings"] = ratings

    @property
    def scale(self) -> Scale:
        """The range to which predictions are clipped. A list model's scores have none."""
        return self.ratings.scale if self.predicts_ratings else (-np.inf, np.inf)

    @property
    def settings(self) -> Any:
        """Every argument by name, with what `fit` chose in the place of each None.

        `type(model)(**model.settings)` fits the same model again. A model of your own needs
        to keep each argument under its name, and anything that it chose as `fitted_` + name.
        """
        kept = vars(self)
        if "settings" in kept:  # a subclass has its own use for the name
            return kept["settings"]
        names = inspect.signature(type(self)).parameters
        if lost := [n for n in names if f"fitted_{n}" not in kept and not hasattr(self, n)]:
            raise AttributeError(f"For settings, keep the argument {lost[0]} as self.{lost[0]}.")
        return {
            name: kept[f"fitted_{name}"] if f"fitted_{name}" in kept else getattr(self, name)
            for name in names
        }

    @settings.setter
    def settings(self, value: Any) -> None:
        vars(self)["settings"] = value

    @overload
    def predict(self, user_id: Id, item_id: Id) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, user_id: Id | Ids, item_id: Id | Ids) -> Vector: ...
    def predict(self, user_id: Any, item_id: Any) -> float | Vector:
        """The predicted rating, clipped to the scale; or a list model's score, as it is.

        Lists of ids give an array.
        """
        data, (low, high) = self.ratings, self.scale
        if is_one_id(user_id) and is_one_id(item_id):
            u, i = data.user_ids.position(user_id), data.item_ids.position(item_id)
            score = self.score_one_pair(u, i)
            return low if score < low else high if score > high else score
        return self.score_pairs(*paired(data, user_id, item_id)).clip(low, high)

    def recommend(
        self,
        user_id: Id,
        top_n: int = 3,
        candidate_items: SomeIds = None,
        *,
        only: SomeIds = None,
        exclude: SomeIds = None,
        repeats: Repeats | None = None,
        popularity_weight: float | None = None,
    ) -> Recommendations:
        """Up to `top_n` pairs (item id, prediction to 4 decimals), best first.

        The list has `only` those items, none to `exclude`, and none that the user already has
        unless `repeats`. `candidate_items` is like `only` with `repeats`, but all must be known.
        None of these changes the order. On a tie the earlier id comes first.

        A `popularity_weight` w ranks by the score + w · sd · ln(the item's number of
        ratings), where sd is that of the ratings. It does not change the rating returned.
        """
        users = np.array([self.ratings.user_ids.position(user_id)])
        request = request_to(self, top_n, only, exclude, repeats, candidate_items)
        (lists,) = lists_in_blocks(self, users, request, popularity_weight)
        return as_lists(self.ratings.item_ids, lists)[0]

    def recommend_each(
        self,
        user_ids: Ids,
        top_n: int = 10,
        *,
        only: SomeIds = None,
        exclude: SomeIds = None,
        repeats: Repeats | None = None,
        popularity_weight: float | None = None,
    ) -> Iterator[Recommendations]:
        """`recommend` for each of these users in turn: quicker, and memory stays small."""
        users = self.ratings.user_ids.positions(user_ids)
        request = request_to(self, top_n, only, exclude, repeats)
        for lists in lists_in_blocks(self, users, request, popularity_weight):
            yield from as_lists(self.ratings.item_ids, lists)

    def recommend_all(
        self,
        top_n: int = 10,
        *,
        only: SomeIds = None,
        exclude: SomeIds = None,
        repeats: Repeats | None = None,
        popularity_weight: float | None = None,
        progress: Progress | None = None,
    ) -> dict[Id, Recommendations]:
        """{user id: their list} for every user."""
        data, request = self.ratings, request_to(self, top_n, only, exclude, repeats)
        parts = lists_in_blocks(self, np.arange(data.n_users), request, popularity_weight, progress)
        lists = as_lists(data.item_ids, SparseRows.stacked(list(parts)))
        return dict(zip(data.user_ids, lists, strict=True))

    def recommend_table(
        self,
        top_n: int = 10,
        *,
        only: SomeIds = None,
        exclude: SomeIds = None,
        repeats: Repeats | None = None,
        popularity_weight: float | None = None,
        progress: Progress | None = None,
    ) -> dict[str, Any]:
        """Everyone's list, as the columns user, rank (from 1), item and score of a DataFrame."""
        data, request = self.ratings, request_to(self, top_n, only, exclude, repeats)
        parts = lists_in_blocks(self, np.arange(data.n_users), request, popularity_weight, progress)
        lists = SparseRows.stacked(list(parts))
        return {
            "user": data.user_ids.at(lists.rows),
            "rank": 1 + lists.places,
            "item": data.item_ids.at(lists.columns),
            "score": rounded(lists.values, 4),
        }

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model, with its training ratings, to a `path` that `load` opens."""
        _ = self.ratings  # raises before fit
        saving.save(self, path)

    # A subclass may change the four below, but need not.

    def data_to_learn(self, ratings: Ratings) -> Ratings:
        """What `learn` gets of these `ratings`, or an error if the model cannot take them."""
        if ratings.doubt and not (ratings.doubt.are_counts and self.predicts_ratings):
            raise ValueError(ratings.doubt.message)
        return ratings.as_log() if ratings.is_log else ratings

    def ranking_keys(
        self, scores: Matrix, histories: SparseRows, popularity_weight: float | None
    ) -> Matrix:
        """What the items are sorted by: the `scores`, for users who have these `histories`."""
        if self.ranks_clipped_scores:
            scores = scores.clip(*self.scale)
        if popularity_weight:
            return with_popularity(scores, self.ratings, popularity_weight)
        return scores

    def score_pairs(self, users: Positions, items: Positions) -> Vector:
        """The score of each pair. Position -1 is an unknown user or item, and gets the mean.

        This picks from whole rows of `score`; a model may have a shortcut to the same numbers.
        """
        scores = np.full(len(users), self.ratings.mean)
        known = (users != UNKNOWN) & (items != UNKNOWN)
        for block in blocks(np.unique(users[known]), self.ratings.n_items):
            here = known & (users >= block[0]) & (users <= block[-1])
            rows = np.searchsorted(block, users[here])
            scores[here] = checked_scores(self, block)[rows, items[here]]
        return scores

    def score_one_pair(self, u: int, i: int) -> float:
        """Likewise for the user at position `u` and the item at position `i`."""
        return float(checked_scores(self, np.array([u]))[0, i])

    def keys_as_factors(self, popularity_weight: float | None) -> Factors | None:
        """Only for our own models: the scores as factors, if those are what they are sorted by."""
        return None

    def __init_subclass__(cls) -> None:
        """Python calls this whenever a subclass is defined."""
        super().__init_subclass__()
        saving.register(cls)
        # A shortcut that was written for an ancestor's `score` knows nothing of a newer one.
        for shortcut in ("score_pairs", "score_one_pair"):
            nearest = next(c for c in cls.__mro__ if {"score", shortcut} & vars(c).keys())
            if shortcut not in vars(nearest):
                setattr(cls, shortcut, getattr(Recommender, shortcut))


def learn_in_a_draft(
    model: Recommender, ratings: Ratings, progress: Progress | None, **options: Any
) -> None:
    """The model takes over the draft's results only if all went well."""
    draft = object.__new__(type(model))  # an empty one, to fill with the model's attributes
    vars(draft).update(saving.state_of(model), ratings=ratings)
    draft.learn(ratings, settings.progress(progress), **options)
    model.__dict__ = vars(draft)


def request_to(
    model: Recommender,
    top_n: int,
    only: SomeIds,
    exclude: SomeIds,
    repeats: Repeats | None,
    candidates: SomeIds = None,
) -> Request:
    repeats = checked_repeats(repeats, model.offers_repeats)
    return Request.of(model.ratings.item_ids, top_n, only, exclude, repeats, candidates)
