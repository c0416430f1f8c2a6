"""The "would pick it" of a rating model: a list model, fitted to the same ratings."""

from copy import copy
from threading import RLock
from typing import TypeAlias

import numpy as np

from mfcore.arrays import Matrix
from mfcore.data.ratings import Ratings
from mfcore.models import saving
from mfcore.models.ease import EASERecommender
from mfcore.models.implicit_als import ImplicitALSRecommender
from mfcore.models.list_model import ListRecommender
from mfcore.ranking.balance import damped
from mfcore.ranking.pick_and_like import above_zero, held_back, personal_damping
from mfcore.sparse import SparseRows

# "EASE", "weighted ALS", a list model with settings of your own, or None to go by the data's size.
PickModel: TypeAlias = str | ListRecommender | None

# Both are for speed: the first list waits for this fit.
_LARGEST_FOR_EASE = 4000  # users or items, whichever are fewer
_BY_NAME = {"EASE": EASERecommender(), "weighted ALS": ImplicitALSRecommender(n_factors=24)}

_ONE_FIT_AT_A_TIME = RLock()  # or every thread that asks for a first list would fit its own


def checked_pick_model(given: PickModel) -> PickModel:
    is_a_list_model = isinstance(given, ListRecommender) and not given.needs_order
    if given is None or is_a_list_model or given in list(_BY_NAME):
        return given
    raise ValueError(
        f"pick_model={given!r} makes no sense: use one of {list(_BY_NAME)}, "
        "or a list model that needs no times, such as ItemKNNRecommender()."
    )


def pick_model_for(ratings: Ratings, given: PickModel) -> str | ListRecommender:
    is_small = min(int(np.count_nonzero(ratings.user_counts)), ratings.n_items) <= _LARGEST_FOR_EASE
    return given or ("EASE" if is_small else "weighted ALS")


@saving.register
class Picker:
    """Predicting stars needs no list model, so this holds one back until a list is asked for."""

    def __init__(self, model: str | ListRecommender, ratings: Ratings) -> None:
        self.model = copy(_BY_NAME[model] if isinstance(model, str) else model)
        self.ratings, self.is_fitted = ratings, False

    def fitted(self) -> ListRecommender:
        if not self.is_fitted:
            with _ONE_FIT_AT_A_TIME:
                if not self.is_fitted:  # another thread may have done it while we waited
                    self.model.fit(self.ratings)
                    self.is_fitted = True
        return self.model

    def would_pick(self, histories: SparseRows) -> Matrix:
        """A score for every item, for users who gave these ratings."""
        model = self.fitted()
        picks = model.picks_in(histories)
        scores = above_zero(model.score_picks(picks), model.counts)
        if model.stars is not None:
            hated = histories.only(model.stars.is_hated(histories.values))
            if len(haters := np.flatnonzero(hated.counts)):
                loved = hated.with_values(np.full(len(hated.values), model.stars.highest))
                if_loved = model.plain_scores(model.picks_in(loved.take(haters)))
                if_loved *= model.balance.factors
                scores[haters] = held_back(scores[haters], if_loved)

        n_users = int(np.count_nonzero(self.ratings.by_user.counts))
        wanted = personal_damping(picks.counts, len(self.ratings) / n_users)
        # Powers add up, so apply only what the list model's own damping still lacks.
        still_lacking = (wanted - model.fitted_damping).clip(0)
        return np.asarray(scores * damped(model.counts, still_lacking[:, None]))
