"""The finished work in `mfcore`, in groups for a question to forbid."""

from itertools import islice
from typing import Any

import numpy as np

from mfcore.algorithms.sgd import descend
from mfcore.factors import Factors


def _in_mfcore(names: str) -> tuple[str, ...]:
    return tuple(f"mfcore.{name}" for name in names.split())


RIDGE = _in_mfcore("ridge_step RidgeRows BiasedRows biased_step")
ALS = _in_mfcore("als als_steps take_turns plain_half_step")
SGD = (
    *_in_mfcore("MatrixFactorizationRecommender descend plain_epoch epochs_by_level"),
    "mfcourse.trained_by_mfcore",
)
EXPERIMENTS = _in_mfcore("density_experiment rank_experiment cold_start_experiment")
# Every model that learns tastes; the two baselines stay free to use.
MODELS = SGD + _in_mfcore(
    "ALSRecommender BayesianRecommender ContentRecommender HybridRecommender gibbs_sweeps "
    "biased_als tastes_for_features"
    " plain_biased_half_step shared_taste"
)
# The list models and their engines; popularity stays free to use.
LIST_MODELS = _in_mfcore(
    "ItemKNNRecommender nearest_items ImplicitALSRecommender weighted_als half_step "
    "BPRRecommender update EASERecommender weights WeightsThroughUsers bpr_step bpr_epoch "
    "plain_similarities quick_step NextItemRecommender epochs_of_softmax "
    "BuyAgainRecommender ContentPicks HybridPicks"
)


def trained_by_mfcore(
    start: list[Any], ratings: list[tuple[int, int, float]], lr: float, reg: float, epochs: int
) -> Factors:
    """Where the library's SGD leads from [mu, b_u, b_i, P, Q]: a probe may not hold the updates."""
    users, items, stars = map(np.array, zip(*ratings, strict=True))
    after_each = list(islice(descend(Factors(*start), users, items, stars, lr, reg), epochs))
    return after_each[-1][0]
