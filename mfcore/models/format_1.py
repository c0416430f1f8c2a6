"""Files of format 1 held private attributes. This gives them today's names, and the same scores."""

from typing import Any, TypeAlias

import numpy as np

from mfcore.algorithms.who_rated_what import ChoiceFeatures
from mfcore.data.features import ItemFeatures
from mfcore.data.picks import Stars
from mfcore.data.ratings import Ratings
from mfcore.models.als import ALSRecommender
from mfcore.models.bayesian import BayesianRecommender
from mfcore.models.content import ContentRecommender
from mfcore.models.content_picks import Room
from mfcore.models.ease import EASERecommender
from mfcore.models.factor_model import RidgeRecommender
from mfcore.models.hybrid import HybridRecommender
from mfcore.models.implicit_als import ImplicitALSRecommender
from mfcore.models.item_knn import ItemKNNRecommender
from mfcore.models.list_model import ListRecommender
from mfcore.models.picker import Picker, pick_model_for
from mfcore.models.popularity import PopularityRecommender
from mfcore.models.recommender import Recommender

State: TypeAlias = dict[str, Any]

# For each class and its subclasses: the old name and the new, or None for what is not needed.
_NAMES: dict[type, dict[str, str | None]] = {
    Recommender: {"_ratings": "ratings"},
    RidgeRecommender: {"_regs": "penalties"},
    PopularityRecommender: dict.fromkeys(["mu", "b_u", "b_i", "P", "Q"]),
    ListRecommender: {"damping": "fitted_damping", "lift": "fitted_lift", "_counts": "counts"}
    | {"_reg_factor": None, "_B": "W", "_S": "S"},
    BayesianRecommender: {"_unit": None}
    | {f"_{name}": name for name in ("X_samples", "Y_samples", "user_noise", "item_noise")}
    | {f"_{name}": name for name in ("b_i_by_stretch", "prior_weights", "choice_features")},
    ChoiceFeatures: {f"_{name}": name for name in ("directions", "centre", "turn")}
    | {"_range": "limits"},
}


def upgraded(cls: type, old: State) -> State:
    """The attributes that an object of this class has today."""
    state = dict(old)
    for base, names in _NAMES.items():
        if issubclass(cls, base):
            state = {new: part for name, part in state.items() if (new := names.get(name, name))}
    if issubclass(cls, ContentRecommender):
        state["features"] = ItemFeatures(state.pop("_features"), state.pop("_feature_ids"))
    if issubclass(cls, HybridRecommender):
        als = state["collaborative"]
        state |= {"n_factors": als.n_factors, "random_state": als.random_state, "reg": None}
        state |= {"features": state["content"].features, "fitted_reg": als.settings["reg"]}
        state["new_share"] = 0.0  # its lists stay as they were
        if "ratings" in state:
            state["room"] = Room(state["features"], state["ratings"], state["switch_at"], 0)
    if issubclass(cls, (ALSRecommender, BayesianRecommender, HybridRecommender)):
        _add_picker(state)
    if issubclass(cls, ListRecommender):
        _add_settings_for_lists(cls, state)
    return state


def _add_picker(state: State) -> None:
    state["given_pick_model"] = state["fitted_pick_model"] = None
    fitted = state.pop("_pick_model", None)
    if "ratings" in state:
        state["fitted_pick_model"] = pick_model_for(state["ratings"], None)
        state["picker"] = Picker(fitted or state["fitted_pick_model"], state["ratings"])
        state["picker"].is_fitted = fitted is not None


def _add_settings_for_lists(cls: type, state: State) -> None:
    is_automatic = state.get("reg", state.get("shrink")) is None
    state["damping"] = state["lift"] = None if is_automatic else 0.0
    if issubclass(cls, EASERecommender):
        state |= {"lighten_busy_users": is_automatic, "reg_per_pick": float(is_automatic)}
    if issubclass(cls, ItemKNNRecommender):
        state |= {"lighten_busy_users": is_automatic, "most_picks": 1000}
    if issubclass(cls, ImplicitALSRecommender):
        state |= {"pick_weight": None, "amount_power": 0.25 if is_automatic else 1.0}
    if "ratings" not in state:
        return
    ratings = state["ratings"]
    stars = state["stars"] = _stars_as_they_were(ratings)
    state["usual_value"] = stars.highest if stars else float(np.median(ratings.values))
    if issubclass(cls, ImplicitALSRecommender):
        state["fitted_pick_weight"] = 3.0 if stars else 2.3 * 4**0.25 if is_automatic else 4.0


def _stars_as_they_were(ratings: Ratings) -> Stars | None:
    """Those models took small or long numbers for amounts, and had a steeper curve for stars."""
    low, high = min(ratings.scale[0], 1), ratings.scale[1]
    are_counts = ratings.scale[0] > 0 and (ratings.mean < low + (high - low) / 3 or high > 100)
    if ratings.is_log or are_counts or (ratings.sd == 0 and ratings.mean > 0):
        return None
    return Stars.of(ratings)._replace(mean=ratings.mean - ratings.sd / 2, sd=ratings.sd / 1.6)
